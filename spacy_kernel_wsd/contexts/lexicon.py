"""Every way in which some tokens could be read as words of an inventory."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Index, Ragged, are_below, home_slot, require, value_of
from ..compiled import compiled, inner, prefetch
from ..inventory.pos import ANY, VERB
from ..inventory.table import Inventory
from .analyser import Analyser, are_plain
from .features import mix
from .language import MAYBE_VERB, PARTICLE
from .spellings import HYPHEN
from .tokens import Readings, Tokens

BY_FORM, BY_LEMMA, BY_BASE = 1, 2, 2
_ROOT = np.uint64(0)


@dataclass(frozen=True, eq=False)
class Lexicon:
    """A trie of spellings, as the sorted hashes of all their prefixes."""

    prefixes: np.ndarray
    words: Ragged
    """The words that each prefix spells in full."""
    continues: np.ndarray
    word_pos: np.ndarray

    def __post_init__(self) -> None:
        require(self.prefixes.shape == self.continues.shape == (len(self.words),), "a whole trie")
        require(self.prefixes.dtype == np.uint64, "64-bit hashes")
        require(are_below(self.words.values, len(self.word_pos)), "known words")

    @classmethod
    def build(
        cls, inventory: Inventory, analyser: Analyser, forms: Iterable[tuple[str, int]] = ()
    ) -> "Lexicon":
        """Index each word under its lemma, and under any further `forms` given for its row."""
        spelled = [*((lemma, word) for word, lemma in enumerate(inventory.lemmas)), *forms]
        by_length = defaultdict(list)
        for spelling, word in spelled:
            for parts in _tokenisations(spelling, analyser):
                by_length[len(parts)].append([word, *map(analyser.language.term, parts)])
        words: dict[int, dict[int, None]] = defaultdict(dict)
        unfinished = set()
        for rows in by_length.values():
            word_rows, hashes, *rest = np.array(rows, np.uint64).T
            for part in rest:
                unfinished.update(hashes.tolist())
                hashes = mix(hashes, part)
            for whole, word in zip(hashes.tolist(), word_rows.tolist(), strict=True):
                words[whole][word] = None
        prefixes = sorted(unfinished.union(words))
        return cls(
            np.array(prefixes, np.uint64),
            Ragged.of([list(words.get(prefix, ())) for prefix in prefixes]),
            np.array([prefix in unfinished for prefix in prefixes], bool),
            inventory.word_pos,
        )

    def match(self, tokens: Tokens, start: int, end: int) -> Readings:
        """The readings that begin between two positions, grouped by the tokens that they cover."""
        words = tokens.forms, tokens.lemmas, tokens.records
        text = *words, tokens.sentences, tokens.shapes, tokens.classes, tokens.roles
        trie = self._nodes.slots, self._nodes.spread, self.words.starts, self.words.values
        room, count, gap = 2 * (end - start) + 8, -1, tokens.language.max_gap
        while count < 0:
            found = np.empty((len(Readings._fields), room := 2 * room), np.int64)
            count = _match(found, start, end, *text, *trie, self.word_pos, gap)
        return Readings(*found[:, :count])

    @cached_property
    def _nodes(self) -> Index:
        """Each prefix's row, doubled, plus whether it continues."""
        return Index(
            self.prefixes, 2 * np.arange(len(self.prefixes), dtype=np.int32) + self.continues
        )


