from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scripts.datasets.entries import read_entries
from scripts.datasets.sentences import Sentence
from spacy_kernel_wsd.errors import DataError

pytest.importorskip("tokenizers")

from scripts.encoder.dictionary import Dictionary, Listing
from scripts.encoder.languages import switch


def test_entries(tmp_path):
    (tmp_path / "es.txt").write_text("# banco n\n= Asiento.\nDos [bancos].\n\n= Empresa.\n", "utf8")
    seat, firm = read_entries(tmp_path)
    assert seat == ("es", "banco", "NOUN", "Asiento.", [("Dos bancos.", 4, 10)])
    assert (firm.definition, firm.uses) == ("Empresa.", [])


@pytest.mark.parametrize("line", ["No target.", "[Two] [targets].", "# banco noun"])
def test_a_bad_line_is_named(tmp_path, line):
    (tmp_path / "es.txt").write_text(f"# banco n\n= Asiento.\n{line}\n")
    with pytest.raises(DataError, match=r"es\.txt.*3"):
        read_entries(tmp_path)


def test_every_written_sense_has_a_sentence():
    folders = list((Path(__file__).parents[2] / "data/entries").iterdir())
    assert folders and all(sense.uses for each in folders for sense in read_entries(each))


@given(st.lists(st.sampled_from(["dog", "cat", "the"]), min_size=1), st.integers(0, 99))
def test_switched_words_keep_their_meanings_and_places(words, seed):
    english = {x: Listing.of(x, "NOUN", row, x, "") for row, x in enumerate(["dog", "cat"])}
    dictionary = Dictionary([], {each.key: each for each in english.values()})
    perro = Listing.of("es:perro", "NOUN", 0, "perro", "")
    targets = [english[x].target(4 * at, 4 * at + 3) for at, x in enumerate(words) if x in english]
    sentence = Sentence("", 0, " ".join(words), tuple(targets))
    switched = switch(sentence, dictionary, {0: [perro]}, np.random.default_rng(seed))
    assert switched.text.replace("perro", "dog") == sentence.text
    found = [(switched.text[slice(*each.parts[0])], each.senses) for each in switched.targets]
    assert found == [("perro", (perro.key,))] * switched.text.count("perro")
