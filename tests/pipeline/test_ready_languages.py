"""The models of `languages/`. The sentences are model-written."""

import pickle

import pytest
import spacy
from spacy.tokens import Doc

from spacy_kernel_wsd import train
from spacy_kernel_wsd.errors import ModelError
from spacy_kernel_wsd.model import catalogue
from spacy_kernel_wsd.pipeline.loading import load_pipeline

installed = pytest.mark.skipif(not catalogue.is_installed("es"), reason="needs ./languages")
DOGS = {
    "es": "Los perros ladran.",
    "ca": "Els gossos borden.",
    "it": "I cani abbaiano.",
    "fr": "Les chiens aboient.",
    "de": "Die Hunde bellen.",
    "pt": "Os cães ladram.",
    "nl": "De honden blaffen.",
    "pl": "Te psy szczekają.",
}


def blank(lang):
    nlp = spacy.blank(lang)
    nlp.add_pipe("kernel_wsd")
    return nlp


def test_a_missing_model_names_its_command(monkeypatch, tmp_path):
    monkeypatch.setattr(catalogue, "is_installed", lambda name: False)
    with pytest.raises(ModelError, match="pip install ./languages"):
        blank("pl")("pies")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pl").mkdir()
    assert not catalogue.is_ready("pl") and catalogue.is_ready("nl")


@installed
@pytest.mark.parametrize("lang", catalogue.LANGUAGES)
def test_each_tags_a_blank_pipeline(lang):
    article, dogs, *_ = blank(lang)(DOGS[lang])
    assert article._.sense is None and dogs._.sense_info.synset_id == "02084071-n"
    assert "dog" in dogs._.sense_info.translations("en")
    notice = (catalogue.ready_folder(lang) / "NOTICE.model.txt").read_text("utf8")
    assert "Wiktionary" in notice and "Princeton" in notice


@installed
@pytest.mark.parametrize(
    "text, synset",
    [
        ("La planta necesita agua y luz para que crezcan sus hojas.", "00017222-n"),
        ("La planta cerró y despidió a sus trabajadores.", "03956922-n"),
        ("El ratón del ordenador no funciona.", "03793489-n"),
        ("El ratón huyó del gato.", "02330245-n"),
    ],
)
def test_the_context_chooses(text, synset):
    assert load_pipeline("es")(text)[1]._.sense_info.synset_id == synset


@installed
def test_a_copy_holds_all_its_parts(tmp_path):
    nlp = blank("fr")
    nlp.to_disk(tmp_path)
    copies = nlp, spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))
    first, *others = (each(DOGS["fr"])._.senses for each in copies)
    assert first and others == [first, first]
    assert '"from"' not in (tmp_path / "kernel_wsd/model.json").read_text()


@installed
def test_own_definitions_need_no_word_in_common_with_the_text():
    senses = [
        {"word": "Bank", "sense": "1", "definition": "Unternehmen für Geld und Kredite"},
        {"word": "Bank", "sense": "2", "definition": "Möbel aus Holz zum Sitzen"},
    ]
    nlp = train(senses=senses, lang="de").nlp
    assert nlp("Die Bänke stehen neben Tischen und Stühlen.")[1]._.sense == "2"
    assert nlp("Die Banken erhöhen Zinsen und Gebühren.")[1]._.sense == "1"


@installed
def test_a_glossary_lies_on_top_of_a_ready_model():
    senses = [
        {"word": "nube", "sense": "red", "definition": "servidores y datos en internet"},
        {"word": "nube", "sense": "cielo", "definition": "vapor de agua que trae lluvia"},
    ]
    doc = train(senses=senses, base="es").nlp("Las nubes traen tormentas y el perro ladra.")
    assert (doc[1]._.sense, doc[6]._.sense) == ("cielo", "perro-02084071-n")