@compiled
def _match(
    found: np.ndarray,
    start: int,
    end: int,
    forms: np.ndarray,
    lemmas: np.ndarray,
    records: np.ndarray,
    sentences: np.ndarray,
    shapes: np.ndarray,
    classes: np.ndarray,
    roles: np.ndarray,
    slots: np.ndarray,
    spread: int,
    word_starts: np.ndarray,
    words: np.ndarray,
    word_pos: np.ndarray,
    max_gap: int,
) -> int:
    """Walk the trie from each token. Gives the number of readings, or -1 for lack of room."""
    count, bases = 0, records["bases"]
    # Steps to try: from a prefix to a token, whether across a gap, and the routes.
    pending = [(_ROOT, start, False, 0)]
    for first in range(start, end):
        if first > start:
            pending.append((_ROOT, first, False, 0))
        if first + 7 < len(forms):
            prefetch(slots, home_slot(slots, spread, forms[first + 6]))
            prefetch(slots, home_slot(slots, spread, lemmas[first + 6]))
            prefetch(slots, home_slot(slots, spread, mix(lemmas[first + 6], forms[first + 7])))
            prefetch(word_starts, value_of(slots, spread, lemmas[first + 4]) >> 1)
            prefetch(words, word_starts[value_of(slots, spread, lemmas[first + 2]) >> 1])
        while pending:
            parent, at, split, routes = pending.pop()
            opens = at == first
            # The words that the token may stand for.
            symbols = forms[at], lemmas[at], bases[at, 0], bases[at, 1], bases[at, 2]
            for column in range(1 if split else len(symbols)):
                symbol, how = symbols[column], 0
                for other in range(len(symbols)):
                    how |= (symbols[other] == symbol) << other
                if symbol == 0 or how & ((1 << column) - 1):
                    continue
                prefix = symbol if opens else mix(parent, symbol)
                node = value_of(slots, spread, prefix)
                if node < 0:
                    continue
                inflected = 1 - (how & BY_FORM)
                for entry in range(word_starts[node >> 1], word_starts[(node >> 1) + 1]):
                    pos = word_pos[words[entry]]
                    # A base counts only for its own part of speech, and only verbs split.
                    fitting = pos == ANY or how & (BY_FORM | BY_LEMMA | 1 << (BY_BASE + pos)) > 0
                    if (opens and not fitting) or (split and pos != VERB and pos != ANY):
                        continue
                    if count == found.shape[1]:
                        return -1
                    last, particle = (first, at) if split else (at, -1)
                    route = how if opens else routes | inflected << 2
                    count += _insert(
                        found, count, (np.int64(words[entry]), first, last, particle, route)
                    )
                if split or not node & 1:
                    continue
                onward = inflected if opens else routes | inflected << 1
                hyphen = at + 1 < len(shapes) and shapes[at + 1] == HYPHEN
                adjacent = at + 1 + hyphen
                may_split = opens and (classes[first] == VERB or roles[first] & MAYBE_VERB > 0)
                reach = max(at + 2 + max_gap * may_split, adjacent + 1)
                for ahead in range(adjacent, min(reach, len(shapes))):
                    if sentences[ahead] != sentences[first]:
                        break
                    if ahead == adjacent:
                        pending.append((prefix, ahead, False, onward | hyphen << 3))
                    elif roles[ahead] & PARTICLE:
                        pending.append((prefix, ahead, True, onward))
    return count


@inner
def _insert(found: np.ndarray, count: int, reading: tuple) -> bool:
    """Add a reading in order of its tokens, unless another spelling has led to the same word."""
    word, first, last, particle, _ = reading
    at = count
    while at and found[1, at - 1] == first:
        other = found[2, at - 1], found[3, at - 1], found[0, at - 1]
        if other == (last, particle, word):
            return False
        if other < (last, particle, word):
            break
        at -= 1
    for field in range(len(found)):
        for row in range(count, at, -1):
            found[field, row] = found[field, row - 1]
        found[field, at] = reading[field]
    return True


def _tokenisations(spelling: str, analyser: Analyser) -> set[tuple[str, ...]]:
    """A spelling as the tokenizer would cut it, without hyphens; and uncut, as it may come."""
    words = tuple(spelling.replace("_", " ").split()) or (spelling,)
    if are_plain(words) and not analyser.language.cuts_letters:
        return {words}
    cut = tuple(token.text for token in analyser.tokenizer(" ".join(words)) if token.text != "-")
    return {words, cut or words}
