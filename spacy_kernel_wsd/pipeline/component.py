"""The spaCy component."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span, Token
from spacy.training import Example

from ..errors import ModelError
from ..inventory.layered import LayeredInventory
from ..inventory.pos import PARTS_OF_SPEECH, parse_pos
from ..inventory.sense import Sense
from ..inventory.table import Inventory
from ..kernels.base import check_setting
from ..model import storage
from ..model.catalogue import BUILT_IN
from ..model.layering import Selection, find_targets
from ..model.model import Model
from ..model.opening import open_model, read_model
from . import attributes, writing
from .explanation import Explanation, explain

_TOKENS_A_BATCH = 20_000


@dataclass(frozen=True)
class Settings:
    min_score: float
    selection: Selection
    overwrite: bool
    n_best: int

    @classmethod
    def parse(
        cls,
        min_score: float,
        pos: list[str] | str | None,
        lemmas: list[str] | str | None,
        overwrite: bool,
        n_best: int,
    ) -> "Settings":
        check_setting(0 <= min_score <= 1, "min_score is a probability, from 0 to 1", min_score)
        check_setting(n_best >= 0, "n_best is 0 or more", n_best)
        names, words = _as_tuple(pos), _as_tuple(lemmas)
        codes = tuple(PARTS_OF_SPEECH.index(parse_pos(name)) for name in names or ())
        return cls(min_score, Selection(None if names is None else codes, words), overwrite, n_best)


def _as_tuple(value: list[str] | str | None) -> tuple[str, ...] | None:
    return (value,) if isinstance(value, str) else None if value is None else tuple(value)


class KernelWsd(Pipe):
    """Sets `token._.sense` and the attributes that go with it."""

    def __init__(
        self, lang: str, name: str, source: str | None, settings: Settings, scorer: Callable | None
    ) -> None:
        self.lang, self.name, self.settings, self.scorer = lang, name, settings, scorer
        # `spacy.load` gives the saved model only after this, so `source` is opened on first use.
        self._source = (
            source
            if source in (None, *BUILT_IN)
            else str(Path(source or "").expanduser().absolute())
        )
        self._model: Model | None = None
        attributes.register()

    @property
    def sense_model(self) -> Model:
        """The model. spaCy keeps the name `model` for a neural network."""
        if self._model is None:
            if self._source is None:
                raise ModelError(
                    f"The {self.name} component is untrained. Train it with `kernel-wsd train` or "
                    '`spacy train`, or give it a model: config={"model": "en"}.'
                )
            self.sense_model = open_model(self._source)
        assert self._model is not None
        return self._model

    @sense_model.setter
    def sense_model(self, model: Model) -> None:
        if model.analyser.lang != self.lang:
            raise ModelError(
                f"The model is for the language {model.analyser.lang!r}, but the pipeline is for "
                f"{self.lang!r}. Use a pipeline of the model's language, or train a model with: "
                f"kernel-wsd train --lang {self.lang}"
            )
        self._model = model

    @property
    def inventory(self) -> Inventory | LayeredInventory:
        layers = [layer.inventory for layer in self.sense_model.layers]
        return LayeredInventory(layers) if len(layers) > 1 else layers[0]

    def __call__(self, doc: Doc) -> Doc:
        self._tag([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        batch, size = [], 0
        for doc in stream:
            batch.append(doc)
            size += len(doc)
            if len(batch) >= batch_size or size >= _TOKENS_A_BATCH:
                self._tag(batch)
                yield from batch
                batch, size = [], 0
        if batch:
            self._tag(batch)
            yield from batch

    def explain(self, token: Token | Span) -> Explanation:
        """Why a sense won, or why there is none. A span stands for its first token."""
        token = token[0] if isinstance(token, Span) else token
        check_setting(isinstance(token, Token), "explain takes a token, such as doc[2]", token)
        return explain(self.sense_model, token, self.settings.selection, self.settings.min_score)

    def describe(self, expression: attributes.Expression, key: str) -> Sense:
        """One of an expression's candidates. Different words may have the same label."""
        inventory = self.inventory
        if inventory[key].synset_id:
            return inventory[key]
        own = inventory.senses(expression.lemma, expression.pos)
        return next((sense for sense in own if sense.key == key), inventory[key])

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        inventory: str | None = None,
        illustrations: str | None = None,
        senses: str | None = None,
        unlabeled: str | None = None,
        base: str | None = None,
        kernels: dict[str, Any] | None = None,
        learners: dict[str, Any] | None = None,
        resources: dict[str, Any] | None = None,
        folds: int = 5,
        rounds: int = 0,
        discounts: dict[str, float] | None = None,
    ) -> None:
        """Fit a model as `nlp.config` says. One that was given a model and no learners keeps it."""
        if learners is None and (self._source or self._model):
            return
        from ..training.recipes import recipe_in
        from ..training.sources import Sources, fit

        nlp = nlp or spacy.blank(self.lang)
        # spaCy's validation flattens kernels and learners to dicts, so they are built again.
        recipe = recipe_in(nlp.config.interpolate(), self.name) if learners else None
        sources = Sources(inventory, illustrations, senses, unlabeled, base)
        docs = [example.reference for example in get_examples()]
        self.sense_model = fit(docs, nlp, recipe, sources).model

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        if self._source or self._model:
            storage.save(self.sense_model, Path(path))
        else:
            Path(path).mkdir(exist_ok=True)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "KernelWsd":
        untrained = Path(path).is_dir() and not any(Path(path).iterdir()) and not self._source
        if not untrained:
            self.sense_model = read_model(Path(path))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return storage.to_bytes(self.sense_model) if self._source or self._model else b""

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "KernelWsd":
        if data:
            self.sense_model = storage.from_bytes(data)
        return self

    def __reduce__(self) -> tuple:
        # Through __init__, so that a new process gets the attributes, and without the caches.
        arguments = self.lang, self.name, self._source, self.settings, self.scorer
        return KernelWsd, arguments, storage.to_bytes(self._model) if self._model else None

    def __setstate__(self, state: bytes) -> None:
        self.from_bytes(state)

    def _tag(self, docs: Sequence[Doc]) -> None:
        model, settings = self.sense_model, self.settings
        tokens = model.analyser.read(docs)
        taken = None if settings.overwrite else writing.tagged_already(docs, tokens)
        found = find_targets(model, tokens, settings.selection, taken)
        results = [(layer.predict(targets), layer.inventory) for layer, targets in found]
        for doc in docs:
            if settings.overwrite:
                writing.clear(doc)
            writing.declare(doc, settings.n_best)
        for predictions, inventory in results:
            writing.write(docs, predictions, inventory, settings.min_score, settings.n_best)
