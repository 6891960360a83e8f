import gzip
import zipfile

import pytest

from scripts.datasets.added_senses import AddedSense, read_oewn_additions, read_own_senses
from scripts.datasets.glosstag import read_glosstag
from scripts.datasets.masc import reachable_keys, read_masc
from scripts.datasets.sentences import documents
from scripts.datasets.streusle import read_streusle
from scripts.datasets.written import read_written
from spacy_kernel_wsd.errors import DataError
from spacy_kernel_wsd.inventory.entries import Entry, Synset
from spacy_kernel_wsd.inventory.table import Inventory

SHORE, LENDER, TILT = "bank%1:17:01::", "bank%1:14:00::", "bank%2:38:00::"
PUT_OUT, FIRE = "put_out%2:30:00::", "fire%1:11:00::"
KNOWN = {SHORE, LENDER, TILT, PUT_OUT, FIRE}


def labels(text, targets):
    return [([text[a:b] for a, b in each.parts], each.senses, each.pos) for each in targets]


@pytest.fixture
def masc(tmp_path):
    document = """<SimpleWsdDoc><word text="/" break_level="NO_BREAK"/>
        <word text="a.txt" break_level="NO_BREAK"/><word text="Hi" break_level="PARAGRAPH_BREAK"/>
        <word text="``" break_level="SENTENCE_BREAK"/>
        <word text="Banks" lemma="bank" pos="NOUN" sense="1" break_level="NO_BREAK"/>
        <word text="fail" lemma="fail" pos="VERB" sense="3" break_level="LINE_BREAK"/>
        </SimpleWsdDoc>"""
    with zipfile.ZipFile(tmp_path / "masc.zip", "w") as archive:
        archive.writestr("x/manual_map.txt", f"1\t{LENDER},{FIRE},bank%1:99:00::\n2\t{TILT}\n")
        archive.writestr("x/semcor/br-a01.xml", document)
        for name in "blog/a blog/b blog/c blog/d blog/e spam/a spam/b".split():
            archive.writestr(f"x/masc/written/{name}.xml", document)
    return tmp_path / "masc.zip"


def test_masc_is_split_within_each_genre(masc):
    parts = [{s.doc for s in read_masc(masc, KNOWN, part)} for part in ("train", "dev", "test")]
    assert parts == [{"blog/a", "blog/c", "blog/d", "spam/a"}, {"blog/e"}, {"blog/b", "spam/b"}]


def test_masc_keeps_the_keys_of_the_word_and_drops_the_path(masc):
    (text,) = documents(read_masc(masc, KNOWN, "dev"))
    assert text.text == 'Hi "Banks fail'
    assert labels(text.text, text.instances) == [(["Banks"], (LENDER,), "NOUN")]
    assert reachable_keys(masc, KNOWN)["bank", "NOUN"] == {LENDER}


def test_tagged_glosses(tmp_path):
    xml = f"""<wordnet><synset ofs="00000001" pos="v"><gloss desc="wsd">
        <def><wf sep=""><id sk="purposefully_ignored%0:00:00::"/>douse</wf><wf>;</wf></def>
        <ex><qf><cf coll="a"><glob coll="a"> <id coll="a" sk="{PUT_OUT}"/> </glob>put</cf>
        <wf> <id sk="{FIRE}"/>fires</wf><cf coll="a" sep="">out</cf></qf><wf>;</wf></ex>
        </gloss></synset></wordnet>"""
    (tmp_path / "verb.xml.gz").write_bytes(gzip.compress(xml.encode()))
    definition, example = read_glosstag(tmp_path, KNOWN)
    assert (definition.doc, definition.text, definition.targets) == ("00000001-v", "douse", ())
    assert (example.number, example.text) == (1, "put fires out")
    assert labels(example.text, example.targets) == [
        (["put", "out"], (PUT_OUT,), "VERB"),
        (["fires"], (FIRE,), "NOUN"),
    ]


