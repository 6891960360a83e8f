import os
from pathlib import Path

import pytest
import spacy
from hypothesis import settings
from miniature import run_config, write_corpora
from miniature_sample import sample_xml

from spacy_kernel_wsd.corpora.docs import to_docs
from spacy_kernel_wsd.corpora.formats import read_labelled
from spacy_kernel_wsd.training.own.material import own_material
from spacy_kernel_wsd.training.sources import own_analyser

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The outside data sets, laid out as in assets/sources.tsv. Only for `external` tests."""
    return Path(os.environ["WSD_DATA"])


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
    return own_material(docs["train"], [], own_analyser("en", None))


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """The miniature WordNet, with train.spacy and examples.spacy."""
    return write_corpora(tmp_path_factory.mktemp("miniature"))


@pytest.fixture(scope="session")
def trained(folder):
    """The pipeline that the default model's config makes from those."""
    return run_config(folder, folder / "output")
