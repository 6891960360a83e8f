"""What the engine asks of a language."""

from collections.abc import Collection, Sequence
from typing import Protocol

import numpy as np

from .tokens import Readings, Tokens

CONTENT, COMMON_NOUN, PARTICIPLE, PARTICLE, PREPOSITION, NAME, MAYBE_VERB = (
    1 << bit for bit in range(7)
)
"""Roles: what a tag says of its token, whatever the tag set."""


class Language(Protocol):
    """A form is a spelling after `normalise`."""

    @property
    def code(self) -> str: ...

    @property
    def roles(self) -> np.ndarray:
        """The roles of each of its tag codes."""

    @property
    def max_gap(self) -> int:
        """How many tokens may part a verb from its particle."""

    @property
    def cuts_letters(self) -> bool:
        """Whether its blank pipeline makes a token of each character, Latin letters too."""

    @property
    def function_words(self) -> Collection[str]: ...

    def normalise(self, text: str) -> str:
        """One spelling for all those that count as the same word."""

    def term(self, text: str) -> int:
        """The number that stands for a word in arrays and in models."""

    def describe(self, form: str) -> tuple[int, int, int, int, int]:
        """The fields `bases`, `classes` and `marks` of a form's record: see `spellings.RECORD`."""

    def bases(self, form: str) -> list[str]:
        """The words of the language's own word list that a form may inflect."""

    def knows(self, lemma: str) -> bool | None:
        """Whether that list has a word; None without a list."""

    def plural(self, lemma: str) -> str:
        """The plain plural, for users' own terms, which are in no list."""

    def head_word(self, words: Sequence[str]) -> int:
        """Which of a phrase's words is its head."""

    def read_tags(self, tags: np.ndarray, pos: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The tag codes and open classes for a pipeline's fine and coarse tags."""

    def complete(self, tokens: Tokens, has_lemma: np.ndarray) -> None:
        """Fill in the tags and lemmas that the pipeline did not give."""

    def is_foreign(self, tokens: Tokens) -> np.ndarray:
        """Whether each token stands in text of another language."""

    def is_grammatical(self, tokens: Tokens, positions: np.ndarray) -> np.ndarray:
        """Whether grammar alone shows that each token has no sense."""

    def encloses_object(self, tokens: Tokens, split: Readings) -> np.ndarray:
        """Whether grammar alone shows that each verb and later particle belong together."""

    def is_fragment(self, tokens: Tokens, readings: Readings) -> np.ndarray:
        """Whether each reading begins or ends inside a word that was cut into letters."""

    def correct(
        self, tokens: Tokens, readings: Readings, pos: np.ndarray, chances: np.ndarray
    ) -> None:
        """Change the learnt chances of the readings that grammar settles."""

    def kind_of_word(self, tokens: Tokens, position: int) -> str:
        """What a token's tag makes it if not a plain word, such as "a name here"; or ""."""
