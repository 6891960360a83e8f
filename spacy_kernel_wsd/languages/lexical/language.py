"""A language that is known from lists: simplemma's of forms, and our own of function words."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from string import ascii_lowercase

import numpy as np
from spacy.parts_of_speech import IDS

from ...contexts.language import CONTENT, MAYBE_VERB, NAME, PARTICLE
from ...contexts.spellings import NUMBER
from ...contexts.tokens import Readings, Tokens
from ...inventory.pos import ANY, NOUN
from ..generic import Generic
from . import separable
from .folding import folded, respellings
from .guessing import DETACHED, NO_NOUN, OPEN, VERBAL, guess_codes
from .marks import marks_by_form

_SIMPLEMMA_CODES = {"hr": "hbs", "sr": "hbs"}
_MOST_CACHED = 200_000


def lemma_list(code: str) -> str:
    """simplemma's code for a language, or "" if it has no list."""
    # English never needs it, so it is imported late.
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = _SIMPLEMMA_CODES.get(code, code)
    return code if code in SUPPORTED_LANGUAGES else ""


@dataclass(frozen=True, eq=False)
class Lexical(Generic):
    """What the pipeline leaves out is guessed from the lists, the capitals and the word before."""

    words: dict[str, str] = field(default_factory=dict)
    """The lists of `marks`; `infinitives`, for the word that parts a particle from an infinitive;
    and rules, as `from>to`, for each class's regular `endings`, for `reflexive` verbs and for
    `respellings`, where ^ is the word's start. `lemmas` is the code of a language that spaCy
    lacks, where `code` is xx."""

    @classmethod
    def of(cls, code: str, stem: int) -> "Lexical":
        """Where we have no lists, spaCy's stop words stand in."""
        if (file := Path(__file__).parent / "words" / f"{code}.toml").exists():
            return cls(code, stem, tomllib.loads(file.read_text("utf8")))
        stops = folded(" ".join(sorted(Generic(code).function_words)), code)
        return cls(code, stem, {"other": stops, "respellings": respellings(code)})

    @cached_property
    def roles(self) -> np.ndarray:  # type: ignore[override]
        roles = np.append(super().roles, np.full(DETACHED - OPEN + 1, CONTENT, np.uint8))
        if self.listed("particles"):
            roles[[OPEN, VERBAL, NO_NOUN]] |= MAYBE_VERB
            roles[DETACHED] = PARTICLE
        return roles

    @cached_property
    def max_gap(self) -> int:  # type: ignore[override]
        return separable.MAX_GAP if self.listed("particles") else 0

    @cached_property
    def function_words(self) -> set[str]:  # type: ignore[override]
        return {form for form, marks in self._marks.items() if marks & 255}

    @property
    def has_lemmas(self) -> bool:
        return bool(self._listed_as)

    @property
    def has_capital_nouns(self) -> bool:
        return self.code in ("de", "lb")

    def listed(self, name: str) -> list[str]:
        return self._lists.get(name, [])

    def normalise(self, text: str) -> str:
        # spaCy's lemma of a verb with a clitic is both words, as in "dar él".
        if " " in text and self.function_words.issuperset(text.split(" ")[1:]):
            text = text.partition(" ")[0]
        return folded(text, self.code)

    def describe(self, form: str) -> tuple[int, int, int, int, int]:
        stem = 0 if self._listed_as else super().describe(form)[0]
        return stem, 0, 0, 0, self._marks.get(form, 0)

    def bases(self, form: str) -> list[str]:
        # "estado" is a form of "estar", but its plural shows that it is a word too.
        is_word = any(self.lemma(each) == form for each in self.regular(form, "noun"))
        return [] if is_word or (lemma := self.lemma(form)) == form else [lemma]

    def lemma(self, text: str) -> str:
        """Of a spelling in lower case, or with a capital where that marks a noun."""
        import simplemma

        is_word = self._listed_as and text.strip() and len(text) < 100
        return folded(simplemma.lemmatize(text, self._listed_as), self.code) if is_word else text

    def has_form(self, text: str) -> bool:
        import simplemma

        return simplemma.is_known(text, self._listed_as)

    def regular(self, lemma: str, pos: str) -> Iterator[str]:
        for old, new in (rule.split(">") for rule in self.listed(f"{pos}_endings")):
            if lemma.endswith(old):
                yield lemma.removesuffix(old) + new

    def complete(self, tokens: Tokens, has_lemma: np.ndarray) -> None:
        if not self._listed_as:
            super().complete(tokens, has_lemma)
        elif not has_lemma.all():
            tokens.lemmas[~has_lemma] = self._lemmas(tokens, (~has_lemma).nonzero()[0])
        if self._listed_as and len(given := (has_lemma & (tokens.classes != ANY)).nonzero()[0]):
            # Pipelines get common forms wrong, so the list's lemma is a second guess.
            tokens.records["bases"][given] = self._lemmas(tokens, given)[:, None]
        if not tokens.codes.all():
            untagged = tokens.codes == 0
            tokens.codes[untagged] = guess_codes(tokens, self._auxiliaries)[untagged]
            tokens.classes[untagged & np.isin(tokens.codes, (IDS["NOUN"], IDS["PROPN"]))] = NOUN
        if self.max_gap and len(found := separable.particles(tokens)):
            tokens.codes[found] = DETACHED
            tokens.forms[found] = [self._detached[form] for form in tokens.forms[found].tolist()]

    def encloses_object(self, tokens: Tokens, split: Readings) -> np.ndarray:
        return separable.share_a_clause(tokens, split)

    def is_fragment(self, tokens: Tokens, readings: Readings) -> np.ndarray:
        if not self.cuts_letters:
            return super().is_fragment(tokens, readings)
        if "glued" not in tokens.memo:
            is_letter = np.isin(tokens.forms, np.array([*map(self.term, ascii_lowercase)], "u8"))
            inner = is_letter[:-1] & is_letter[1:] & ~tokens.spaces[:-1]
            tokens.memo["glued"] = np.r_[False, inner & (np.diff(tokens.docs) == 0), False]
        return tokens.memo["glued"][readings.first] | tokens.memo["glued"][readings.last + 1]

    def kind_of_word(self, tokens: Tokens, position: int) -> str:
        if tokens.roles[position] & (CONTENT | NAME):
            return super().kind_of_word(tokens, position)
        return "a number" if tokens.shapes[position] == NUMBER else "a function word"

    def _lemmas(self, tokens: Tokens, positions: np.ndarray) -> np.ndarray:
        if len(known := self._cache) > _MOST_CACHED:
            known = vars(self)["_cache"] = {}
        orths = tokens.orths[positions].tolist()
        for orth, doc in dict(zip(orths, tokens.docs[positions].tolist(), strict=True)).items():
            if orth not in known:
                form = folded(text := str(tokens.strings[doc][orth]), self.code)
                is_noun = self.has_capital_nouns and text[:1].isupper()
                known[orth] = self.term(self.lemma(form.capitalize() if is_noun else form))
        return np.fromiter(map(known.__getitem__, orths), np.uint64, len(orths))

    @cached_property
    def _lists(self) -> dict[str, list[str]]:
        return {name: text.split() for name, text in self.words.items()}

    @cached_property
    def _detached(self) -> dict[int, int]:
        return {self.term(x): self.term(separable.detached(x)) for x in self.listed("particles")}

    @cached_property
    def _cache(self) -> dict[int, int]:
        return {}

    @cached_property
    def _listed_as(self) -> str:
        return lemma_list(self.words.get("lemmas", self.code))

    @cached_property
    def _auxiliaries(self) -> np.ndarray:
        return np.array([*map(self.term, self.listed("auxiliaries"))], np.uint64)

    @cached_property
    def _marks(self) -> dict[str, int]:
        return marks_by_form(self.words)
