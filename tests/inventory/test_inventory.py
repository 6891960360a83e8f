import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from spacy_kernel_wsd.contexts.labelled import Instance
from spacy_kernel_wsd.dictionaries.wordnet import split_gloss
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


@pytest.mark.parametrize(
    "id",
    """00015388n wn:00015388n 00015388-n n00015388 eng-30-00015388-n 100015388 i35563
    animal.n.01 beast.n.1 brute%1:03:00::""".split(),
)
def test_any_spelling_of_an_id(inventory, id):
    assert inventory["dog%1:05:00::"].is_a(id) and not inventory["oak%1:20:00::"].is_a(id)
    assert inventory.synset(id)[0].key == "animal%1:03:00::"


@pytest.mark.parametrize(
    "id",
    [
        "00015388",
        "00015389-n",
        "animal.n.02",
        "animal.n.00",
        "good.s.06",
        "i999999",
        "oewn-00015388-n",
    ],
)
def test_an_unknown_id_is_an_error(inventory, id):
    with pytest.raises(DataError):
        inventory["dog%1:05:00::"].is_a(id)


def test_a_satellite_under_an_adjectives_type(inventory):
    sense = inventory["huge%5:00:01:large:00"]
    assert sense.is_a(sense.synset_id[:-1] + "a") and inventory["huge%3:00:01:large:00"] == sense
    assert Instance("", (), ("huge%3:00:01:large(a):00", "Mine")).senses == (sense.key, "Mine")


@pytest.mark.parametrize(
    ("gloss", "definition", "examples"),
    [
        ('wet; "a wet day"- A. Writer; "wet paint"', "wet", ["a wet day", "wet paint"]),
        ('a bribe as in "oil and grease"; "pay up"', 'a bribe as in "oil and grease"', ["pay up"]),
        ('a share (as "a cut"); "my cut"', 'a share (as "a cut")', ["my cut"]),
        ('to fall, e.g. "leaves fall"', "to fall", ["leaves fall"]),
        ('to fall; the leaves fall"', "to fall", []),
        ('shy; "a shy cat"; (`coy\' is archaic)', "shy (`coy' is archaic)", ["a shy cat"]),
    ],
)
def test_a_definition_is_whole_and_alone(gloss, definition, examples):
    assert split_gloss(gloss) == (definition, examples)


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
    assert len(lines) == (~inventory.added).sum() == 206_941
    for key, offset, number, _ in map(str.split, lines):
        sense = inventory[key]
        assert sense.synset_id[:8] == offset
        assert inventory.senses(sense.lemma, sense.pos)[int(number) - 1].key == key
    senses = [inventory[line.split()[0]] for line in lines[::10]]
    with ThreadPoolExecutor(4) as pool:
        synsets = list(pool.map(lambda sense: sense.to_nltk(), senses))
    for sense, synset in zip(senses, synsets, strict=True):
        # NLTK keeps the authors of the examples that it removes.
        assert sense.definition.split()[0] in synset.definition()
        assert sense.supersense == synset.lexname()
        if synset.pos() != "s" or inventory.synset_row(synset.name()) >= 0:
            assert sense in inventory.synset(synset.name())
        above = synset.hypernyms() + synset.instance_hypernyms()
        assert {each.to_nltk() for each in sense.hypernyms} == set(above)


@pytest.mark.external
def test_every_ili_agrees_with_the_index(inventory, data):
    index = dict(line.split()[::-1] for line in (data / "cili/ili-map-pwn30.tab").open())
    ours = dict(zip(inventory.synset_ids, (f"i{ili}" for ili in inventory.ilis), strict=True))
    assert len(index) == 117_659 and index.items() <= ours.items()
