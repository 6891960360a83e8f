"""The one way in to training: labelled Docs, a recipe, and what else the model is made from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ..contexts.analyser import Analyser
from ..corpora.senseval.lexical_sample import read_lexical_sample
from ..dictionaries.formats import Senses, read_dictionaries
from ..errors import ConfigError
from ..files.markup import opening_tags
from ..files.pieces import pieces
from ..files.reading import read_text
from ..files.rows import refuse_record
from ..files.streams import Layout, read_documents
from ..languages.choice import bare_language
from ..languages.lexical.language import Lexical
from ..model.batch import in_use
from ..model.catalogue import LANGUAGES, is_installed, is_ready
from ..model.components.corrections import Corrections
from ..model.model import Model
from ..model.opening import open_model
from ..model.saving.storage import DESCRIPTION
from ..parts import Part
from .fit import Recipe, dictionary_material, train, wordnet_dictionary
from .own.layers import Lesson, train_own

_STEM = 5


@dataclass(frozen=True)
class Sources:
    """What a model is made from, besides the labelled Docs."""

    inventory: str | None = None
    """A WordNet folder or zip, a ready model whose inventory to use, or None for own labels."""
    illustrations: str | None = None
    """A DocBin of a dictionary's example sentences."""
    senses: str | Senses | None = None
    unlabeled: str | Path | None = None
    base: str | Model | None = None
    notice: str | None = None
    """A file of credits and licence terms, for the parts that are learned."""
    variants: str | None = None
    """Docs that teach only the finder, such as copies in other capitals."""
    calibration: str | None = None
    """Held-out Docs, on which to weigh the components."""
    distilled: str | None = None
    """Docs that a teacher labelled. They teach senses, but not their frequency, nor the finder."""
    lemmas: str | None = None
    """The language whose lemmas an `xx` pipeline gets."""


def fit(
    docs: Sequence[Doc], nlp: Language, recipe: Recipe, sources: Sources
) -> tuple[Model, list[Lesson]]:
    lang, senses = nlp.lang or "xx", sources.senses or None
    unlabeled = partial(unlabeled_docs, sources.unlabeled, nlp)
    notice = read_text(Path(sources.notice)) if sources.notice else ""
    if sources.inventory is None:
        senses = senses if isinstance(senses, Senses) else read_dictionaries(senses, lang)
        base = open_model(sources.base) if isinstance(sources.base, str) else sources.base
        analyser = own_analyser(lang, base, sources.lemmas)
        model, lessons = train_own(docs, senses, analyser, base, recipe, unlabeled, nlp)
        return _finished(model, notice), lessons
    if sources.senses or sources.base:
        raise ConfigError("`senses` and `base` are for your own labels. Set inventory = null.")
    name, path = sources.inventory, Path(sources.inventory)
    is_model = is_ready(name) or (path / DESCRIPTION).exists()
    dictionary = open_model(name) if is_model else wordnet_dictionary(path, lang)
    files = sources.illustrations, sources.variants, sources.calibration, sources.distilled
    further = (_docs(each, nlp) for each in files)
    material = dictionary_material(dictionary, docs, *further)
    model, held_out = train(material, recipe, unlabeled)
    return _finished(model, notice or model.inventory.notice), [Lesson(material.examples, held_out)]


def own_analyser(lang: str, base: Model | None, lemmas: str | None = None) -> Analyser:
    """A language with a ready model is read as that one reads it. Ours in `LANGUAGES` have
    nothing but the language's own lists."""
    if base and base.has_senses:
        return base.analyser
    if lemmas:
        return Analyser(Lexical(lang, _STEM, {"lemmas": lemmas}))
    is_learned = is_installed(lang) and lang not in LANGUAGES
    return open_model(lang).analyser if is_learned else Analyser(bare_language(lang, _STEM))


def _docs(path: str | None, nlp: Language) -> list[Doc]:
    """Those of a DocBin, or of a folder of them."""
    files = sorted(Path(path).glob("*.spacy")) or [Path(path)] if path else []
    return [doc for file in files for doc in DocBin().from_disk(file).get_docs(nlp.vocab)]


def _finished(model: Model, notice: str) -> Model:
    """With only the kernels and resources that it uses, and a notice on each part."""

    def finish(part: Any) -> Any:
        if isinstance(part, Corrections):
            part = replace(part, **in_use([part.experts], part.kernels, part.resources))
        is_bare = notice and isinstance(part, Part) and not part.notice
        return replace(part, notice=notice) if is_bare else part

    users: list = [*model.components.values(), *filter(None, [model.rivals])]
    used = in_use(users, model.kernels, model.resources)
    return replace(
        model,
        **{
            name: finish(getattr(model, name))
            for name in ("analyser", "inventory", "finder", "doubt")
        },
        kernels=used["kernels"],
        resources={name: finish(each) for name, each in used["resources"].items()},
        components={name: finish(each) for name, each in model.components.items()},
        base=model.base and _finished(model.base, ""),
    )


def unlabeled_docs(path: Path | str | None, nlp: Language) -> Iterator[Doc]:
    """A corpus, only tokenised, since a whole pipeline would take many times as long."""
    if path is None:
        return
    path = Path(path)
    if path.suffix.lower() == ".xml" and "lexelt" in opening_tags(path):
        texts = (each.text for each in read_lexical_sample(path))
    else:
        texts = (each.text for each in read_documents([path], refuse_record, Layout(split="line")))
    yield from (nlp.tokenizer(piece) for text in texts for _, piece in pieces(text))
