"""Labelled files as tagged Docs, kept on disk because tagging is the slowest step."""

import hashlib
import logging
from pathlib import Path

from spacy.tokens import Doc, DocBin

from spacy_kernel_wsd.corpora.docs import to_docs
from spacy_kernel_wsd.corpora.formats import read_labelled
from spacy_kernel_wsd.outputs import whole
from spacy_kernel_wsd.pipeline.loading import load_upstream

log = logging.getLogger(__name__)


def tagged_docs(path: Path, key: Path | None, pipeline: str, cache: Path) -> list[Doc]:
    """A change to the texts, their labels or the pipeline's version makes a new cache file."""
    texts, nlp = read_labelled(path, key), load_upstream(pipeline)
    content = [
        (text.text, [(each.id, each.parts, each.senses, each.lemma) for each in text.instances])
        for text in texts
    ]
    digest = hashlib.sha256(ascii((pipeline, nlp.meta["version"], content)).encode()).hexdigest()
    file = cache / f"{path.name}.{digest[:12]}.spacy"
    if not file.exists():
        log.info("Tagging %s with %s", path, pipeline)
        nlp.select_pipes(disable=[name for name in nlp.pipe_names if name == "ner"])
        with whole(file) as draft:
            DocBin(docs=to_docs(texts, nlp)).to_disk(draft)
    return list(DocBin().from_disk(file).get_docs(nlp.vocab))
