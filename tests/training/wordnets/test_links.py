"""A miniature linked wordnet, from its files to a tagged text."""

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc

from spacy_kernel_wsd import train
from spacy_kernel_wsd.contexts.labelled import Instance, LabelledText
from spacy_kernel_wsd.errors import ConfigError
from spacy_kernel_wsd.evaluation.breakdown import run_test_set
from spacy_kernel_wsd.inventory.describing import outlines
from spacy_kernel_wsd.training.wordnets.clues import CLUES, english_rows, gather_clues
from spacy_kernel_wsd.training.wordnets.links import Links

FACTORY, FLORA, DOG, BANK, BENCH = "03956922-n 00017222-n 02084071-n 08420278-n 02828884-n".split()
SPANISH = {
    "planta": [FACTORY, FLORA],
    "banco": [BENCH, BANK],
    "hoja": ["13152742-n"],
    "flor": ["11669921-n"],
    "fábrica": ["03316406-n"],
    "obrero": ["09632518-n"],
    "industria": ["08065234-n"],
    "perro": [DOG],
    "perro caliente": ["07697537-n"],
    "en un banco": ["00270011-r"],
    "la": ["06868986-n"],
    "sobre": ["03291819-n"],
    "blanco": ["00393105-a"],
    "rosa": ["12620196-n"],
    "gobierno": ["08050678-n"],
    "cuenta": ["06516955-n"],
    "contar": ["00952524-v"],
    "sentarse": ["01543123-v"],
    "Madrid": ["09024467-n"],
    "Juan": ["11087359-n"],
}


def write_tab(path, code, words):
    lines = [f"{id}\t{code}:lemma\t{word}\n" for word, ids in words.items() for id in ids]
    path.write_text(f"# {path.stem}\t{code}\thttp://example.org/\tCC0\n" + "".join(lines))
    return path


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wordnets")
    second = {"Perro": [DOG], "can": [DOG], "banco": [BANK]}
    return write_tab(folder / "a.tab", "spa", SPANISH), write_tab(folder / "b.tab", "spa", second)


@pytest.fixture(scope="module")
def nlp(files, tmp_path_factory):
    train(senses=files, lang="es", output=(folder := tmp_path_factory.mktemp("es")))
    return spacy.load(folder)


def lemmas(doc):
    return [token._.sense_info.lemma for token in doc if token._.sense]


def test_words_of_the_context_choose_the_sense(nlp):
    texts = "La planta tiene hojas y flores.", "La planta de la industria despide obreros."
    assert [nlp(text)[1]._.sense for text in texts] == [f"planta-{FLORA}", f"planta-{FACTORY}"]


def test_sources_join_their_synsets_and_rank_the_senses(nlp):
    inventory = nlp.get_pipe("kernel_wsd").inventory
    assert [sense.lemma for sense in inventory.synset(DOG)] == ["perro", "can"]
    assert inventory[f"can-{DOG}"].synonyms == ["perro"]
    assert [sense.synset_id for sense in inventory.senses("banco")] == [BANK, BENCH]
    assert "a, spa" in inventory.notice and "b, spa" in inventory.notice


def test_a_test_set_may_name_a_synset_by_its_id_or_an_english_key(nlp):
    labels = DOG, "dog%1:05:00::", "cat%1:05:00::"
    texts = [LabelledText(x, "perro", (Instance(x, ((0, 5),), (x,), "perro"),)) for x in labels]
    assert [run_test_set(nlp, [text]).results["correct"] for text in texts] == [1, 1, 0]


def test_a_doc_keeps_what_the_senses_say(nlp):
    inventory = nlp.get_pipe("kernel_wsd").sense_model.inventory
    senses = map(inventory.sense, range(len(inventory)))
    expected = [(each.lemma, each.pos, each.definition, each.synset_id) for each in senses]
    assert list(outlines(inventory, np.arange(len(inventory))).values()) == expected


def test_a_typed_form_leads_to_its_word(nlp):
    model = nlp.get_pipe("kernel_wsd").sense_model
    assert model.words("bancos") == model.inventory.words("banco")


def test_the_clues_of_a_sense(nlp):
    inventory = nlp.get_pipe("kernel_wsd").sense_model.inventory
    table = np.exp(gather_clues(inventory, english_rows(inventory)))
    dog, flora = (
        dict(zip(CLUES, table[inventory.rows_by_key[key]], strict=True))
        for key in (f"perro-{DOG}", f"planta-{FLORA}")
    )
    assert [dog[x] for x in ("sources", "synonyms", "cognate")] == pytest.approx([2, 2, 0.05])
    # "plant" is spelt like "planta", and has both its senses.
    assert flora["cognate"] > 0.2 and flora["translation"] == pytest.approx(2)


