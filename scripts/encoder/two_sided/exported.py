"""A trained encoder as it is shipped, read without PyTorch. Its folder holds:

encoder.onnx    From `ids`, `capitals` and `positions` [rows, pieces], as `pack` lays them out, to
                `contexts` and `definitions` [rows, pieces, 256]. A word's vector is the mean over
                its pieces, scaled to length 1.
tokenizer.json
senses.npz      `ids` of synsets, and their `vectors` in units of `step`: the definition's vector
                plus what examples added. Also `scale`, `name` and `none`, as in `Network`.
"""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from scripts.encoder.two_sided.pieces import (
    DEFINITION_PIECES,
    SENTENCE_PIECES,
    Marked,
    Packed,
    word_vectors,
)
from spacy_kernel_wsd.resources.encoder import import_extra

INPUTS, OUTPUTS = ["ids", "capitals", "positions"], ["contexts", "definitions"]


class Exported:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        runtime = import_extra("onnxruntime", "contextual")
        options = runtime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = runtime.InferenceSession(folder / "encoder.onnx", options)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.encode_special_tokens = True

    @cached_property
    def senses(self) -> dict[str, np.ndarray]:
        with np.load(self._folder / "senses.npz") as arrays:
            return {**arrays, "vectors": arrays["vectors"] * arrays["step"]}

    def contexts(self, texts: Sequence[Marked]) -> np.ndarray:
        return self._vectors(texts, "contexts", SENTENCE_PIECES)

    def definitions(self, texts: Sequence[Marked]) -> np.ndarray:
        return self._vectors(texts, "definitions", DEFINITION_PIECES)

    def _vectors(self, texts: Sequence[Marked], output: str, limit: int) -> np.ndarray:
        def encode(packed: Packed) -> np.ndarray:
            # A row at a time: quantisation scales all that it is given by the largest value.
            feeds = (
                dict(zip(INPUTS, row[:, None], strict=True)) for row in packed.inputs.swapaxes(0, 1)
            )
            pieces = np.concatenate([self._session.run([output], feed)[0][0] for feed in feeds])
            words = np.stack([pieces[places].sum(0) for places in packed.words])
            return words / np.linalg.norm(words, axis=1, keepdims=True)

        return word_vectors(self._tokenizer, texts, limit, encode)
