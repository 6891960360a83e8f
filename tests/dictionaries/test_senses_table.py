import pytest

from spacy_kernel_wsd import train
from spacy_kernel_wsd.dictionaries.formats import read_dictionaries
from spacy_kernel_wsd.errors import DataError


def tagged(text, first, second):
    rows = [{"word": "zorb", "sense": "1", **first}, {"word": "zorb", "sense": "2", **second}]
    return [token._.sense for token in train(senses=rows).nlp(text) if token._.sense]


def test_lists_in_cells_and_over_rows_and_files(tmp_path):
    header = "word,sense,examples,synonyms,forms,count\n"
    (tmp_path / "a.csv").write_text(
        header + 'ox,1,"An ox, too.|Ox!\nMy ox.","steer, bull",oxen,2\n'
    )
    (tmp_path / "b.csv").write_text(header + "ox,1,Ox!|One more ox.,,,\n")
    (ox,) = read_dictionaries([tmp_path / "a.csv", tmp_path / "b.csv"], "en").definitions
    assert ox.examples == ("An ox, too.", "Ox!", "My ox.", "One more ox.")
    assert (ox.synonyms, ox.forms, ox.uses) == (("steer", "bull"), ("oxen",), 2)


@pytest.mark.parametrize("count", ["1,200", "-1", "many", "inf"])
def test_a_count_is_a_plain_number(count):
    with pytest.raises(DataError, match="sense 1: `count`"):
        read_dictionaries([{"word": "ox", "sense": "1", "count": count}], "en")


@pytest.mark.parametrize(
    "text, first, second",
    [
        ("A zorb.", {"count": 1}, {"count": "2.5E+01"}),
        ("The zorb swam in the river.", {"synonyms": "hammer"}, {"synonyms": ["fish", "trout"]}),
        ("The zorb swam away.", {"definition": "a tool"}, {"examples": "A zorb swam upstream."}),
        # Only an expert can tell these apart, since they differ in function words.
        ("It is on zorb.", {"examples": "It is off zorb."}, {"examples": "It is on zorb."}),
        ("Two zorben.", {}, {"forms": "zorben", "count": 1}),
    ],
)
def test_each_column_is_put_to_use(text, first, second):
    assert tagged(text, first, second) == ["2"]


@pytest.mark.parametrize(
    "table, definition",
    [
        ("Term,Definition\nCD,a disc\nCD,a deposit\n", "a deposit"),
        ("Our acronyms\n\nAcronym;Meaning\nCD;a disc\nCD;a disc\nCD;a deposit\n", "a deposit"),
        ("word,description,expansion\nCD,a disc,\nCD,savings,a deposit\n", "a deposit: savings"),
    ],
)
def test_a_glossary_has_its_own_headers_and_no_keys(tmp_path, table, definition):
    (tmp_path / "a.csv").write_text(table)
    found = read_dictionaries([tmp_path / "a.csv"], "en").definitions
    assert [(x.sense, x.definition) for x in found] == [("CD", "a disc"), ("CD-2", definition)]


def test_two_columns_that_could_be_the_word_are_refused(tmp_path):
    (tmp_path / "a.csv").write_text("term,acronym,definition\ncompact disc,CD,a disc\n")
    with pytest.raises(DataError, match="a.csv: has both `term` and `acronym`"):
        read_dictionaries([tmp_path / "a.csv"], "en")


@pytest.mark.parametrize(
    "word, text", [("SaaS", "We sell SaaS."), ("R&D", "It is R&D."), ("OKRs", "We met one OKR.")]
)
def test_an_abbreviation_is_found_as_it_is_typed(word, text):
    nlp = train(senses=[{"word": word, "definition": "a term of business"}]).nlp
    assert [each["sense"] for each in nlp(text)._.senses] == [word]


def test_a_long_table_has_a_short_report():
    rows = [{"word": f"zorb{number}", "sense": "1"} for number in range(30)]
    assert str(train(senses=rows).report) == "30 senses of 30 words."
