"""Training on a user's own senses: words, definitions, bases, the report and the saved folder."""

import csv
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Span
from spacy.training import Example

from spacy_kernel_wsd import train
from spacy_kernel_wsd.cli.main import main
from spacy_kernel_wsd.errors import ConfigError, DataError

EXAMPLES = Path(__file__).parents[3] / "examples"
with (EXAMPLES / "examples.csv").open(encoding="utf8") as file:
    ROWS = list(csv.DictReader(file))
OTHER_WORDS = "She took off her glasses and read about the interest rate at the bank."


def senses(nlp, text):
    return {token.text: token._.sense for token in nlp(text) if token._.sense}


def marked(sense, text, **columns):
    """A row with offsets, from a text whose target is in square brackets."""
    start, end = text.index("["), text.index("]") - 1
    plain = text.replace("[", "").replace("]", "")
    return {"text": plain, "sense": sense, "start": start, "end": end, **columns}


def lemmas(nlp):
    return list(nlp.get_pipe("kernel_wsd").inventory.lemmas)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own") / "model"
    train(EXAMPLES / "examples.csv", folder, senses=EXAMPLES / "senses.csv")
    return folder


@pytest.fixture(scope="module")
def english():
    nlp = spacy.blank("en")
    nlp.add_pipe("kernel_wsd")
    return nlp


def test_a_saved_pipeline_tags_its_own_words_and_no_others(saved):
    nlp = spacy.load(saved)
    assert senses(nlp, "The wound has a yellow discharge.") == {"discharge": "fluid"}
    assert senses(nlp, "The hospital is discharging her.") == {"discharging": "release"}
    assert senses(nlp, "Ms Jones has MS of the heart valve.") == {"MS": "mitral stenosis"}
    assert nlp("a yellow discharge of pus")[2]._.sense_info.definition.startswith("pus, mucus")


def test_forms_without_a_lemma_are_one_word():
    nlp, _ = train(
        [
            marked("bird", "The [cranes] flew south."),
            marked("machine", "A [crane] lifted the beam."),
            marked("1", "Two [stents] were placed."),
            marked("2", "The [stent] was blocked."),
            marked("1", "All [hot dogs] are sold."),
            marked("2", "He ate a [hot dog]."),
            marked("1", "He lost his [glasses].", word="glasses"),
            marked("1", "The [glass] broke.", word="glass"),
        ]
    )
    assert lemmas(nlp) == ["crane", "glass", "glasses", "hot_dog", "stent"]
    assert senses(nlp, "We ate hot dogs.").keys() == {"hot", "dogs"}


def test_a_wrong_tag_does_not_hide_a_target():
    nlp, _ = train([{"text": "A zorb flew.", "word": "zorb", "pos": "NOUN", "sense": "bird"}])
    assert senses(nlp, "They will zorb it.") == {"zorb": "bird"}


def test_another_language_needs_no_tagger():
    rows = [
        marked("dinero", "El [banco] subió los intereses del préstamo."),
        marked("dinero", "Los [bancos] cobran intereses por cada préstamo."),
        marked("asiento", "Se sentó en un [banco] del parque."),
        marked("asiento", "Pintaron los [bancos] de madera del parque."),
    ]
    nlp, _ = train(rows, lang="es")
    assert lemmas(nlp) == ["banco"]
    assert senses(nlp, "Hay un banco en el parque.") == {"banco": "asiento"}
    assert senses(nlp, "Pidió préstamos al banco, no al bancomat.") == {"banco": "dinero"}


def test_definitions_alone_are_enough():
    nlp, report = train(senses=EXAMPLES / "senses.csv")
    assert senses(nlp, "The infected wound had a discharge.") == {"discharge": "fluid"}
    assert senses(nlp, "The voltage fell with each discharge.") == {"discharge": "electrical"}
    assert senses(nlp, "It took 5 ms.") == {}
    assert [word.accuracy for word in report.words] == [None, None]


def test_a_label_is_a_weak_definition():
    nlp, _ = train(senses=[{"word": "bass", "sense": s} for s in ("bass_(fish)", "music")])
    assert senses(nlp, "We caught trout and bass.") == {"bass": "bass_(fish)"}
    assert senses(nlp, "The choir needs a bass to sing.") == {"bass": "music"}