@installed
@pytest.mark.parametrize(
    "lang, text, word, lemma",
    [
        ("de", "Ich rufe meine Mutter morgen früh an.", "rufe", "anrufen"),
        ("de", "Der Zug kommt an, und wir warten.", "kommt", "ankommen"),
        ("de", "Sie stellt Reformen, Steuern und ein Gesetz vor.", "vor", "vorstellen"),
        ("de", "Ich rufe an der Tür.", "rufe", "rufen"),
        ("de", "Er kam und sah sie lange an.", "kam", "kommen"),
        ("de", "Die Strassen sind breit.", "Strassen", "straße"),
        ("nl", "Ik bel mijn moeder morgen op.", "bel", "opbellen"),
        ("nl", "Hij belt zijn moeder morgen op.", "belt", "opbellen"),
        ("nl", "Ik probeer haar op te bellen.", "bellen", "opbellen"),
        ("nl", "Hij staat op de tafel.", "staat", "staan"),
        ("nl", "Hij staat er al uren op.", "staat", "staan"),
        ("es", "Se dio cuenta del error.", "cuenta", "darse_cuenta"),
        ("es", "El Banco Sube Los Precios", "Sube", "subir"),
        ("fr", "Ma soeur chante.", "soeur", "sœur"),
        ("fr", "L'Ecole ouvre.", "Ecole", "école"),
        ("it", "Ho due conti correnti.", "conti", "conto_corrente"),
        ("pl", "Mam dwie karty kredytowe.", "karty", "karta_kredytowa"),
    ],
)
def test_words_are_found_as_people_write_them(lang, text, word, lemma):
    token = next(token for token in blank(lang)(text) if token.text == word)
    assert token._.sense_info.lemma == lemma


@installed
def test_a_pipeline_s_wrong_lemma_does_not_hide_a_word():
    nlp, words = blank("de"), ["Die", "Äpfel"]
    doc = nlp(Doc(nlp.vocab, words, lemmas=["der", "Äpfel"], pos=["DET", "NOUN"]))
    assert doc[1]._.sense_info.lemma == "apfel"


@installed
def test_a_ready_model_s_keys_correct_it():
    text, plant, factory = "La planta de Vigo da mucho.", "planta-00017222-n", "planta-03956922-n"
    for key in plant, factory:
        nlp = train([{"text": text, "word": "planta", "sense": key}], base="es").nlp
        assert nlp(text)[1]._.sense == key
        assert nlp("La planta necesita agua para que crezcan sus hojas.")[1]._.sense == plant
        assert nlp("La planta cerró y despidió a sus trabajadores.")[1]._.sense == factory


@installed
@pytest.mark.parametrize("base", [None, "de"])
def test_one_own_sense_leaves_the_word_s_others(base, tmp_path):
    senses = [
        {"word": "Maus", "sense": "mine", "definition": "Gerät für den Zeiger am Computer"},
        {"word": "Zorblax", "sense": "product", "definition": "unser Produkt"},
    ]
    train(senses=senses, lang="de", base=base, output=tmp_path / "model")
    nlp = spacy.load(tmp_path / "model")
    assert nlp("Die Maus hängt am Computer.")[1]._.sense == "mine"
    assert nlp("Die Katze fing eine Maus im Stall.")[4]._.sense == (base and "maus-02330245-n")
    assert nlp("Die Katze fing ein Zorblax im Stall.")[4]._.sense == "product"


@installed
def test_a_base_s_own_sense_is_a_rival_too(tmp_path):
    def glossary(key, definition):
        return [{"word": "ratón", "sense": key, "definition": definition}]

    train(senses=glossary("device", "dispositivo del ordenador"), base="es", output=tmp_path / "a")
    nlp = train(senses=glossary("car", "coche pequeño de carreras"), base=tmp_path / "a").nlp
    texts = "El ratón y el teclado del ordenador.", "El ratón es un coche con buen motor."
    assert [nlp(text)[1]._.sense for text in texts] == ["device", "car"]
