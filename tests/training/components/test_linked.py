import pytest
import spacy

from spacy_kernel_wsd import train
from spacy_kernel_wsd.model.opening import wordnet

TEXTS = "We fished from the bank of the river.", "She pays her wages into the bank."


@pytest.mark.parametrize("base", [None, "en"])
def test_linked_senses_score_as_in_wordnet(tmp_path, base):
    lines = [f"{each.synset_id}\tlemma\tbank" for each in wordnet().senses("bank", "NOUN")[::-1]]
    # WordNet's synsets do not have this word.
    lines += ["02084071-n\tlemma\tzorb", "07697537-n\tlemma\tzorb"]
    (tmp_path / "eng.tab").write_text("\n".join(lines))
    train(senses=tmp_path / "eng.tab", base=base, output=tmp_path / "model")
    nlp, english = spacy.load(tmp_path / "model"), spacy.blank("en")
    english.add_pipe("kernel_wsd")
    for text in TEXTS:
        mine, its = (next(x for x in each(text) if x.text == "bank")._ for each in (nlp, english))
        assert mine.sense == f"bank-{its.sense_info.synset_id}"
        assert mine.sense_score == pytest.approx(its.sense_score, abs=0.02)
    assert nlp("I ate a zorb on a bun with mustard.")[3]._.sense == "zorb-07697537-n"
