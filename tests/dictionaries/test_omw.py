import pytest

from spacy_kernel_wsd import train
from spacy_kernel_wsd.dictionaries.formats import read_dictionaries
from spacy_kernel_wsd.errors import DataError

TAB = """# Miniature\tspa\thttp://example.org/\tCC0
02084071-n\tspa:lemma\tperro
02084071-n\tlemma\tcan
02084071-n\tspa:lemma:plural\tcanes
07697537-n\tspa:lemma\tperro caliente
07697537-n\tspa:def\t0\tpan con salchicha
00004171-a\tspa:lemma\tmoribundo
99999999-n\tspa:lemma\tquimera
"""


def test_senses_are_linked_to_wordnet(tmp_path, caplog):
    (path := tmp_path / "spa.tab").write_text(TAB)
    nlp = train(senses=path, lang="es").nlp
    assert "lead nowhere: 1, as to '99999999-n'" in caplog.text
    doc = nlp("El perro moribundo come un perro caliente")
    dog, dying, food = (doc[at]._.sense_info for at in (1, 2, 5))
    assert (dog.key, dog.synset_id, dog.ili) == ("perro-02084071-n", "02084071-n", "i46360")
    assert dog.definition.startswith("a member of the genus Canis") and dog.synonyms == ["can"]
    assert dog.supersense == "noun.animal" and dog.is_a("00015388-n")
    assert dying.key == f"moribundo-{dying.synset_id}" and dying.linked
    assert food.definition == "pan con salchicha"
    for id in ("02084071n", "i46360", "dog.n.01", "dog%1:05:00::"):
        assert nlp.get_pipe("kernel_wsd").inventory.synset(id)[0] == dog
    assert "CC0" in nlp.get_pipe("kernel_wsd").inventory.notice


@pytest.mark.parametrize(
    "more, lang, message",
    [("", "en", "--lang: es"), ("0208 perro\n", "es", "spa.tab, line 9: ")],
)
def test_refusals(tmp_path, more, lang, message):
    (path := tmp_path / "spa.tab").write_text(TAB + more)
    with pytest.raises(DataError, match=message):
        read_dictionaries(path, lang)
