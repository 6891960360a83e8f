"""Among equally uncertain occurrences, those unlike each other are suggested."""

import spacy

from spacy_kernel_wsd.files.streams import Document
from spacy_kernel_wsd.training.own.suggesting import suggest


def test_one_occurrence_is_picked_from_each_group_of_near_copies():
    groups = "wet green flurb swam", "loud brass flurb rang", "stale rye flurb crumbled"
    texts = [f"{group} {end}" for group in groups for end in ("today", "again", "twice")]
    nlp = spacy.blank("en")
    nlp.add_pipe("kernel_wsd")
    picks = suggest(nlp, [Document(id=n, text=text) for n, text in enumerate(texts)], "flurb", 3)
    assert sorted(each.id // 3 for each in picks) == [0, 1, 2]
