"""The finder of a whole dictionary, which has no marked text to learn from."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from ...contexts.analyser import Analyser
from ...contexts.finder import COMMON, NAME, Finder
from ...inventory.pos import ANY, NOUN
from ...inventory.table import Inventory
from ...languages.lexical.finder import ListFinder
from ...languages.lexical.forms import further_spellings
from ...languages.lexical.language import Lexical
from ..finder import plain_finder
from ..wordnets.links import Wordnet, powers_of_two

_RARE = 0.01


def dictionary_finder(
    inventory: Inventory,
    analyser: Analyser,
    spelled: Iterable[tuple[str, str, str]],
    wordnet: Wordnet | None,
) -> Finder:
    """`spelled` has further spellings, each with its lemma and part of speech."""
    language, stops = analyser.language, analyser.language.function_words
    forms = [(form, row) for form, *word in spelled for row in inventory.words(*word)[:1]]
    finder = plain_finder(inventory, analyser, [*forms, *_inflections(inventory, analyser)])
    flags = [[word in stops for word in lemma.split("_")] for lemma in inventory.lemmas]
    is_stop, casing = np.array([*map(all, flags)]), finder.casing
    if not isinstance(language, Lexical):
        return replace(finder, stops=is_stop)
    is_fragment = np.array([each[0] or each[-1] for each in flags])
    is_stop |= is_fragment & (inventory.word_pos == NOUN) & (casing != NAME)
    if wordnet:
        kinds, uses = wordnet.first_names, np.bincount(inventory.sense_words, wordnet.uses)
        is_stop |= _paraphrases(inventory, flags, uses)
    else:
        kinds, uses = np.zeros(len(casing), bool), inventory.polysemy**2
        casing = np.full_like(casing, COMMON) if language.has_capital_nouns else casing
    return ListFinder(finder.lexicon, casing, kinds, stops=is_stop, uses=powers_of_two(uses))


def _paraphrases(inventory: Inventory, flags: list[list[bool]], uses: np.ndarray) -> np.ndarray:
    """The phrases that are far rarer than their one content word, such as "en un banco" for
    "aground". In a text, those words most likely have their plain meanings."""
    totals: Counter[str] = Counter()
    for lemma, count in zip(inventory.lemmas, uses.tolist(), strict=True):
        totals[lemma] += count
    is_rare = np.zeros(len(uses), bool)
    for row, (lemma, stops) in enumerate(zip(inventory.lemmas, flags, strict=True)):
        if len(stops) > 1 and stops.count(False) == 1:
            is_rare[row] = uses[row] < _RARE * totals[lemma.split("_")[stops.index(False)]]
    return is_rare & (inventory.capitalised_share < 1)


def _inflections(inventory: Inventory, analyser: Analyser) -> Iterator[tuple[str, int]]:
    """The forms that the language would not lead back to their words."""
    language = analyser.language
    if isinstance(language, Lexical) and language.has_lemmas:
        return further_spellings(inventory, language)
    words = enumerate(zip(inventory.lemmas, inventory.word_pos.tolist(), strict=True))
    nouns = ((row, lemma) for row, (lemma, pos) in words if pos in (NOUN, ANY))
    return ((language.plural(lemma), row) for row, lemma in nouns if not language.knows(lemma))
