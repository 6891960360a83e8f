"""The tables that tagging reads, against Python's own dicts and lists."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_kernel_wsd.arrays import Index, Strings
from spacy_kernel_wsd.compiled import interpreted


@pytest.mark.parametrize("dtype", [np.uint32, np.uint64])
@given(st.data())
def test_an_index_is_a_dict_however_its_keys_cluster(dtype, data):
    top = int(np.iinfo(dtype).max)
    numbers = st.integers(0, top) | st.integers(0, 9) | st.integers(top - 9, top)
    keys = data.draw(st.lists(numbers, unique=True, max_size=40))
    asked = keys + data.draw(st.lists(numbers))
    index = Index(np.array(keys, dtype))
    expected = [keys.index(key) if key in keys else -1 for key in asked]
    assert index.get(np.array(asked, dtype)).tolist() == expected
    with interpreted():
        assert index.get(np.array(asked, dtype)).tolist() == expected


@given(st.lists(st.text(st.characters(codec="utf8", min_codepoint=1)), min_size=1), st.data())
def test_taking_strings(items, data):
    rows = data.draw(st.lists(st.integers(0, len(items) - 1)))
    assert Strings.of(items).take(np.array(rows, int)) == [items[row] for row in rows]
