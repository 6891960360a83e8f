"""From a user's files to a saved pipeline: what `kernel-wsd train` does."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.util import load_meta

from ..contexts.labelled import LabelledText
from ..corpora.docs import instances_of, to_docs
from ..corpora.examples import examples_from_rows
from ..corpora.formats import read_labelled
from ..corpora.gloss_examples import Bases
from ..dictionaries.formats import read_dictionaries
from ..errors import ConfigError
from ..files.streams import find_files
from ..languages.lexical.language import lemma_list
from ..model.opening import open_model
from ..model.saving.storage import DESCRIPTION
from ..outputs import is_vacant, whole
from ..pipeline.loading import component_of, load_pipeline, load_upstream, spacy_has
from .corpus import distinct, warn_of_cuts
from .own.report import Report, make_report
from .recipes import default_recipe, load_recipe
from .sources import Sources, fit, own_analyser

Rows = Iterable[Mapping[str, Any]]
File = str | Path

log = logging.getLogger(__name__)


class Training(NamedTuple):
    nlp: Language
    report: Report


def train(
    examples: File | Sequence[File] | Rows | None = None,
    output: File | None = None,
    *,
    senses: File | Sequence[File] | Rows | None = None,
    key: File | None = None,
    lang: str | None = None,
    pipeline: File | None = None,
    unlabeled: File | None = None,
    base: File | None = None,
    config: File | None = None,
    overwrite: bool = False,
) -> Training:
    """Learn your own senses, and save the pipeline to `output` if that is given.

    `examples` and `senses` are files, or dicts with the files' columns as keys. The other
    arguments are the options of `kernel-wsd train`.
    """
    if examples is None and senses is None:
        raise ConfigError("There is nothing to learn from. Give examples, a senses file, or both.")
    for name, value in (("unlabeled", unlabeled), ("pipeline", pipeline), ("base", base)):
        if not isinstance(value, str | Path | None):
            raise ConfigError(f"`{name}` is a name or a path, not a {type(value).__name__}.")
    if output is not None:
        _old_model(Path(output), overwrite)
    if unlabeled is not None:
        find_files([Path(unlabeled)])
    beneath = open_model(str(base)) if base else None
    tagging_base = base if beneath and beneath.has_senses else None
    if beneath and not (tagging_base or lang or pipeline):
        log.warning("The texts are taken to be English. For another language, give --lang.")
    lemmas = lang if lang and not spacy_has(lang) and lemma_list(lang) else None
    lang = "xx" if lemmas else lang
    nlp = _upstream(lang, pipeline, tagging_base)
    analyser = own_analyser(nlp.lang or "xx", beneath, lemmas)
    recipe = load_recipe(config) if config else default_recipe(analyser.lang)
    definitions = read_dictionaries(senses, lemmas or analyser.lang)
    texts = distinct(_texts(examples, key, analyser.bases))
    docs = list(to_docs(texts, nlp))
    warn_of_cuts(texts, docs, nlp)
    sources = Sources(senses=definitions, unlabeled=unlabeled, base=beneath, lemmas=lemmas)
    model, lessons = fit(docs, nlp, recipe, sources)
    report = make_report(lessons, [each for doc in docs for each in instances_of(doc)])

    # A pipeline's vocabulary keeps every word that it has read, so a fresh one is saved.
    nlp = _upstream(lang, pipeline, tagging_base)
    nlp.add_pipe("kernel_wsd", config={"model": None})
    component_of(nlp).sense_model = model
    if output is not None:
        with whole(Path(output), _old_model(Path(output), overwrite)) as draft:
            nlp.to_disk(draft)
    return Training(nlp, report)


def _upstream(lang: str | None, pipeline: File | None, base: File | None) -> Language:
    if base:
        nlp = load_pipeline(str(base), str(pipeline) if pipeline else None)
        nlp.remove_pipe(component_of(nlp).name)
    else:
        nlp = load_upstream(str(pipeline or f"blank:{lang or 'en'}"))
    if lang and lang != nlp.lang and (pipeline or base):
        raise ConfigError(
            f"{pipeline or base} is for {nlp.lang!r}, not {lang!r}. Leave out --lang."
        )
    return nlp


def _texts(examples: Any, key: File | None, bases: Bases) -> list[LabelledText]:
    is_one = isinstance(examples, str | Path | Mapping)
    given = [examples] if is_one else [] if examples is None else list(examples)
    are_files = all(isinstance(each, str | Path) for each in given)
    if key is not None and not (are_files and len(given) == 1):
        raise ConfigError("A key belongs to one file of examples. Give exactly one.")
    if not are_files:
        return examples_from_rows(given, bases)
    return [text for file in given for text in read_labelled(file, key, bases)]


def _old_model(folder: Path, overwrite: bool) -> list[Path]:
    """The weights and settings that a new model displaces. Refuses any folder but a model's."""
    if is_vacant(folder):
        return []
    meta = folder / "meta.json"
    if not (meta.is_file() and any(folder.glob(f"*/{DESCRIPTION}"))):
        raise ConfigError(f"{folder} exists, and is not a model. Choose a new folder.")
    if not overwrite:
        raise ConfigError(f"{folder} already holds a model. Choose another, or add --overwrite.")
    components = [each for each in folder.iterdir() if each.name in load_meta(meta)["components"]]
    patterns = "*.np[yz]", "lookups.bin", "cfg", "model", "moves", "patterns", DESCRIPTION
    files = (file for each in components for pattern in patterns for file in each.rglob(pattern))
    return [file for file in files if file.is_file()]
