"""Each folder in version1/ holds a model that release 0.1.0 wrote, and a Doc that it tagged.

`wordnet` is the default config on the miniature WordNet, `spanish` has own senses, and `layered`
has own senses with support vectors on top of `wordnet`.
"""

import shutil
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin

from spacy_kernel_wsd.errors import ModelError
from spacy_kernel_wsd.pipeline.attributes import register

OLD = Path(__file__).parent / "version1"


def old_doc(name, lang):
    register()
    return next(DocBin().from_disk(OLD / name / "tagged.spacy").get_docs(spacy.blank(lang).vocab))


@pytest.mark.parametrize(
    ("name", "lang"), [("wordnet", "en"), ("spanish", "es"), ("layered", "en")]
)
def test_it_gives_the_same_senses_before_and_after_saving_anew(name, lang, tmp_path):
    old, folder = old_doc(name, lang), shutil.copytree(OLD / name, tmp_path / name)
    nlp = spacy.blank(lang)
    wsd = nlp.add_pipe("kernel_wsd", config={"model": None})

    def check():
        new = nlp(old.text)
        assert [token._.sense_info for token in new] == [token._.sense_info for token in old]
        scores = [token._.sense_score for token in old]
        assert [token._.sense_score for token in new] == pytest.approx(scores, abs=1e-5)

    wsd.from_bytes((folder / "model.json").read_bytes() + (folder / "arrays.npz").read_bytes())
    check()
    wsd.from_disk(folder)
    check()
    wsd.to_disk(folder)
    assert not (folder / "arrays.npz").exists() and (folder / "tagged.spacy").exists()
    wsd.from_disk(folder)
    check()


def test_an_own_sense_with_wordnets_key_keeps_its_place_in_wordnet():
    nlp = spacy.blank("en")
    nlp.add_pipe("kernel_wsd", config={"model": str(OLD / "layered")})
    old = old_doc("layered", "en")
    for doc in (old, nlp(old.text)):
        dog, crane = doc[1]._.sense_info, doc[5]._.sense_info
        assert dog.synset_id == "02084071-n" and dog.is_a("animal%1:03:00::")
        assert crane.definition == "a wading bird of the marsh"


def test_damage_is_noticed(tmp_path):
    folder = shutil.copytree(OLD / "spanish", tmp_path / "copy")
    description = folder / "model.json"
    description.write_text(description.read_text().replace('"stem": 5', '"stem": 4'))
    with pytest.raises(ModelError, match="checksum"):
        spacy.blank("es").add_pipe("kernel_wsd").from_disk(folder)