def test_unlabeled_text_links_words_that_no_example_has(tmp_path):
    corpus = tmp_path / "corpus.txt"
    lines = (f"grulla nido pluma {word}\nobra acero viga {word * 2}\n" for word in "bcdfghjklm")
    corpus.write_text("".join(lines), encoding="utf8")
    rows = [marked("1", "[zeta] nido"), marked("2", "[zeta] obra")]
    nlp, _ = train(rows, lang="es", unlabeled=corpus)
    assert [senses(nlp, f"zeta {word}")["zeta"] for word in ("pluma", "viga")] == ["1", "2"]


def test_only_sensevals_u_is_never_a_sense(tmp_path):
    instances = "".join(
        f'<instance id="{n}"><answer instance="{n}" senseid="{sense}"/>'
        f"<context>the {n} <head>bank</head></context></instance>"
        for n, sense in enumerate("UUUab")
    )
    sample = tmp_path / "sample.xml"
    sample.write_text(f'<corpus><lexelt item="bank.n">{instances}</lexelt></corpus>')
    assert train(sample).report.words[0].counts == {"a": 1, "b": 1}
    assert train([marked("U", "Ten [units] a day.")]).report.words[0].counts == {"U": 1}


def test_a_base_keeps_every_other_word(english, tmp_path):
    train(ROWS, tmp_path / "model", base="en")
    nlp = spacy.load(tmp_path / "model")
    text = f"{OTHER_WORDS} The wound has a yellow discharge."
    for ours, theirs in zip(nlp(text), english(text), strict=True):
        if ours.text == "discharge":
            assert ours._.sense_info.key == "fluid"
        else:
            assert (ours._.sense, ours._.sense_score) == (theirs._.sense, theirs._.sense_score)
    inventory = nlp.get_pipe("kernel_wsd").inventory
    assert {sense.key for sense in inventory.senses("discharge")} == {
        "release",
        "fluid",
        "electrical",
    }
    assert inventory["fluid"].lemma == "discharge"
    assert inventory["bank%1:17:01::"] in inventory.senses("bank", "NOUN")


def test_wordnet_keys_correct_a_base(english):
    nlp, report = train(EXAMPLES / "corrections.csv", base="en")
    text = "The culture was negative after two days."
    assert senses(english, text)["culture"] != senses(nlp, text)["culture"] == "culture%1:04:01::"
    assert len(nlp.get_pipe("kernel_wsd").explain(nlp(text)[1]).candidates) >= 7
    others = f"{OTHER_WORDS} They cultured the cells. He had culture shock."
    assert senses(nlp, others) == senses(english, others)
    assert report.words[0].counts == {"culture%1:14:00::": 1, "culture%1:04:01::": 3}


def test_a_mistyped_wordnet_key_is_refused():
    with pytest.raises(DataError, match="example 1.*not a key"):
        train([marked("bank%1:17:99::", "The [bank] fell.")], base="en")


def test_the_report_finds_a_wrong_label():
    wrong = {
        "word": "discharge",
        "sense": "release",
        "text": "Yellow pus and discharge ran from the infected wound.",
    }
    word = train([*ROWS, wrong, *ROWS], senses=EXAMPLES / "senses.csv").report.words[0]
    assert (word.examples, word.majority) == (31, pytest.approx(11 / 31))
    assert 0.7 < word.accuracy < 1
    assert word.doubts[0][:3] == ("example 51", "release", "fluid")
    assert ("release", "fluid") in [confusion[:2] for confusion in word.confusions]


def test_labels_that_conflict_across_files_are_refused(tmp_path):
    more = tmp_path / "more.csv"
    more.write_text(f"word,sense,text\ndischarge,fluid,{ROWS[0]['text']}\n")
    with pytest.raises(DataError, match="more.csv, line 2.*examples.csv, line 2"):
        train([EXAMPLES / "examples.csv", more])


def test_training_replaces_only_a_model_and_only_when_asked(tmp_path):
    folder, rows = tmp_path / "model", [marked("bird", "A [crane] flew.")]
    train(ROWS[:1], folder)
    with pytest.raises(ConfigError, match="--overwrite"):
        train(rows, folder)
    with pytest.raises(ConfigError, match="not a model"):
        train(rows, tmp_path, overwrite=True)
    with pytest.raises(DataError, match="No example has a sense"):
        train([marked("", "A [crane] flew.")], folder, overwrite=True)
    (folder / "labels.csv").touch()
    assert lemmas(spacy.load(folder)) == ["discharge"]
    train(rows, folder, overwrite=True)
    assert lemmas(spacy.load(folder)) == ["crane"]
    assert list(tmp_path.iterdir()) == [folder] and (folder / "labels.csv").exists()


