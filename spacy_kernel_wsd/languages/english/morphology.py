"""English inflection, undone with WordNet's exception lists and suffix rules."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Strings, require
from ...inventory.pos import ADV, PARTS_OF_SPEECH

_PLURALS = (("s", ""), ("es", ""), ("ies", "y"))
_SUFFIXES = (
    (*_PLURALS, ("men", "man")),
    (*_PLURALS, ("ed", "e"), ("ed", ""), ("ied", "y"), ("ing", "e"), ("ing", "")),
    (("er", ""), ("er", "e"), ("est", ""), ("est", "e")),
    (),
)
_ENDINGS = tuple({suffix for rules in _SUFFIXES for suffix, _ in rules})


@dataclass(frozen=True, eq=False)
class Morphology:
    lemmas: Strings
    counts: np.ndarray
    """Each lemma's frequency in the four parts of speech; -1 where it is no such word."""
    irregular: list[dict[str, str]]

    def __post_init__(self) -> None:
        require(self.counts.shape == (len(self.lemmas), len(_SUFFIXES)), "counts for each lemma")
        require(len(self.irregular) == len(_SUFFIXES), "exceptions for each part of speech")

    @classmethod
    def build(
        cls, counts: Mapping[tuple[str, str], int], exceptions: Mapping[str, dict[str, list[str]]]
    ) -> "Morphology":
        """From each lemma and part of speech's frequency, and the bases of irregular forms."""
        open_classes = PARTS_OF_SPEECH[: ADV + 1]
        lemmas = sorted({lemma for lemma, _ in counts if "_" not in lemma})
        table = [[counts.get((lemma, pos), -1) for pos in open_classes] for lemma in lemmas]
        irregular = [
            {
                form: max(bases, key=lambda base: counts.get((base, pos), -1))
                for form, bases in exceptions[pos].items()
            }
            for pos in open_classes
        ]
        return cls(Strings.of(lemmas), np.array(table, np.int16), irregular)

    def classes(self, lemma: str) -> int:
        """A bit for each part of speech that the lemma can be, and one more for its commonest."""
        row = self._rows.get(lemma)
        return 0 if row is None else self._classes[row]

    def bases(self, form: str) -> list[str]:
        """For each part of speech, the commonest word that `form` inflects, or ""."""
        bases = [table.get(form, "") for table in self.irregular]
        if form.endswith(_ENDINGS) and not form.endswith("ss"):
            return [base or self._regular_base(form, pos) for pos, base in enumerate(bases)]
        return bases

    def _regular_base(self, form: str, pos: int) -> str:
        best, best_count = "", -1
        for suffix, ending in _SUFFIXES[pos]:
            if form.endswith(suffix):
                base = form[: -len(suffix)] + ending
                if len(base) > 1 and base in self._rows:
                    count = self.counts[self._rows[base], pos]
                    if count > best_count:
                        best, best_count = base, count
        return best

    @cached_property
    def _rows(self) -> dict[str, int]:
        return dict(zip(self.lemmas.items, range(len(self.counts)), strict=True))

    @cached_property
    def _classes(self) -> list[int]:
        bits = 1 << np.arange(len(_SUFFIXES))
        return ((self.counts >= 0) @ bits | 16 << self.counts.argmax(axis=1)).tolist()
