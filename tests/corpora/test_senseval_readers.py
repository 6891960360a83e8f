import zipfile

import pytest

from spacy_kernel_wsd.corpora.formats import read_labelled
from spacy_kernel_wsd.corpora.senseval.keys import read_key, read_sensemap
from spacy_kernel_wsd.dictionaries.senses_table import read_senses
from spacy_kernel_wsd.dictionaries.senseval import read_wordnet_mapping
from spacy_kernel_wsd.errors import DataError

UNIFIED = """<?xml version="1.0" encoding="UTF-8" ?>
<corpus><text id="d0"><sentence id="s0">
<wf lemma="0" pos="NUM">0</wf><wf>&amp;</wf>
<instance id="t0" lemma="take_place" pos="VERB">took place</instance>
</sentence></text></corpus>"""
ORIGINAL = r"""<!DOCTYPE corpus SYSTEM "all-words.dtd"><corpus><text id="d0">
-LRB- and\/or -RRB- 0 *T*-1 <sat id="s1">of</sat>
<head id="t0" sats="s1">course</head>
<head id="t1" sats="s2">turn</head> it * <sat id="s2">down</sat>
</text><answer head="t0" senseid=""/></corpus>"""


def sample(context, item="bank.n", id="b.1", answers=""):
    instance = f'<instance id="{id}">{answers}<context>{context}</context></instance>'
    return f'<lexelt item="{item}">\n{instance}\n</lexelt>\n'


def targets(texts):
    return [
        (each.id, [text.text[a:b] for a, b in each.parts], each.lemma, each.pos, each.senses)
        for text in texts
        for each in text.instances
    ]


