"""The spaCy component."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import spacy
import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span, Token
from spacy.training import Example

from ..errors import ModelError
from ..inventory.layered import LayeredInventory
from ..inventory.pos import PARTS_OF_SPEECH, parse_pos
from ..kernels.base import check_setting
from ..model.catalogue import AUTO, is_ready, model_for, only_a_base
from ..model.layering import Selection, find_targets, known
from ..model.model import Model
from ..model.opening import OPENING, open_model, read_model
from ..model.saving import storage
from ..model.view import View
from ..outputs import whole
from . import attributes, writing
from .explanation import Explanation, explain
from .notes import write_notes

_TOKENS_A_BATCH = 20_000


@dataclass(frozen=True)
class Settings:
    min_score: float
    selection: Selection
    overwrite: bool
    n_best: int
    view: View = View()

    @classmethod
    def parse(
        cls,
        min_score: float,
        pos: list[str] | str | None,
        lemmas: list[str] | str | None,
        overwrite: bool,
        n_best: int,
        inventory: str,
        abstain: bool,
        grain: str,
    ) -> "Settings":
        check_setting(0 <= min_score <= 1, "min_score is a probability, from 0 to 1", min_score)
        check_setting(n_best >= 0, "n_best is 0 or more", n_best)
        check_setting(
            inventory in ("wordnet", "modern"), 'inventory is "wordnet" or "modern"', inventory
        )
        check_setting(grain in ("fine", "coarse"), 'grain is "fine" or "coarse"', grain)
        names, words = _as_tuple(pos), _as_tuple(lemmas)
        codes = tuple(PARTS_OF_SPEECH.index(parse_pos(name)) for name in names or ())
        return cls(
            min_score,
            Selection(None if names is None else codes, words),
            overwrite,
            n_best,
            View(inventory == "modern", abstain, grain == "coarse"),
        )


def _as_tuple(value: list[str] | str | None) -> tuple[str, ...] | None:
    return (value,) if isinstance(value, str) else None if value is None else tuple(value)


class KernelWsd(Pipe):
    """Sets `token._.sense` and the attributes that go with it."""

    def __init__(
        self, lang: str, name: str, source: str | None, settings: Settings, scorer: Callable | None
    ) -> None:
        self.lang, self.name, self.settings, self.scorer = lang, name, settings, scorer
        # `spacy.load` gives the saved model only after this, so `source` is opened on first use.
        is_folder = source not in (None, AUTO) and not is_ready(source or "")
        self._source = str(Path(source or "").expanduser().absolute()) if is_folder else source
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
            with OPENING:
                self.sense_model = self._model or open_model(model_for(self._source, self.lang))
        assert self._model is not None
        return self._model

    @sense_model.setter
    def sense_model(self, model: Model) -> None:
        if not model.has_senses:
            raise only_a_base()
        if model.analyser.lang != self.lang:
            raise ModelError(
                f"The model is for the language {model.analyser.lang!r}, but the pipeline is for "
                f"{self.lang!r}. Use a pipeline of the model's language, or train a model with: "
                f"kernel-wsd train --lang {self.lang}"
            )
        self._model = model

    @property
    def inventory(self) -> LayeredInventory:
        layers = [layer.inventory for layer in self.sense_model.layers]
        return LayeredInventory(layers, self.settings.view.modern)

    def __call__(self, doc: Doc) -> Doc:
        self._tag([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        batch, size = [], 0
        for doc in stream:
            batch.append(doc)
            size += len(doc)
            if len(batch) >= batch_size or size >= _TOKENS_A_BATCH:
                yield from self._tag_or_handle(batch)
                batch, size = [], 0
        yield from self._tag_or_handle(batch) if batch else ()

    def explain(self, token: Token | Span) -> Explanation:
        """Why a sense won, or why there is none. A span stands for its first token."""
        token = token[0] if isinstance(token, Span) else token
        check_setting(isinstance(token, Token), "explain takes a token, such as doc[2]", token)
        return explain(
            self.sense_model,
            token,
            self.settings.selection,
            self.settings.view,
            self.settings.min_score,
        )

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        groups = self.inventory if self.settings.view.coarse else None
        return super().score(examples, groups=groups, **kwargs)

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
        notice: str | None = None,
        variants: str | None = None,
        calibration: str | None = None,
        distilled: str | None = None,
        doubt: dict[str, Any] | None = None,
        folds: int | None = None,
        rounds: int | None = None,
        discounts: dict[str, float] | None = None,
        keep_names: bool | None = None,
        rare_weight: float | None = None,
        rivals: list[str] | None = None,
    ) -> None:
        """Fit a model to the examples. One that has a model and is given no settings keeps it."""
        settings: dict[str, Any] = {
            "kernels": kernels,
            "learners": learners,
            "resources": resources,
        }
        settings |= {
            "folds": folds,
            "rounds": rounds,
            "discounts": discounts,
            "keep_names": keep_names,
            "doubt": doubt,
            "rare_weight": rare_weight,
            "rivals": rivals,
        }
        files = [inventory, illustrations, senses, unlabeled, base, notice]
        files += [variants, calibration, distilled]
        if (self._source or self._model) and not any([*settings.values(), *files]):
            return
        from ..training.recipes import recipe_from
        from ..training.sources import Sources, fit

        nlp = nlp or spacy.blank(self.lang)
        recipe = recipe_from(settings, nlp, self.name)
        docs = [example.reference for example in get_examples()]
        self.sense_model = fit(docs, nlp, recipe, Sources(*files))[0]

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        if self._source or self._model:
            _require(storage.save(self.sense_model, Path(path)), Path(path))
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

    def _tag_or_handle(self, docs: list[Doc]) -> list[Doc]:
        """As in `Pipe.pipe`, a Doc that fails goes to the error handler, and the others go on."""
        try:
            self._tag(docs)
            return docs
        except Exception as error:
            if len(docs) == 1:
                self.get_error_handler()(self.name, self, docs, error)  # type: ignore
                return []
        return [each for doc in docs for each in self._tag_or_handle([doc])]

    def _tag(self, docs: Sequence[Doc]) -> None:
        model, settings = self.sense_model, self.settings
        tokens = model.analyser.read(docs)
        tagged = writing.tagged_already(docs, tokens)
        found = list(
            find_targets(
                model, tokens, settings.selection, tagged & (not settings.overwrite), settings.view
            )
        )
        results = [
            (layer.predict(targets, settings.view), layer.inventory) for layer, targets in found
        ]
        if settings.overwrite and tagged.any():
            writing.clear(docs, tokens, (tagged & known(tokens, found)).nonzero()[0])
        for doc in docs:
            writing.declare(doc, model)
        for predictions, inventory in results:
            writing.write(docs, predictions, inventory, settings.min_score, settings.n_best)
            if settings.n_best:
                write_notes(docs, predictions, inventory, settings.min_score, settings.view.coarse)


def _require(packages: list[str], folder: Path) -> None:
    """Tell `spacy package` what a saved pipeline needs. spaCy has written its meta.json by now."""
    file = folder.parent / "meta.json"
    meta: Any = (
        srsly.read_json(file)
        if packages and (folder.parent / "config.cfg").exists() and file.exists()
        else {}
    )
    if folder.name in meta.get("components", ()):
        meta["requirements"] = list(dict.fromkeys([*meta.get("requirements", ()), *packages]))
        with whole(file) as draft:
            srsly.write_json(draft, meta)
