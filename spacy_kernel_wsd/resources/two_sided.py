"""An encoder that puts a word in its sentence and a definition into one space."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from .encoder import Encoder
from .encoder_windows import Windows, capital_pieces

DEFINITION_PIECES = 48
ROW_PIECES = 64
"""Short texts share a row of about this many pieces, which is quicker than a call for each."""
INPUTS, OUTPUTS = ["ids", "capitals", "positions"], ["contexts", "definitions"]


@dataclass(frozen=True, eq=False)
class TwoSided(Encoder):
    """Its graph maps `INPUTS` [1, pieces] to `OUTPUTS` [1, pieces, width]. Position 0 opens a text,
    and the texts of a row do not see each other."""

    fill = ROW_PIECES
    # ONNX Runtime's fused step is several times slower than the two that it replaces.
    unfused: ClassVar[list[str]] = ["SkipLayerNormFusion"]

    def states(self, windows: Windows, window: int) -> np.ndarray:
        read = slice(*windows.seen[window])
        openers = np.union1d(0, windows.opens_sentence[read].nonzero()[0])
        return self._run("contexts", windows.ids[read], windows.capitals[read], openers)

    def definitions(self, entries: Sequence[tuple[str, str]]) -> np.ndarray:
        """A unit vector for each pair of a word and its definition."""
        vectors = np.vstack([self._read_row(row) for row in self._rows(entries)])
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)

    def _rows(self, entries: Sequence[tuple[str, str]]) -> Iterator[list[np.ndarray]]:
        """Of each text: its pieces' ids, whether they have a capital, and are of the word."""
        row: list[np.ndarray] = []
        for word, definition in entries:
            text = f"{word}: {definition}"
            pieces = self.tokenizer.encode(text, add_special_tokens=False)
            opens, closes = np.array(pieces.offsets).T
            columns = pieces.ids, capital_pieces(text, opens, closes), opens < len(word)
            table = np.array(columns, np.int64)[:, : DEFINITION_PIECES - 2]
            if row and sum(each.shape[1] for each in (*row, table)) > ROW_PIECES:
                yield row
                row = []
            row.append(table)
        yield row

    def _read_row(self, row: list[np.ndarray]) -> np.ndarray:
        ids, capitals, of_word = np.hstack(row)
        openers = np.cumsum([0, *(each.shape[1] for each in row[:-1])])
        states = self._run("definitions", ids, capitals, openers)[1:-1]
        return np.add.reduceat(states * of_word[:, None].astype(np.float32), openers)

    def _run(
        self, output: str, ids: np.ndarray, capitals: np.ndarray, openers: np.ndarray
    ) -> np.ndarray:
        """The states of the pieces, and of the row's first and last marks."""
        sizes = np.diff(openers, append=len(ids)) + 2
        ends = sizes.cumsum()
        inputs = np.zeros((len(INPUTS), 1, ends[-1]), np.int64)
        is_piece = np.ones(ends[-1], bool)
        is_piece[ends - sizes] = is_piece[ends - 1] = False
        inputs[0, 0, ends - sizes], inputs[0, 0, ends - 1] = self.marks
        inputs[:2, 0, is_piece] = ids, capitals
        inputs[2, 0] = np.arange(ends[-1]) - (ends - sizes).repeat(sizes)
        is_piece[[0, -1]] = True
        return self.session.run([output], dict(zip(INPUTS, inputs, strict=True)))[0][0, is_piece]
