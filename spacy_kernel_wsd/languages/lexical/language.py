"""A language that is known from lists: simplemma's of forms, and our own of function words."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
from spacy.parts_of_speech import IDS

from ...contexts.language import CONTENT, NAME
from ...contexts.spellings import LOWER, NUMBER, TITLE, UPPER, plain
from ...contexts.tokens import Tokens
from ...inventory.pos import NOUN
from ..generic import UNIVERSAL_CLASSES, Generic

OPEN, NOMINAL, GOVERNED, VERBAL, NO_NOUN, PREDICATE = len(UNIVERSAL_CLASSES) + np.arange(6)
"""The codes of content words that no tagger has seen: with no clue; after a determiner, a
preposition or a subject; in lower case where nouns have capitals; and after an auxiliary."""

_CLOSED = {
    "other": "X",
    "before_verbs": "PRON",
    "prepositions": "ADP",
    "determiners": "DET",
    "auxiliaries": "AUX",
}
_FLAGS = "also_nouns", "articles", "titles", "given_names", "openers"
_ALSO_NOUN, _ARTICLE, _TITLE, GIVEN_NAME, _OPENER = (256 << bit for bit in range(len(_FLAGS)))
_OPENERS = "\" ' « ( [ ¿ ¡ : -- • *".split()
_AFTER = np.full(len(UNIVERSAL_CLASSES), OPEN)
_AFTER[[IDS[each] for each in ("DET", "ADP", "PRON", "AUX")]] = NOMINAL, GOVERNED, VERBAL, PREDICATE
_SIMPLEMMA_CODES = {"hr": "hbs", "sr": "hbs"}
_MOST_CACHED = 200_000


@dataclass(frozen=True, eq=False)
class Lexical(Generic):
    """What the pipeline leaves out is guessed from the lists, the capitals and the word before."""

    words: dict[str, str] = field(default_factory=dict)
    """The function words, by their classes in `_CLOSED`; those that are `also_nouns` after a
    determiner; the `articles`; the `titles` and `given_names` that begin a person's name; and
    rules, as `from>to`, for each class's regular `endings` and for `reflexive` verbs."""

    @classmethod
    def of(cls, code: str, stem: int) -> "Lexical":
        """Where we have no lists, spaCy's stop words stand in."""
        if (file := Path(__file__).parent / "words" / f"{code}.toml").exists():
            return cls(code, stem, tomllib.loads(file.read_text("utf8")))
        return cls(code, stem, {"other": " ".join(sorted(Generic(code).function_words))})

    @cached_property
    def roles(self) -> np.ndarray:  # type: ignore[override]
        return np.append(super().roles, np.full(PREDICATE - OPEN + 1, CONTENT, np.uint8))

    @cached_property
    def function_words(self) -> set[str]:  # type: ignore[override]
        return {form for form, marks in self._marks.items() if marks & 255}

    @property
    def has_lemmas(self) -> bool:
        return bool(self._listed_as)

    @property
    def has_capital_nouns(self) -> bool:
        return self.code in ("de", "lb")

    def normalise(self, text: str) -> str:
        # spaCy's lemma of a verb with a clitic is both words, as in "dar él".
        if " " in text and self.function_words.issuperset(text.split(" ")[1:]):
            text = text.partition(" ")[0]
        return plain(text)

    def describe(self, form: str) -> tuple[int, int, int, int, int]:
        stem = 0 if self._listed_as else super().describe(form)[0]
        return stem, 0, 0, 0, self._marks.get(form, 0)

    def bases(self, form: str) -> list[str]:
        # "estado" is a form of "estar", but its plural shows that it is a word too.
        is_word = any(self.lemma(each) == form for each in self._regular(form, "noun"))
        return [] if is_word or (lemma := self.lemma(form)) == form else [lemma]

    def lemma(self, text: str) -> str:
        """Of a spelling in lower case, or with a capital where that marks a noun."""
        import simplemma

        is_word = self._listed_as and text.strip() and len(text) < 100
        return plain(simplemma.lemmatize(text, self._listed_as)) if is_word else text

    def further_forms(self, lemma: str, pos: str) -> Iterator[str]:
        """A word's regular forms that simplemma, having one lemma a form, gives to another word."""
        import simplemma

        for form in self._regular(lemma, pos.lower() or "noun") if "_" not in lemma else ():
            form = form.title() if self.has_capital_nouns and pos == "NOUN" else form
            if simplemma.is_known(form, self._listed_as) and self.lemma(form) != lemma:
                yield form

    def hidden_verbs(self, noun: str) -> list[str]:
        """Irregular verbs that a noun may be a form of: "cuentan" leads "cuenta" to "contar"."""
        return [self.lemma(form) for form in self._regular(noun, "plural_verb")]

    def without_reflexive(self, lemma: str) -> Iterator[str]:
        """The verb of "sentarse" or "se lever", whose pronoun may stand anywhere in a text."""
        for rule in self.words.get("reflexive", "").split():
            (prefix, suffix), ending = rule.split(">")[0].split("*"), rule.split("*")[-1]
            if lemma.startswith(prefix) and lemma.endswith(suffix):
                yield lemma[len(prefix) : len(lemma) - len(suffix)] + ending

    def complete(self, tokens: Tokens, has_lemma: np.ndarray) -> None:
        if not self._listed_as:
            super().complete(tokens, has_lemma)
        elif not has_lemma.all():
            tokens.lemmas[~has_lemma] = self._lemmas(tokens, (~has_lemma).nonzero()[0])
        if not tokens.codes.all():
            untagged = tokens.codes == 0
            tokens.codes[untagged] = self._guess(tokens)[untagged]
            tokens.classes[untagged & np.isin(tokens.codes, (IDS["NOUN"], IDS["PROPN"]))] = NOUN

    def kind_of_word(self, tokens: Tokens, position: int) -> str:
        if tokens.roles[position] & (CONTENT | NAME):
            return super().kind_of_word(tokens, position)
        return "a number" if tokens.shapes[position] == NUMBER else "a function word"

    def _guess(self, tokens: Tokens) -> np.ndarray:
        marks, shapes, starts = tokens.records["marks"], tokens.shapes, tokens.line_starts[:-1]

        def before(values: np.ndarray) -> np.ndarray:
            shifted = np.roll(values, 1)
            shifted[starts] = 0
            return shifted

        def after(values: np.ndarray) -> np.ndarray:
            shifted = np.roll(values, -1)
            shifted[starts - 1] = 0
            return shifted

        is_auxiliary = np.isin(tokens.lemmas, self._auxiliaries)
        closed = np.where(is_auxiliary & (marks & 255 == 0), IDS["AUX"], marks & 255)
        is_letter = (tokens.records["length"] == 1) & (self.code not in ("zh", "ja", "ko"))
        closed[(shapes >= NUMBER) | is_letter & (closed == 0)] = IDS["X"]
        opens = ~before(marks & _OPENER == 0)
        has_lower = np.logical_or.reduceat(shapes == LOWER, starts)
        is_shouted = ~has_lower & (np.add.reduceat(1 * (shapes == UPPER), starts) > 1)
        is_plain = ~is_shouted.repeat(np.diff(tokens.line_starts))
        capital = ((shapes == TITLE) & ~opens | (shapes == UPPER)) & is_plain
        determined = before(closed == IDS["DET"])
        determined |= capital if self.has_capital_nouns else False
        closed[determined & (marks & _ALSO_NOUN > 0)] = 0
        capital &= closed == 0

        is_given = (marks & GIVEN_NAME > 0) & (shapes != LOWER)
        is_titled = capital & before(is_given | (marks & _TITLE > 0))
        codes = np.where(closed > 0, closed, _AFTER[before(closed)])
        if self.has_capital_nouns:
            codes[(closed == 0) & (shapes == LOWER)] = NO_NOUN
            codes[capital] = IDS["NOUN"]
            is_name = capital & (shapes == UPPER)
        else:
            # "el Gobierno" is a common noun, unless it begins a longer name.
            is_office = before(marks & _ARTICLE > 0) & ~after(capital) & (shapes == TITLE)
            codes[capital] = IDS["NOUN"]
            is_name = capital & ~is_office
        codes[is_name | is_given | is_titled] = IDS["PROPN"]
        return codes

    def _lemmas(self, tokens: Tokens, positions: np.ndarray) -> np.ndarray:
        if len(known := self._cache) > _MOST_CACHED:
            known = vars(self)["_cache"] = {}
        orths = tokens.orths[positions].tolist()
        for orth, doc in dict(zip(orths, tokens.docs[positions].tolist(), strict=True)).items():
            if orth not in known:
                form = plain(text := str(tokens.strings[doc][orth]))
                is_noun = self.has_capital_nouns and text[:1].isupper()
                known[orth] = self.term(self.lemma(form.capitalize() if is_noun else form))
        return np.fromiter(map(known.__getitem__, orths), np.uint64, len(orths))

    def _regular(self, lemma: str, pos: str) -> Iterator[str]:
        for old, new in (rule.split(">") for rule in self.words.get(f"{pos}_endings", "").split()):
            if lemma.endswith(old):
                yield lemma.removesuffix(old) + new

    @cached_property
    def _cache(self) -> dict[int, int]:
        return {}

    @cached_property
    def _listed_as(self) -> str:
        """simplemma's code for the language, or "" if it has no list."""
        # English never needs it, so it is imported late.
        from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

        code = _SIMPLEMMA_CODES.get(self.code, self.code)
        return code if code in SUPPORTED_LANGUAGES else ""

    @cached_property
    def _auxiliaries(self) -> np.ndarray:
        return np.array([*map(self.term, self.words.get("auxiliaries", "").split())], np.uint64)

    @cached_property
    def _marks(self) -> dict[str, int]:
        """For each listed form, its part of speech in the low byte, and the flags above."""
        lists = {name: plain(text).split() for name, text in self.words.items()}
        marks = {
            form: int(IDS[pos]) for name, pos in _CLOSED.items() for form in lists.get(name, ())
        }
        for bit, name in enumerate(_FLAGS):
            for form in (lists | {"openers": _OPENERS}).get(name, ()):
                marks[form] = marks.get(form, 0) | 256 << bit
        return marks
