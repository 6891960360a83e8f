"""A BERT-style encoder, run by ONNX Runtime: a vector for each word piece in its context."""

import os
from dataclasses import dataclass, fields
from functools import cached_property
from importlib import import_module
from types import ModuleType
from typing import Any, ClassVar

import numpy as np

from ..arrays import require
from ..contexts.analyser import Analyser
from ..contexts.features import Vectors
from ..contexts.tokens import Tokens
from ..errors import ModelError
from ..inventory.table import Inventory
from ..parts import Part
from .encoder_windows import WINDOW, Windows

_GLOSS_SYNONYMS = 3
_GLOSS_PIECES = 30
# Standardised vectors are held as int8, which spans eight standard deviations either way.
_STEPS_A_DEVIATION = 16


def import_extra(module: str, extra: str) -> ModuleType:
    # Unless told not to before it loads, ONNX Runtime reports its use to its makers.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    try:
        return import_module(module)
    except ImportError as error:
        raise ModelError(
            f"The encoder needs the `{extra}` extra ({error}). In a clone of spacy-kernel-wsd, "
            f'run: pip install ".[{extra}]"'
        ) from None


@dataclass(frozen=True, eq=False)
class Encoder(Part):
    graph: np.ndarray
    """The bytes of an ONNX model from `ids` [1, pieces] to `states` [1, pieces, width]."""
    vocabulary: np.ndarray
    """The bytes of a tokenizer.json."""
    mean: np.ndarray
    spread: np.ndarray
    """Of each dimension. Raw states all point much the same way, which would blunt a kernel."""

    requires = ("onnxruntime>=1.18", "tokenizers>=0.20,<1")
    fill: ClassVar[int] = WINDOW
    unfused: ClassVar[list[str]] = []

    def __post_init__(self) -> None:
        require(self.graph.dtype == self.vocabulary.dtype == np.uint8, "an encoder as bytes")
        require(self.mean.ndim == 1 and self.mean.shape == self.spread.shape, "one width")

    def __getstate__(self) -> dict[str, Any]:
        # A session cannot be pickled; each process opens its own.
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def vectors(self, tokens: Tokens, first: np.ndarray, last: np.ndarray) -> np.ndarray:
        """The mean over each run of tokens. Only the windows that are needed are encoded, once."""
        if self not in tokens.memo:
            windows = Windows.of(tokens, self.tokenizer, self.fill)
            tokens.memo.setdefault(self, _Encoding(self, windows))
        return tokens.memo[self].means(first, last)

    def gloss_vectors(
        self, inventory: Inventory, synsets: np.ndarray, analyser: Analyser
    ) -> np.ndarray:
        """The mean state of each "synonyms: definition"."""
        vectors = np.zeros((len(synsets), len(self.mean)), np.float32)
        for row, synset in enumerate(synsets):
            gloss = inventory.gloss(synset, _GLOSS_SYNONYMS)
            opening, *pieces, closing = self.tokenizer.encode(gloss).ids
            ids = np.array([opening, *pieces[:_GLOSS_PIECES], closing])
            vectors[row] = self.run(ids).mean(axis=0)
        return vectors

    def states(self, windows: Windows, window: int) -> np.ndarray:
        """Those of all that a window reads, between two marks."""
        opening, closing = self.marks
        return self.run(np.r_[opening, windows.ids[slice(*windows.seen[window])], closing])

    def run(self, ids: np.ndarray) -> np.ndarray:
        """One window's raw states. In a batch, quantisation would scale it by its batch mates."""
        return self.session.run(None, {"ids": ids[None]})[0][0]

    @cached_property
    def tokenizer(self) -> Any:
        tokenizers = import_extra("tokenizers", "contextual")
        tokenizer = tokenizers.Tokenizer.from_buffer(self.vocabulary.tobytes())
        tokenizer.no_truncation()
        tokenizer.no_padding()
        # So that "[SEP]" in a text is only text.
        tokenizer.encode_special_tokens = True
        return tokenizer

    @cached_property
    def marks(self) -> list[int]:
        """The pieces that open and close a text."""
        return self.tokenizer.encode("").ids

    @cached_property
    def session(self) -> Any:
        runtime = import_extra("onnxruntime", "contextual")
        options = runtime.SessionOptions()
        # Callers bring their own threads or processes, and a pool would not survive a fork.
        options.intra_op_num_threads = 1
        graph, providers = self.graph.tobytes(), ["CPUExecutionProvider"]
        return runtime.InferenceSession(graph, options, providers, disabled_optimizers=self.unfused)


class _Encoding:
    """One batch's states. Threads may share it: at worst they encode a window twice."""

    def __init__(self, encoder: Encoder, windows: Windows) -> None:
        self._encoder, self._windows = encoder, windows
        scales = np.full(len(windows.ids), 1 / _STEPS_A_DEVIATION, np.float32)
        self._states = Vectors(np.zeros((len(scales), len(encoder.mean)), np.int8), scales)
        self._done = np.zeros(len(windows), bool)

    def means(self, first: np.ndarray, last: np.ndarray) -> np.ndarray:
        runs, pieces, windows = self._windows.locate(first, last)
        for window in np.unique(windows).tolist():
            if not self._done[window]:
                self._encode(window)
        sizes = np.bincount(runs, minlength=len(first))[:, None]
        slots = np.arange(sizes.max(initial=0))
        rows = np.full((len(first), len(slots)), -1)
        rows[slots < sizes] = pieces
        return self._states.sum(rows, (slots < sizes) / np.maximum(sizes, 1))

    def _encode(self, window: int) -> None:
        encoder, windows = self._encoder, self._windows
        pieces = np.arange(*windows.kept[window : window + 2])
        states = encoder.states(windows, window)[windows.places(pieces, window)]
        steps = (states - encoder.mean) * (_STEPS_A_DEVIATION / encoder.spread)
        self._states.values[pieces] = np.rint(steps).clip(-127, 127)
        self._done[window] = True
