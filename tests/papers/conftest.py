"""A miniature lexical sample, made of random texts in which each sense has its own words."""

import random

import pytest
import spacy

from spacy_kernel_wsd.corpora.docs import to_docs
from spacy_kernel_wsd.corpora.formats import read_labelled
from spacy_kernel_wsd.learners.own_senses import own_material
from spacy_kernel_wsd.pipeline.fitting import analyser_for

SENSES = {
    "bank.n": {
        "bank%1:14:00::": "money loan cash credit account",
        "bank%1:17:01::": "river water mud shore stream",
        "bank%1:14:01::": "switch lamp dial row array",
    },
    "add.v": {"101": "salt sugar flour soup pot", "102": "sum number total column figure"},
    "hot.a": {"warm": "sun fire summer oven heat", "spicy": "pepper curry sauce chili dish"},
}
FILLERS = "the a of by , we saw near and with old took".split()


def sample_xml(seed, each):
    choose, lines = random.Random(seed), []
    for item, senses in SENSES.items():
        lines.append(f'<lexelt item="{item}">')
        anything = FILLERS + " ".join(senses.values()).split()
        for sense, cues in senses.items():
            for _ in range(each):
                words = choose.choices(cues.split() * 5 + anything, k=choose.randint(6, 16))
                words.insert(choose.randint(0, len(words)), f"<head>{item[:-2]}</head>")
                id = f"{item}.{len(lines)}"
                lines.append(
                    f'<instance id="{id}"><answer instance="{id}" senseid="{sense}"/>'
                    f"<context>{' '.join(words)} .</context></instance>"
                )
        lines.append("</lexelt>")
    return "\n".join(lines)


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """A folder with train.xml, test.xml and mapping.xml."""
    folder = tmp_path_factory.mktemp("sample")
    (folder / "train.xml").write_text(sample_xml(0, 15))
    (folder / "test.xml").write_text(sample_xml(1, 10))
    (folder / "mapping.xml").write_text(
        '<lexelt item="add.v">\n<sense id="101" source="ws" wn="add%2:30:00::"/>\n'
        '<sense id="102" source="ws" wn="add%2:31:00::"/>\n</lexelt>'
    )
    return folder


@pytest.fixture(scope="session")
def docs(sample):
    nlp = spacy.blank("en")
    parts = "train", "test"
    return {part: list(to_docs(read_labelled(sample / f"{part}.xml"), nlp)) for part in parts}


@pytest.fixture(scope="session")
def material(docs):
    return own_material(docs["train"], [], analyser_for("en"))
