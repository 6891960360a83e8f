"""The makers of encoder resources."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ...errors import ConfigError, DataError
from ...model.saving import storage
from ...resources.encoder import Encoder, import_extra
from ...resources.encoder_windows import Windows
from ...resources.two_sided import TwoSided
from .domains import Corpus

_SAMPLE_WINDOWS = 200


@dataclass(frozen=True)
class PretrainedEncoder:
    """Any BERT-style encoder, quantised, and standardised on a sample of the training text."""

    name: str
    """A Hugging Face id or a folder."""
    layers: Sequence[int] = (-4, -1)
    """Those whose states make a piece's vector: 0 is the embeddings, and -1 the last."""

    def export(self) -> Encoder:
        exporter = import_extra(f"{__package__}.encoder_export", "encoders")
        return exporter.export(self.name, self.layers)

    def __call__(self, corpus: Corpus) -> Encoder:
        encoder = self.export()
        windows = Windows.of(corpus.tokens, encoder.tokenizer)
        if not len(windows):
            raise DataError("The texts hold no words. Give examples with some context.")
        sample = range(0, len(windows), -(-len(windows) // _SAMPLE_WINDOWS))
        states = np.vstack([encoder.states(windows, window)[1:-1] for window in sample])
        return replace(encoder, mean=states.mean(axis=0), spread=states.std(axis=0) + 1e-3)


@dataclass(frozen=True)
class ExportedEncoder:
    """A two-sided encoder, from the folder that `export-encoder` wrote."""

    path: str

    def __call__(self, corpus: Corpus) -> TwoSided:
        encoder = storage.load(Path(self.path))
        if not isinstance(encoder, TwoSided):
            raise ConfigError(f"{self.path} holds no two-sided encoder. Give an export's folder.")
        return encoder
