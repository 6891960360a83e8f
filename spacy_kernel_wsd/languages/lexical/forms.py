"""The spellings of a listed word that lemmas would not lead back to it."""

from collections.abc import Iterator
from itertools import islice, product

from ...inventory.pos import PARTS_OF_SPEECH
from ...inventory.table import Inventory
from .language import Lexical
from .separable import detached

_MOST_VARIANTS = 8
_SHORTEST_VERB = 3


def further_spellings(inventory: Inventory, language: Lexical) -> Iterator[tuple[str, int]]:
    """Each with its word's row."""
    for row, lemma in enumerate(inventory.lemmas):
        pos = PARTS_OF_SPEECH[inventory.word_pos[row]]
        if "_" not in lemma:
            forms = [*misread(lemma, pos, language)]
        else:
            forms = [*_inflected_phrases(lemma, language)] if pos == "NOUN" else []
        forms += respelt(lemma, pos, language, inventory)
        if pos == "VERB":
            forms += separated(lemma, language)
            verbs = _without_reflexive(lemma, language)
            forms += [verb for verb in verbs if verb and not inventory.words(verb, pos)]
        yield from ((form, row) for form in forms)
        # Irregular verbs that a noun may be a form of: "cuentan" leads "cuenta" to "contar".
        for form in language.regular(lemma, "plural_verb") if pos == "NOUN" else ():
            yield from ((lemma, word) for word in inventory.words(language.lemma(form), "VERB"))


def separated(verb: str, language: Lexical) -> Iterator[str]:
    """A separable verb with its particle after it, and with any "te" between the two."""
    for particle in language.listed("particles"):
        stem = verb.removeprefix(particle)
        if stem != verb and len(stem) >= _SHORTEST_VERB and stem.endswith("n") and stem.isalpha():
            for form in stem, *language.regular(stem, "verb"):
                yield f"{form} {detached(particle)}"
            yield from (f"{particle} {word} {stem}" for word in language.listed("infinitives"))


def respelt(lemma: str, pos: str, language: Lexical, inventory: Inventory) -> list[str]:
    """As people type it without its special letters, unless that makes it another word."""
    typed = f"^{lemma}"
    for old, new in (rule.split(">") for rule in language.listed("respellings")):
        typed = typed.replace(old, new)
    if (typed := typed[1:]) == lemma:
        return []
    forms = [typed, *language.regular(typed, pos.lower() or "noun")]
    return [] if any(inventory.words(form, pos) for form in forms) else forms


def misread(lemma: str, pos: str, language: Lexical) -> Iterator[str]:
    """A word's regular forms that simplemma, having one lemma a form, gives to another word."""
    for form in language.regular(lemma, pos.lower() or "noun"):
        form = form.title() if language.has_capital_nouns and pos == "NOUN" else form
        if language.has_form(form) and language.lemma(form) != lemma:
            yield form


def _inflected_phrases(lemma: str, language: Lexical) -> Iterator[str]:
    """The words before any preposition agree, and so each may be misread or in another gender."""
    head, *rest = lemma.split("_")
    choices, agrees = [[head, *misread(head, "NOUN", language)]], True
    for word in rest:
        agrees &= word not in language.function_words
        others = [language.lemma(word), *misread(word, "NOUN", language)] if agrees else []
        choices.append([*dict.fromkeys([word, *others])])
    return map("_".join, islice(product(*choices), 1, _MOST_VARIANTS))


def _without_reflexive(lemma: str, language: Lexical) -> Iterator[str]:
    """The verb of "sentarse" or "se lever", whose pronoun may stand anywhere in a text."""
    for rule in language.listed("reflexive"):
        (prefix, suffix), ending = rule.split(">")[0].split("*"), rule.split("*")[-1]
        verb, found, rest = f"{lemma.removeprefix(prefix)}_".partition(f"{suffix}_")
        if lemma.startswith(prefix) and found:
            yield f"{verb}{ending}_{rest}"[:-1]