@pytest.fixture
def write(tmp_path):
    def write(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


def test_unified_all_words_takes_the_key_beside_it(write):
    write("x.gold.key.txt", "t0 a%2:30:00:: b%2:30:00::\n")
    texts = read_labelled(write("x.data.xml", UNIFIED))
    assert texts[0].text == "0 & took place"
    senses = ("a%2:30:00::", "b%2:30:00::")
    assert targets(texts) == [("t0", ["took place"], "take_place", "VERB", senses)]


def test_original_all_words_gets_no_lemma_from_its_key(write):
    texts = read_labelled(write("x.xml", ORIGINAL), write("k", "d0 t1 turn_down%2:40:00::\n"))
    assert texts[0].text == "( and/or ) of course turn it down"
    assert targets(texts) == [
        ("t0", ["of course"], "", "", ()),
        ("t1", ["turn", "down"], "", "", ("turn_down%2:40:00::",)),
    ]


def test_loose_lexical_sample(write):
    answers = '<answer senseid="P"/><answer senseid="U"/>'
    context = "R&D  <3 &bquo;x&equo; &frac12;&mdash; &odd; <head>banks</head>, <head>bank</head>"
    split = '<head sats="s">call</head> it <sat id="s">off</sat>'
    source = sample(context, answers=answers) + sample(split, "call-v", "c.1")
    texts = read_labelled(write("x.train", source))
    assert texts[0].text == 'R&D <3 "x" ½— &odd; banks, bank'
    assert targets(texts) == [
        ("b.1", ["banks"], "bank", "NOUN", ("P", "U")),
        ("c.1", ["call", "off"], "call", "VERB", ()),
    ]
    assert texts[1].instances[0].item == "call-v"


def test_nltk_files_in_a_zip(tmp_path):
    words = '<s snum="2"/><wf pos=""">"</wf><head> <wf pos="JJ">hard</wf></head><wf pos=".">.</wf>'
    with zipfile.ZipFile(tmp_path / "senseval.zip", "w") as archive:
        archive.writestr("senseval/hard.pos", sample(words, "hard-a"))
    assert read_labelled(tmp_path / "senseval.zip")[0].text == '" hard .'


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8", "utf-8-sig", "utf-16"])
def test_key_without_accents_and_with_another_item(write, encoding):
    source = sample("<head>corazón</head>", "corazón.n", "corazón.n.1", '<answer senseid="9"/>')
    data = write("x.xml", f'<?xml version="1.0" encoding="ISO-8859-1"?>{source}', encoding)
    texts = read_labelled(data, write("k", "heart corazon.n.1 2 \r\n"))
    assert targets(texts) == [("corazón.n.1", ["corazón"], "corazón", "NOUN", ("2",))]


def test_entities_are_neither_expanded_nor_fetched(write):
    other = write("other.txt", "elsewhere")
    doctype = f'<!DOCTYPE c [<!ENTITY a "long"><!ENTITY b SYSTEM "{other.as_uri()}">]>'
    texts = read_labelled(write("x.xml", doctype + sample("&a; &b; <head>bank</head>")))
    assert texts[0].text == "&a; &b; bank"


@pytest.mark.parametrize(
    "source, message",
    [
        (sample("no head"), "line 2: <instance> b.1 marks no target"),
        (sample("<head></head>"), "<head> is empty"),
        (sample("<head>a</head>")[:-12], "is not closed"),
        (sample("<head>a</head>") * 2, "line 5: the id 'b.1' is used at .*line 2"),
        (sample("<head>a</head>") + '<instance id="x"/>', "belongs to no word"),
        (UNIFIED[:-20], "<text> is not closed"),
        ("<html></html>", "unknown kind"),
    ],
)
def test_no_instance_is_dropped_silently(write, source, message):
    with pytest.raises(DataError, match=message):
        read_labelled(write("x.xml", source))


def test_key_syntax(write):
    path = write("k", "# note\nw a 1/0.2 2/0.8 !! why\n\nw b and/or%4:02:00::\nw c 1\b3\n")
    assert read_key(path) == {"a": ("2", "1"), "b": ("and/or%4:02:00::",), "c": ("3",)}
    assert read_key(write("k", "1 2 1\n2 1\n"), {"1", "2"}) == {"1": ("2", "1"), "2": ("1",)}
    with pytest.raises(DataError, match="no sense to any instance"):
        read_key(path, {"z"})


def test_senseval_2_key_is_not_taken_for_a_training_file(write):
    write("key", "bank b.1 2\n")
    for name, senses in ("test.xml", ("2",)), ("training.xml", ()):
        assert targets(read_labelled(write(name, sample("<head>a</head>"))))[0][-1] == senses


def test_sensemap(write):
    assert read_sensemap(write("m", "a 2 b\nc\nd 2 e 3 f\n")) == {"a": "b", "c": "c", "d": "f"}
    with pytest.raises(DataError, match="line 1"):
        read_sensemap(write("m", "a b c\n"))


def test_dictionaries(write):
    english = write(
        "d.xml",
        '<lexelt item="add.v">\n'
        '<sense id="1" source="ws" wn="a%2:1::;a%2:2::" gloss="sum: "add up""/>'
        '<sense id="a%2:3::" source="wn" gloss="(join)"/></lexelt>',
    )
    assert [each[:4] for each in read_senses(english)] == [
        ("add", "1", "VERB", 'sum: "add up"'),
        ("add", "a%2:3::", "VERB", "join"),
    ]
    assert read_wordnet_mapping(english) == {"1": ("a%2:1::", "a%2:2::"), "a%2:3::": ("a%2:3::",)}
    spanish = write("s.dict", "# NOUNS\nmás#NCMS#1#Signo#SIN:?#\nmáss#NCMP##2#Otro#\n", "latin-1")
    assert [each[:4] for each in read_senses(spanish)] == [
        ("más", "1", "NOUN", "Signo"),
        ("más", "2", "NOUN", "Otro"),
    ]


@pytest.mark.external
@pytest.mark.parametrize(
    "name, instances, labelled",
    [
        ("raganato/ALL.data.xml", 7253, 7253),
        ("senseval3-en-aw/english-all-words.xml", 2081, 2041),
        ("senseval3-en-ls/EnglishLS.train", 7860, 7860),
        ("senseval3-en-ls/EnglishLS.test", 3944, 3944),
        ("senseval2-es-ls/training.xml", 4480, 4480),
        ("senseval2-es-ls/test.xml", 2225, 2225),
        ("senseval3-es-ca-dev/Spanish-dev.xml", 2107, 2107),
        ("senseval3-es-ca-dev/Catalan-dev.xml", 1133, 1133),
        ("nltk_data/corpora/senseval.zip", 15225, 15225),
    ],
)
def test_released_counts(data, name, instances, labelled):
    found = targets(read_labelled(data / name))
    assert (len(found), sum(bool(each[-1]) for each in found)) == (instances, labelled)


@pytest.mark.external
def test_released_dictionaries(data):
    english = data / "senseval3-en-ls/EnglishLS.dictionary.mapping.xml"
    mapping = read_wordnet_mapping(english)
    assert sum(bool(keys) for sense, keys in mapping.items() if "%" not in sense) == 183
    assert len({each.word for each in read_senses(english)}) == 57
    assert len({each.word for each in read_senses(data / "senseval2-es-ls/senseval.dict")}) == 40