def test_a_config_chooses_the_kernels(tmp_path):
    block, config = "initialize.components.kernel_wsd", tmp_path / "bag.cfg"
    config.write_text(
        f"[initialize]\n[initialize.components]\n[{block}]\n[{block}.kernels]\n[{block}.learners]\n"
        f'[{block}.kernels.bag]\n@wsd_kernels = "kernel_wsd.bag_of_words.v1"\n'
        f'[{block}.learners.experts]\n@wsd_learners = "kernel_wsd.svm.v1"\n'
    )
    nlp, _ = train(ROWS, config=config)
    assert list(nlp.get_pipe("kernel_wsd").sense_model.kernels) == ["bag"]
    config.write_text("[nlp]\n")
    with pytest.raises(ConfigError, match="bag.cfg"):
        train(ROWS, config=config)


def test_initialize_learns_own_labels_by_default():
    nlp, examples = spacy.blank("en"), []
    for text, label in (
        ("The crane flew to its nest", "bird"),
        ("The crane lifts steel", "machine"),
    ):
        doc = nlp.make_doc(text)
        doc.spans["senses"] = [Span(doc, 1, 2, label)]
        examples.append(Example(nlp.make_doc(text), doc))
    nlp.add_pipe("kernel_wsd", config={"model": None})
    nlp.initialize(lambda: examples)
    assert senses(nlp, "A crane with white wings") == {"crane": "bird"}


def test_importing_the_package_imports_no_training():
    code = "import sys, spacy_kernel_wsd; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def suggested(tmp_path, lines, *options, name="next.csv"):
    corpus, output = tmp_path / "corpus.txt", tmp_path / name
    corpus.write_text("\n".join(lines), encoding="utf8")
    assert main(["suggest", str(corpus), "--output", str(output), *map(str, options)]) == 0
    with output.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_suggestions_are_uncertain_varied_and_new(saved, tmp_path):
    alike = [f"We noted the discharge on day {day}." for day in (1, 1, 2, 3, 4)]
    other, sure = "Discharge!", "Yellow pus and discharge ran from the infected wound."
    options = "--word", "discharges", "--model", saved, "--exclude", EXAMPLES / "examples.csv"
    rows = suggested(tmp_path, [sure, *alike, other], *options, "--count", 2)
    assert other in [row["text"] for row in rows] and sure not in [row["text"] for row in rows]
    rows = suggested(tmp_path, [*alike, ROWS[0]["text"]], *options, name="all.csv")
    assert sorted(row["text"] for row in rows) == alike[1:]


def test_train_reads_suggestions_once_they_are_labelled(tmp_path):
    lines = ['=SUM(1) "naïve", a flurb', "far " * 500 + "flurbs" + " away" * 500, "flurb; flurb"]
    rows = suggested(tmp_path, lines, "--word", "flurb")
    assert len(rows) == 4 and not any(row["text"].startswith("=") for row in rows)
    with (tmp_path / "next.csv").open("w", encoding="utf8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows([*(row | {"sense": "01"} for row in rows[1:]), rows[0]])
    (word,) = train(tmp_path / "next.csv").report.words
    assert (word.lemma, word.counts) == ("flurb", {"01": 3})
    again = ["suggest", str(tmp_path / "corpus.txt"), "--word", "flurb"]
    assert main([*again, "--output", str(tmp_path / "next.csv")]) == 1


def test_a_correction_with_another_words_key_is_refused():
    rows = [{"text": "A culture grew.", "word": "culture", "sense": "dog%1:05:00::"}]
    with pytest.raises(DataError, match="sense of 'dog'"):
        train(rows, base="en")


def test_an_own_phrasal_verb_is_found_when_split():
    nlp, _ = train(senses=[{"word": "turn down", "sense": "refuse"}])
    assert [t.text for t in nlp("She turned the new job down.") if t._.sense] == ["turned", "down"]
    assert not any(t._.sense for t in nlp("She turned and ran down the road."))