@pytest.mark.parametrize(
    "text, found",
    [
        ("La rosa sobre el sobre blanco", ["rosa", "sobre", "blanco"]),
        ("Rosa Blanco y Juan viven en Madrid.", ["madrid"]),
        ("Habló con el Gobierno y con el Banco Popular.", ["gobierno"]),
        ("LOS PERROS DEL BANCO", ["perro", "banco"]),
        ("Se sentó en un banco.", ["sentarse", "banco"]),
        ("Comen perros calientes.", ["perro_caliente"] * 2),
        ("Ella cuenta la cuenta.", ["contar", "cuenta"]),
        ("", []),
    ],
)
def test_what_is_found_in_a_blank_pipeline(nlp, text, found):
    component = nlp.get_pipe("kernel_wsd")
    blank = spacy.blank("es")
    blank.add_pipe("kernel_wsd", config={"abstain": False}).sense_model = component.sense_model
    assert lemmas(blank(text)) == found


def test_a_pipelines_tags_and_lemmas_decide(nlp):
    words, pos = ["cuenta", "Perro", "cuéntalo", "sobre"], ["VERB", "PROPN", "VERB", "ADP"]
    doc = Doc(nlp.vocab, words, pos=pos, lemmas=["contar", "Perro", "contar él", "sobre"])
    assert lemmas(nlp(doc)) == ["contar", "contar"]


def test_none_of_these_is_likelier_where_the_context_does_not_fit(nlp):
    component = nlp.get_pipe("kernel_wsd")
    texts = "La hoja de la flor y la rosa", "La hoja del gobierno y la industria"
    fitting, odd = (component.explain(nlp(text)[1]) for text in texts)
    assert 0 < fitting.unlisted < odd.unlisted
    assert fitting.candidates[0][1] + fitting.unlisted == pytest.approx(1)


def test_examples_teach_a_wordnet_too(files):
    rows = [
        {"text": f"{who} {verb} en el banco", "word": "banco", "sense": f"banco-{id}"}
        for who in ("Ella", "Él", "Nadie", "Alguien", "Usted")
        for verb, id in (("duerme", BENCH), ("trabaja", BANK))
    ]
    nlp = train(rows, senses=files, lang="es").nlp
    assert nlp("Mi abuelo duerme en el banco")[-1]._.sense == f"banco-{BENCH}"
    assert nlp("La planta tiene hojas y flores.")[1]._.sense == f"planta-{FLORA}"


def test_german_nouns_have_capitals_and_are_no_names(tmp_path):
    words = {"Hund": [DOG], "Koch": ["09963320-n"], "Macht": ["05190804-n"], "Bank": [BANK]}
    nlp = train(senses=write_tab(tmp_path / "de.tab", "deu", words), lang="de").nlp
    assert lemmas(nlp("Herr Koch macht den Hunden und dem Koch Angst.")) == ["hund", "koch"]


def test_greek(tmp_path):
    words = {"σκύλος": [DOG], "τράπεζα": [BANK]}
    nlp = train(senses=write_tab(tmp_path / "el.tab", "ell", words), lang="el").nlp
    assert lemmas(nlp("Οι σκύλοι μπήκαν στις τράπεζες.")) == ["σκύλος", "τράπεζα"]


def test_chinese_on_ready_tokens(tmp_path):
    words = {"狗": [DOG], "银行": [BANK], "白色+的": ["00393105-a"]}
    nlp = train(senses=write_tab(tmp_path / "zh.tab", "cmn", words), lang="zh").nlp
    doc = nlp(Doc(nlp.vocab, ["白色", "狗", "在", "银行", "。"], [False] * 5))
    assert lemmas(doc) == ["白色的", "狗", "银行"]


def test_an_unknown_clue_is_refused():
    with pytest.raises(ConfigError, match="count, sources"):
        Links(prior={"luck": 1})


def test_senses_without_a_link_compete_through_their_definitions(files):
    own = [{"word": "planta", "pos": "n", "sense": "piso", "definition": "nivel con ascensor"}]
    nlp = train(senses=[*files, *own], lang="es").nlp
    chances = [
        {sense.key: p for sense, p in nlp.get_pipe("kernel_wsd").explain(nlp(text)[1]).candidates}
        for text in ("La planta tiene ascensor.", "La planta tiene hojas.")
    ]
    assert chances[0]["piso"] > 0.5 > chances[1]["piso"]
