"""The models of `multilingual/`. The sentences and definitions are model-written."""

import pickle

import pytest
import spacy

from spacy_kernel_wsd import train
from spacy_kernel_wsd.errors import ModelError
from spacy_kernel_wsd.model import catalogue
from spacy_kernel_wsd.model.opening import open_model
from spacy_kernel_wsd.pipeline.loading import load_pipeline

installed = pytest.mark.skipif(
    not catalogue.is_installed("xx_contextual"), reason="needs ./languages and ./multilingual"
)
MICE = {
    "es": ("ratón", "El ratón chilló y se escondió.", "Haz clic con el ratón."),
    "ca": ("ratolí", "El ratolí va rosegar el formatge.", "Fes clic amb el ratolí."),
    "fr": ("souris", "La souris a grignoté le fromage.", "Cliquez avec la souris."),
    "de": ("Maus", "Die Maus piepste und huschte davon.", "Klicken Sie mit der Maus."),
    "nl": ("muis", "De muis knaagde aan de kaas.", "Klik met de muis."),
    "pl": ("mysz", "Ta mysz zjadła ser.", "Podłącz mysz do komputera."),
}
KEYS = {
    "ru": ("ключ", "Предмет, которым отпирают замок.", "Источник, бьющий из земли."),
    "sv": ("fil", "Samling data på en dator.", "Körfält på en väg."),
    "tr": ("yüz", "Başın ön bölümü, çehre.", "Doksan dokuzdan sonra gelen sayı."),
}
USES = {
    "ru": ("Я забыл ключ от квартиры.", "В лесу течёт холодный ключ."),
    "sv": ("Spara varje fil i rätt mapp.", "Bilen bytte fil på motorvägen."),
    "tr": ("Aynada solgun bir yüz gördü.", "Bilet tam yüz lira tutuyor."),
}


def sense(nlp, text, word):
    return next(token._.sense_info for token in nlp(text) if token.text == word)


@pytest.mark.parametrize(
    "name, cure", [("xx_contextual", "./multilingual"), ("it_contextual", "./languages ./multi")]
)
def test_a_missing_model_names_its_command(monkeypatch, name, cure):
    monkeypatch.setattr(catalogue, "is_installed", lambda name: False)
    with pytest.raises(ModelError, match=f"pip install {cure}"):
        catalogue.ready_folder(name)


@installed
@pytest.mark.parametrize("lang", MICE)
def test_the_context_decides(lang):
    word, *texts = MICE[lang]
    nlp = load_pipeline(f"{lang}_contextual")
    assert [sense(nlp, text, word).synset_id for text in texts] == ["02330245-n", "03793489-n"]


@installed
@pytest.mark.parametrize("lang", catalogue.LANGUAGES)
def test_each_has_its_language_s_senses_and_the_one_encoder(lang):
    model, base = open_model(f"{lang}_contextual"), open_model("xx_contextual")
    assert model.inventory is open_model(lang).inventory
    assert base.resources["encoder"] in model.resources.values()


@installed
def test_the_base_stands_for_a_pipeline_s_language_or_names_the_cure():
    nlp = spacy.blank("es")
    wsd = nlp.add_pipe("kernel_wsd", config={"model": "xx_contextual"})
    assert wsd.sense_model is open_model("es_contextual")
    for pipeline in None, "blank:sv":
        with pytest.raises(ModelError, match="--base xx_contextual"):
            load_pipeline("xx_contextual", pipeline)


@installed
@pytest.mark.parametrize("lang", KEYS)
def test_definitions_in_a_language_with_no_ready_model(lang):
    word, *definitions = KEYS[lang]
    senses = [{"word": word, "sense": str(n), "definition": x} for n, x in enumerate(definitions)]
    nlp = train(senses=senses, lang=lang, base="xx_contextual").nlp
    assert [sense(nlp, text, word).key for text in USES[lang]] == ["0", "1"]


@installed
def test_a_linked_wordnet_is_saved_whole(tmp_path):
    lines = "".join(f"{id}\tswe:lemma\tmus\n" for id in ("02330245-n", "03793489-n"))
    (tmp_path / "swe.tab").write_text(lines)
    train(senses=tmp_path / "swe.tab", lang="sv", base="xx_contextual", output=tmp_path / "model")
    assert "from" not in (tmp_path / "model/kernel_wsd/model.json").read_text()
    nlp = pickle.loads(pickle.dumps(spacy.load(tmp_path / "model")))
    texts = "Katten fångade en mus.", "Koppla en mus till datorn."
    assert [sense(nlp, text, "mus").synset_id for text in texts] == ["02330245-n", "03793489-n"]


@installed
def test_own_senses_on_a_ready_contextual_model():
    definitions = {"cloud": "servidores remotos en internet", "sky": "vapor de agua en el cielo"}
    senses = [{"word": "nube", "sense": key, "definition": x} for key, x in definitions.items()]
    nlp = train(senses=senses, base="es_contextual").nlp
    assert sense(nlp, "Guardo mis archivos en la nube.", "nube").key == "cloud"
    assert sense(nlp, "Una nube tapó el sol.", "nube").key == "sky"
    assert sense(nlp, "Una nube tapó el sol.", "sol").linked


@installed
def test_a_batch_changes_no_answer():
    nlp, texts = load_pipeline("de_contextual"), [*MICE["de"][1:], "", "😀 \u200b " * 200]
    assert [doc._.senses for doc in nlp.pipe(texts)] == [nlp(text)._.senses for text in texts]


@installed
def test_one_own_sense_leaves_the_word_s_others():
    senses = [{"word": "avocat", "sense": "fruit", "definition": "fruit vert à gros noyau"}]
    nlp = train(senses=senses, lang="fr", base="xx_contextual").nlp
    assert sense(nlp, "Un avocat bien mûr en salade.", "avocat").key == "fruit"
    assert sense(nlp, "Son avocat a plaidé devant le juge.", "avocat") is None
