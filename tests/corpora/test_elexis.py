import pytest

from spacy_kernel_wsd import train
from spacy_kernel_wsd.corpora.formats import read_labelled
from spacy_kernel_wsd.errors import DataError
from spacy_kernel_wsd.evaluation.breakdown import run_test_set

INVENTORY = """lemma\tupos\tsense_id\tdefinition
vela\tNOUN\tv@1\t"Cilindro de cera que arde.
vela\tNOUN\tv@2\tLona de un barco.
a menudo\tMWE\tm@1\tMuchas veces.
"""
ROWS = [
    ("1", "Velas", "vela", "NOUN", "WSD=v@2"),
    ("2-3", "del", "_", "_", "_"),
    ("2", "de", "de", "ADP", "WSD=non-content-word"),
    ("3", "el", "el", "DET", "WSD=non-content-word"),
    ("4", "barco", "barco", "NOUN", "SpaceAfter=No|WSD=sense-not-found"),
    ("5", ",", ",", "PUNCT", "WSD=non-content-word"),
    ("6", "a", "a", "ADP", "WSD=m@1|MWE=MWE_1"),
    ("7", "menudo", "menudo", "ADJ", "WSD=m@1|MWE=MWE_1"),
]
CORPUS = "# sent_id = 7.es\n" + "".join("\t".join([*x[:4], *"_____", x[4]]) + "\n" for x in ROWS)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_corpus_is_scored_with_its_dictionary(tmp_path, ending):
    (corpus := tmp_path / "es.conllu").write_text(CORPUS, newline=ending)
    (inventory := tmp_path / "es.tsv").write_text(INVENTORY, newline=ending)
    (text,) = read_labelled(corpus)
    assert text.text == "Velas del barco, a menudo"
    found = [(each.id, each.parts, each.senses) for each in text.instances]
    assert found == [("7.es.1", ((0, 5),), ("v@2",)), ("7.es.6", ((17, 25),), ("m@1",))]
    assert run_test_set(train(senses=inventory, lang="es").nlp, [text]).results["correct"] == 2


def test_a_broken_line_is_named(tmp_path):
    (corpus := tmp_path / "es.conllu").write_text(CORPUS + "8\tsin columnas\n")
    with pytest.raises(DataError, match="es.conllu, line 10"):
        read_labelled(corpus)
    (inventory := tmp_path / "es.tsv").write_text(INVENTORY + "vela\tNOUN\n")
    with pytest.raises(DataError, match="es.tsv, line 5"):
        train(senses=inventory, lang="es")


def test_semeval_2013_takes_the_key_beside_it(tmp_path):
    (data := tmp_path / "es.data.xml").write_text(
        '<corpus><text><instance id="t" lemma="can" pos="NOUN">can</instance></text></corpus>'
    )
    (tmp_path / "es.wnids.gold.key.txt").write_text("t wn:02084071n\n")
    assert read_labelled(data)[0].instances[0].senses == ("wn:02084071n",)
