"""The maker of an encoder resource."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...errors import DataError
from ...resources.encoder import Encoder, import_extra
from ...resources.encoder_windows import Windows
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
        states = np.vstack([encoder.run(windows.read_by(window))[1:-1] for window in sample])
        return replace(encoder, mean=states.mean(axis=0), spread=states.std(axis=0) + 1e-3)
