"""What a saved model gives away of the texts that it was trained on."""

import zipfile

import numpy as np
import pytest

from spacy_kernel_wsd import train
from spacy_kernel_wsd.model.components.experts import SupportVectors
from spacy_kernel_wsd.model.saving.archive import pack

FRAMES = {
    "en": [
        ("release", "After the discharge of {} the ward was quiet."),
        ("release", "The ward approved discharge for {} today."),
        ("fluid", "{} has a purulent discharge again."),
        ("fluid", "Some purulent discharge troubles {} at night."),
    ],
    "es": [
        ("salida", "Tras el alta de {} la planta quedó tranquila."),
        ("salida", "La planta firmó el alta para {} hoy."),
        ("nivel", "{} tiene fiebre alta otra vez."),
        ("nivel", "Una fiebre alta molesta a {} por la noche."),
    ],
    "de": [
        ("geld", "Die Bank gab {} einen Kredit."),
        ("geld", "Den Kredit holte {} bei der Bank."),
        ("sitz", "{} saß auf der Bank im Park."),
        ("sitz", "Im Park fand {} eine Bank."),
    ],
}
WORDS = {"en": "discharge", "es": "alta", "de": "Bank"}
TELLING = {"en": "purulent", "es": "fiebre", "de": "kredit"}


def rows(lang, name):
    return [
        {"word": WORDS[lang], "sense": sense, "text": text.format(name)}
        for sense, text in FRAMES[lang]
    ]


def holds(nlp, word):
    """Whether a word's hash, or its stem's, is in any array that training made."""
    model = nlp.get_pipe("kernel_wsd").sense_model
    language = model.analyser.language
    hashes = [language.term(word), language.term(word[:5] + "-")]
    own = [each for each in pack(model).values() if not each.part.notice]
    arrays = [array for each in own for array in each.arrays.values() if array.dtype.kind == "u"]
    wanted = np.array([*hashes, *(each % 2**32 for each in hashes)], np.uint64)
    return any(np.isin(array.astype(np.uint64), wanted).any() for array in arrays)


@pytest.mark.parametrize(
    ("lang", "name"),
    [
        ("en", "Vantrobe"),
        ("en", "Rose Baker"),
        ("en", "VANTROBE"),
        ("en", "mr vantrobe"),
        ("en", "Mrs. Okonkwo-Lindqvist"),
        ("en", "48213977"),
        ("en", "qx48213"),
        ("en", "555-0142"),
        ("en", "vantrobe@example.org"),
        ("es", "Eulalia Quintanar"),
        ("de", "Frau Quandtberg"),
        ("de", "Ottokar Quandtberg"),
    ],
)
def test_names_and_numbers_are_left_out(lang, name, tmp_path):
    corpus = tmp_path / "notes.txt"
    corpus.write_text("\n".join(row["text"] for row in rows(lang, name)), encoding="utf8")
    nlp = train(rows(lang, name), lang=lang, unlabeled=corpus).nlp
    private = [each.text for each in nlp.make_doc(name) if len(each) > 3]
    assert not [word for word in private if word not in ("Mrs.", "Frau") and holds(nlp, word)]
    assert holds(nlp, TELLING[lang])


def test_a_model_holds_no_text_and_nothing_of_a_single_sentence(tmp_path):
    secret = "he zorbled the discharge of quillwort, and a discharge ensued."
    starts = secret.index("discharge"), secret.rindex("discharge")
    twice = [{"text": secret, "sense": "release", "start": at, "end": at + 9} for at in starts]
    corpus = tmp_path / "brimwick.txt"
    corpus.write_text("the snodgrass was here.\nthe snodgrass left.\n")
    senses = [{"word": "discharge", "sense": "fluid", "definition": "a plimbous ooze"}]
    folder = tmp_path / "model"
    nlp, _ = train([*rows("en", "him"), *twice], folder, unlabeled=corpus, senses=senses)

    content = b""
    for file in filter(lambda path: path.is_file(), folder.rglob("*")):
        members = zipfile.Path(file).iterdir() if zipfile.is_zipfile(file) else [file]
        content += b"".join(member.read_bytes() for member in members).lower()
    assert b"plimbous" in content, "the search must be able to see a model's strings"
    for private in ("zorbled", "snodgrass", "brimwick", "ward approved"):
        assert private.encode() not in content
    experts = nlp.get_pipe("kernel_wsd").sense_model.components["experts"]
    assert not any(isinstance(block, SupportVectors) for block in experts.weights)
    assert not holds(nlp, "zorbled")
