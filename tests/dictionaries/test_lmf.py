import lzma

import pytest

from spacy_kernel_wsd import train
from spacy_kernel_wsd.dictionaries.formats import read_dictionaries
from spacy_kernel_wsd.errors import DataError

wn = pytest.importorskip("wn")

LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="mini" label="Miniature" language="en" email="" license="CC0" version="1">
<LexicalEntry id="e1"><Lemma writtenForm="dog" partOfSpeech="n"/><Form writtenForm="doggos"/>
<Sense id="dog-stock" synset="s2"><Example>That dog lost money.</Example></Sense>
<Sense id="dog-animal" synset="s1"><Count>5</Count></Sense></LexicalEntry>
<LexicalEntry id="e2"><Lemma writtenForm="share" partOfSpeech="n"/>
<Sense id="share-1" synset="s3"/></LexicalEntry>
<Synset id="s1" ili="i46360" partOfSpeech="n"/>
<Synset id="s2" ili="in" partOfSpeech="n"><Definition>a stock that investors shun</Definition>
<SynsetRelation relType="hypernym" target="s3"/></Synset>
<Synset id="s3" ili="" partOfSpeech="n"><Definition>a part of a company</Definition></Synset>
</Lexicon>
</LexicalResource>
"""


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "mini.xml").write_text(LMF)
    before, wn.config.data_directory = wn.config._data_directory, tmp_path / "wn"
    yield path
    wn.config.data_directory = before


def test_a_compressed_file(path):
    path.write_bytes(lzma.compress(LMF.encode()))
    nlp = train(senses=path).nlp
    inventory = nlp.get_pipe("kernel_wsd").inventory
    animal, stock = inventory.senses("dog")
    assert (inventory.name, animal.key, animal.synset_id) == ("mini:1", "dog-animal", "02084071-n")
    assert animal.definition.startswith("a member of the genus Canis")
    assert (stock.synset_id, stock.examples) == ("s2", ["That dog lost money."])
    assert stock.hypernyms == [inventory["share-1"]]
    assert nlp("The doggos barked.")[1]._.sense == "dog-animal"
    assert nlp("Investors shun this dog of a stock.")[3]._.sense == "dog-stock"


def test_an_installed_lexicon_is_as_its_file(path):
    with pytest.raises(DataError, match="python -m wn download mini:1"):
        read_dictionaries("mini:1", "en")
    wn.add(path, progress_handler=None)
    assert read_dictionaries("mini:1", "en") == read_dictionaries(path, "en")


def test_dangling_links_are_counted(path, caplog):
    path.write_text(LMF.replace('Synset id="s3"', 'Synset id="s4"'))
    assert len(read_dictionaries(path, "en").dictionaries[0].entries) == 2
    assert "lead nowhere: 2, as to 's3'" in caplog.text


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("</Count>", "</Cont>", "mini.xml, line 7: "),
        ("<Form ", "<Farm ", "mini.xml, line 5: "),
        (' synset="s3"', "", "mini.xml: is not whole"),
        ('language="en"', 'language="de-CH"', "--lang: de"),
    ],
)
def test_refusals(path, old, new, message):
    path.write_text(LMF.replace(old, new))
    with pytest.raises(DataError, match=message):
        read_dictionaries(path, "en")
