"""From a sense to other wordnets and languages."""

import catalogue
import pytest
import wn

from spacy_kernel_wsd import train
from spacy_kernel_wsd.errors import DataError, ModelError
from spacy_kernel_wsd.model.opening import open_model

LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="spa" label="Spanish" language="es" email="" license="" version="1">
{}
</Lexicon>
</LexicalResource>
"""


@pytest.fixture(scope="module")
def inventory():
    return open_model("en").inventory


@pytest.fixture
def add_spanish(tmp_path):
    """Give `wn` a lexicon, from triples of a word, a synset's id and its ILI."""

    def add(rows):
        entries = (
            f'<LexicalEntry id="e{n}"><Lemma writtenForm="{word}" partOfSpeech="{id[-1]}"/>'
            f'<Sense id="s{n}" synset="spa-{id}"/></LexicalEntry>'
            for n, (word, id, _) in enumerate(rows)
        )
        synsets = {f'<Synset id="spa-{x}" ili="{i}" partOfSpeech="{x[-1]}"/>' for _, x, i in rows}
        (path := tmp_path / "spa.xml").write_text(
            LMF.format("\n".join([*entries, *synsets])), "utf8"
        )
        wn.add(path, progress_handler=None)
        return path

    before, wn.config.data_directory = wn.config._data_directory, tmp_path / "wn"
    yield add
    wn.config.data_directory = before


def test_to_wn(inventory, add_spanish):
    dog = inventory["dog%1:05:00::"]
    with pytest.raises(DataError, match="python -m wn download spa:1"):
        dog.to_wn("spa:1")
    path = add_spanish([("perro", "1-n", "i46360"), ("tuit", "2-n", "")])
    for lexicon in ("spa:1", "spa", wn.Wordnet("spa:1"), wn.lexicons()[0]):
        assert dog.to_wn(lexicon).lemmas() == ["perro"]
    assert inventory["cat%1:05:00::"].to_wn("spa:1") is None
    own = train(senses=path, lang="es").nlp.get_pipe("kernel_wsd").inventory
    assert own["s1"].to_wn("spa:1").lemmas() == ["tuit"]


@pytest.mark.external
def test_to_wn_with_whole_wordnets(inventory, add_spanish, data):
    ilis = {
        x.replace("s", "a"): i for i, x in map(str.split, (data / "cili/ili-map-pwn30.tab").open())
    }
    lines = (
        line.strip().split("\t")
        for line in (data / "omw/mcr/wn-data-spa.tab").open(encoding="utf8")
    )
    rows = [(x[2], x[0], ilis[x[0]]) for x in lines if x[0] in ilis and x[1].endswith("lemma")]
    add_spanish([row for row in rows if not set(row[0]) & set('&<"')])
    wn.add(data / "oewn/english-wordnet-2024.xml.gz", progress_handler=None)
    dog = inventory["dog%1:05:00::"]
    assert dog.to_wn("oewn:2024").id == "oewn-02086723-n" and "perro" in dog.to_wn("spa").lemmas()

    english, spanish = wn.Wordnet("oewn:2024"), wn.Wordnet("spa")
    senses = [inventory.sense(row) for row in range(0, len(inventory), 100)]
    senses = [sense for sense in senses if sense.linked]
    found = [(sense, synset) for sense in senses if (synset := sense.to_wn(english))]
    alike = [
        sense.lemma in "_".join(each.lemmas()).lower().replace(" ", "_") for sense, each in found
    ]
    assert sum(alike) > 0.98 * len(senses)
    found = [(sense, synset) for sense in senses if (synset := sense.to_wn(spanish))]
    assert len(found) > 500
    assert all(each.id[4:] == sense.synset_id.replace("s", "a") for sense, each in found)


def test_translations(inventory, tmp_path, monkeypatch):
    words = (
        "02084071-n\tlemma\tcâine\n02084071-n\tlemma\tcâine domestic\n08932568-n\tlemma\tParis\n"
    )
    (path := tmp_path / "ron.tab").write_text(f"# Miniature\tron\t\tCC0\n{words}", "utf8")
    (nlp := train(senses=path, lang="ro").nlp).to_disk(tmp_path / "ro")
    dog = inventory["dog%1:05:00::"]
    with pytest.raises(ModelError, match="no ready model"):
        dog.translations("ro")
    monkeypatch.setitem(catalogue.REGISTRY, ("spacy", "wsd_models", "ro"), lambda: tmp_path / "ro")
    assert dog.translations("ro") == ["câine", "câine domestic"]
    assert inventory["paris%1:15:00::"].translations("ro") == ["Paris"]
    assert inventory["cat%1:05:00::"].translations("ro") == []
    back = nlp("Un câine latră")[1]._.sense_info.translations("en")
    assert back == ["dog", "domestic dog", "Canis familiaris"]