def test_streusle(tmp_path):
    rows = [
        ("Pick", "VERB", "1:1", "V.VPC.full", "pick up", "v.motion"),
        ("Ann", "PROPN", "_", "N", "Ann", "n.PERSON"),
        ("up", "ADP", "1:2", "_", "_", "_"),
        ("!", "PUNCT", "_", "PUNCT", "!", "_"),
    ]
    lines = ["# sent_id = reviews-1-0001", "# text = Pick Ann up!"]
    for number, (form, upos, *rest) in enumerate(rows, 1):
        lines.append("\t".join([str(number), form, "_", upos, *"______", *rest, *"_____"]))
    (tmp_path / "dev").write_text("\n".join(lines) + "\n\n")
    (sentence,) = read_streusle(tmp_path / "dev")
    assert (sentence.doc, sentence.targets[0].lemma) == ("reviews-1", "pick_up")
    assert labels(sentence.text, sentence.targets) == [
        (["Pick", "up"], ("verb.motion",), "VERB"),
        (["Ann"], ("noun.person",), "PROPN"),
    ]


def test_written_sentences(tmp_path):
    (tmp_path / "a.txt").write_text(
        f"// note\n# {PUT_OUT}\n[Put] the [fire|{FIRE}] [+out].\n\n"
        f"# name\n[Slack] [banks|{SHORE} {LENDER}]\n"
    )
    first, second = read_written(tmp_path, KNOWN)
    assert first.text == "Put the fire out."
    assert labels(first.text, first.targets) == [
        (["Put", "out"], (PUT_OUT,), "VERB"),
        (["fire"], (FIRE,), "NOUN"),
    ]
    assert labels(second.text, second.targets) == [
        (["Slack"], ("name",), ""),
        (["banks"], (SHORE, LENDER), "NOUN"),
    ]


@pytest.mark.parametrize("line", ["a [bank]", "a [bank|bank%1]", "[+up]", "a [bank|none] ["])
def test_a_bad_written_line_is_named(tmp_path, line):
    (tmp_path / "a.txt").write_text(f"\n{line}\n")
    with pytest.raises(DataError, match="a.txt, line 2"):
        list(read_written(tmp_path, KNOWN))


def test_oewn_additions(tmp_path):
    entries = [Entry("bank", "NOUN", LENDER, 0), Entry("bank", "NOUN", SHORE, 1)]
    wordnet = Inventory.build(entries, [Synset(id="01-n"), Synset(id="02-n")], "en")
    xml = """<Lexicon><LexicalEntry><Lemma writtenForm="bank"/>
        <Sense id="oewn-bank__1.14.05.." synset="a"/><Sense id="oewn-bank__1.17.01.." synset="b"/>
        </LexicalEntry><LexicalEntry><Lemma writtenForm="Money Man"/><Form writtenForm="Money Men"/>
        <Sense id="oewn-m__1.14.00.." synset="a"/><Sense id="oewn-m__1.18.00.." synset="c"/>
        </LexicalEntry><Synset id="a" ili="i1" lexfile="noun.group"/><Synset id="b" ili="in"/>
        <Synset id="c" ili="in" lexfile="noun.person"><Definition>a backer</Definition>
        <SynsetRelation relType="hypernym" target="a"/></Synset></Lexicon>"""
    (tmp_path / "oewn.gz").write_bytes(gzip.compress(xml.encode()))
    joining, new = read_oewn_additions(tmp_path / "oewn.gz", {"i1": "01-n"}, wordnet)
    assert (joining.key, joining.synset, joining.ili) == ("money_man%1:14:00::", "01-n", "i1")
    cells = "money_man%1:18:00::", "Money Man", "c", "noun.person", "a backer", LENDER
    assert new == AddedSense(*cells, forms=("Money Men",))


def test_own_senses(tmp_path):
    header = "key\tword\tsupersense\thypernym\tdefinition\tsynonym_of\n"
    rows = (
        f"dm%1:10:70::\tDM\tnoun.act\t{FIRE}\ta message\t\npm%1:10:70::\tPM\t\t\t\tdm%1:10:70::\n"
    )
    (tmp_path / "a.tsv").write_text(header + rows)
    head, synonym = read_own_senses(tmp_path, KNOWN)
    assert (synonym.word, synonym.pos, synonym.definition) == ("PM", "NOUN", "a message")
    assert synonym.synset == head.synset
    with pytest.raises(DataError, match="a.tsv, line 2: the hypernym"):
        read_own_senses(tmp_path, ())
