"""Every way in which some tokens could be read as words of an inventory."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..arrays import Ragged, are_below, require
from ..compiled import compiled, inner
from ..inventory.pos import ANY, VERB
from ..inventory.table import Inventory
from .analyser import Analyser
from .features import mix
from .language import PARTICLE
from .spellings import HYPHEN
from .tokens import Readings, Tokens

MAX_GAP = 5
BY_FORM, BY_LEMMA, BY_BASE = 1, 2, 2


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
        text = tokens.alternatives, tokens.sentences, tokens.shapes, tokens.classes, tokens.roles
        trie = self.prefixes, self.continues, self.words.starts, self.words.values, self.word_pos
        room, count = 2 * (end - start) + 8, -1
        while count < 0:
            found = np.empty((len(Readings._fields), room := 2 * room), np.int64)
            count = _match(found, start, end, *text, *trie)
        return Readings(*found[:, :count])


@compiled
def _match(
    found: np.ndarray,
    start: int,
    end: int,
    alternatives: np.ndarray,
    sentences: np.ndarray,
    shapes: np.ndarray,
    classes: np.ndarray,
    roles: np.ndarray,
    prefixes: np.ndarray,
    continues: np.ndarray,
    word_starts: np.ndarray,
    words: np.ndarray,
    word_pos: np.ndarray,
) -> int:
    """Walk the trie from each token. Gives the number of readings, or -1 for lack of room."""
    count = 0
    # Steps to try: from a node (-1 is the root) to a token, whether across a gap, and the routes.
    pending = [(-1, start, False, 0)]
    for first in range(start, end):
        if first > start:
            pending.append((-1, first, False, 0))
        while pending:
            parent, at, split, routes = pending.pop()
            for column in range(1 if split else alternatives.shape[1]):
                symbol, how = alternatives[at, column], 0
                for other in range(alternatives.shape[1]):
                    how |= (alternatives[at, other] == symbol) << other
                if symbol == 0 or how & ((1 << column) - 1):
                    continue
                node = _node(prefixes, symbol if parent < 0 else mix(prefixes[parent], symbol))
                if node < 0:
                    continue
                inflected = 1 - (how & BY_FORM)
                for entry in range(word_starts[node], word_starts[node + 1]):
                    pos = word_pos[words[entry]]
                    # A base counts only for its own part of speech, and only verbs split.
                    fitting = pos == ANY or how & (BY_FORM | BY_LEMMA | 1 << (BY_BASE + pos)) > 0
                    if (parent < 0 and not fitting) or (split and pos != VERB and pos != ANY):
                        continue
                    if count == found.shape[1]:
                        return -1
                    last, particle = (first, at) if split else (at, -1)
                    route = how if parent < 0 else routes | inflected << 2
                    count += _insert(
                        found, count, (np.int64(words[entry]), first, last, particle, route)
                    )
                if split or not continues[node]:
                    continue
                onward = inflected if parent < 0 else routes | inflected << 1
                hyphen = at + 1 < len(shapes) and shapes[at + 1] == HYPHEN
                adjacent = at + 1 + hyphen
                may_split = parent < 0 and classes[first] == VERB
                for ahead in range(at + 1, min(at + 2 + MAX_GAP, len(shapes))):
                    if sentences[ahead] != sentences[first]:
                        break
                    if ahead == adjacent:
                        pending.append((node, ahead, False, onward | hyphen << 3))
                    elif may_split and ahead > adjacent and roles[ahead] & PARTICLE:
                        pending.append((node, ahead, True, onward))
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


@inner
def _node(prefixes: np.ndarray, key: np.uint64) -> int:
    """Hashes are spread evenly, so a key's size says about where it lies, and how far off."""
    size, at = len(prefixes), 0
    for _ in range(3 if size else 0):
        gap = np.int64(key >> np.uint64(32)) - np.int64(prefixes[at] >> np.uint64(32))
        at = min(max(at + int(size * gap >> 32), 0), size - 1)
    while at > 0 and prefixes[at] > key:
        at -= 1
    while at < size and prefixes[at] < key:
        at += 1
    return at if at < size and prefixes[at] == key else -1


def _tokenisations(spelling: str, analyser: Analyser) -> set[tuple[str, ...]]:
    """A spelling as the tokenizer would cut it, without hyphens; and uncut, as it may come."""
    words = tuple(spelling.replace("_", " ").split()) or (spelling,)
    if all(word.isalpha() and word.isascii() for word in words):
        return {words}
    cut = tuple(token.text for token in analyser.tokenizer(" ".join(words)) if token.text != "-")
    return {words, cut or words}
