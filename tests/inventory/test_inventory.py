import shutil
import zipfile

import pytest

from spacy_kernel_wsd.errors import DataError
from spacy_kernel_wsd.model.opening import open_model


@pytest.fixture(scope="module")
def inventory():
    return open_model("en").inventory


def test_a_sense(inventory):
    dog = inventory["dog%1:05:00::"]
    assert (dog.lemma, dog.pos, dog.supersense) == ("dog", "NOUN", "noun.animal")
    assert dog.synset_id == "02084071-n"
    assert dog.synonyms == ["domestic_dog", "Canis_familiaris"]
    assert dog.examples == ["the dog barked all night"]
    assert [each.lemma for each in dog.hypernyms] == ["canine", "domestic_animal"]


def test_is_a(inventory):
    dog, animal = inventory["dog%1:05:00::"], inventory["animal%1:03:00::"]
    assert all(map(dog.is_a, [dog, animal, "beast%1:03:00::", animal.synset_id]))
    assert not animal.is_a(dog) and not dog.is_a("plant%1:03:00::")
    with pytest.raises(DataError, match="not a sense key"):
        dog.is_a("animal")


def test_senses_of_a_word(inventory):
    nouns = inventory.senses("bank", "NOUN")
    assert len(nouns) == 10 and nouns[0].key == "bank%1:17:01::"
    assert nouns == inventory.senses("Bank", "n") == inventory.senses("bank")[:10]
    assert inventory.senses("take off", "VERB") and not inventory.senses("zorb")
    with pytest.raises(KeyError):
        inventory["bank%9"]


@pytest.mark.external
def test_every_key_agrees_with_nltk(inventory, data, tmp_path, monkeypatch):
    import nltk

    (tmp_path / "corpora").mkdir()
    copy = shutil.copyfile(data / "nltk_data/corpora/wordnet.zip", tmp_path / "corpora/wordnet.zip")
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    lines = zipfile.Path(copy, "wordnet/index.sense").read_text().splitlines()
    assert len(lines) == len(inventory) == 206_941
    for key, offset, number, _ in map(str.split, lines):
        sense = inventory[key]
        assert sense.synset_id[:8] == offset
        assert inventory.senses(sense.lemma, sense.pos)[int(number) - 1].key == key
    for key in inventory.keys.items[::10]:
        sense, synset = inventory[key], inventory[key].to_nltk()
        assert (sense.definition, sense.supersense) == (synset.definition(), synset.lexname())
        above = synset.hypernyms() + synset.instance_hypernyms()
        assert {each.to_nltk() for each in sense.hypernyms} == set(above)
