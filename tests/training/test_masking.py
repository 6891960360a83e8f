"""Which tokens are hidden before anything is learned."""

import numpy as np
from handmade import ANALYSER

from spacy_kernel_wsd.training.privacy import without_names


def test_a_name_that_one_place_gives_away_is_hidden_in_the_others():
    tokens = ANALYSER.read_texts(["we saw Vantrobe today", "then vantrobe left"])
    hidden = without_names(tokens).forms != tokens.forms
    assert np.array(tokens.spellings)[hidden].tolist() == ["Vantrobe", "vantrobe"]
