"""Every way in which some tokens could be read as words of an inventory."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Ragged, are_below, find, require
from ..inventory.pos import ANY, VERB
from ..inventory.table import Inventory
from .analyser import Analyser
from .features import mix
from .spellings import HYPHEN, term_hash
from .tags import penn_mask
from .tokens import Tokens, pick

_PARTICLES = penn_mask("RP RB IN")
_MAX_GAP = 5
_FORM, _LEMMA, _BASES = 1, 2, 2


class Readings(NamedTuple):
    """Arrays with a row for each possible word; the positions are as in `Contexts`."""

    words: np.ndarray
    first: np.ndarray
    last: np.ndarray
    particle: np.ndarray
    routes: np.ndarray
    """Bits for what matched. One token: its form, its lemma, then its base in each class.
    Several: whether the first, an inner or the last one is inflected, then a hyphen."""

    def take(self, rows: np.ndarray) -> "Readings":
        return Readings(*(column[rows] for column in self))

    @property
    def is_multiword(self) -> np.ndarray:
        return (self.last > self.first) | (self.particle >= 0)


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
                by_length[len(parts)].append([word, *(term_hash(p, analyser.lang) for p in parts)])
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
        first, hashes, routes = _alternatives(tokens, np.arange(start, end))
        nodes = find(self.prefixes, hashes)
        first, nodes, routes = first[nodes >= 0], nodes[nodes >= 0], routes[nodes >= 0]
        single = self._readings(nodes, first, first, routes)
        # A base counts only for its own part of speech.
        pos = self.word_pos[single.words]
        fitting = np.where(pos == ANY, -1, _FORM | _LEMMA | 1 << (_BASES + pos.astype(int)))
        found = [single.take(single.routes & fitting > 0)]

        going = self.continues[nodes]
        first, nodes, inflected = first[going], nodes[going], 1 - (routes[going] & _FORM)
        found += self._joined(tokens, nodes, first, inflected)
        found.append(self._split(tokens, nodes, first, inflected))
        merged = Readings(*map(np.concatenate, zip(*found, strict=True)))
        merged = merged.take(np.lexsort((merged.words, merged.particle, merged.last, merged.first)))
        # Two alternatives may lead to one word.
        return merged.take(changes(*merged[:4]))

    def _joined(
        self, tokens: Tokens, nodes: np.ndarray, first: np.ndarray, routes: np.ndarray
    ) -> Iterator[Readings]:
        last = first
        while len(nodes):
            hyphen = pick(tokens.shapes, tokens.step(last, 1)) == HYPHEN
            last = tokens.step(last, 1 + hyphen)
            going = (last >= 0).nonzero()[0]
            rows, hashes, how = _alternatives(tokens, last[going], numbered=True)
            rows = going[rows]
            children = find(self.prefixes, mix(self.prefixes[nodes[rows]], hashes))
            known = children >= 0
            rows, nodes, inflected = rows[known], children[known], 1 - (how[known] & _FORM)
            first, last, routes = first[rows], last[rows], routes[rows] | hyphen[rows] << 3
            yield self._readings(nodes, first, last, routes | inflected << 2)
            going = self.continues[nodes]
            routes = (routes | inflected << 1)[going]
            nodes, first, last = nodes[going], first[going], last[going]

    def _split(
        self, tokens: Tokens, nodes: np.ndarray, first: np.ndarray, routes: np.ndarray
    ) -> Readings:
        verbs = (tokens.classes[first] == VERB).nonzero()[0]
        ahead = tokens.step(first[verbs, None], np.arange(2, _MAX_GAP + 2))
        rows, columns = (_PARTICLES[tokens.penn[ahead]] & (ahead >= 0)).nonzero()
        particle, rows = ahead[rows, columns], verbs[rows]
        nodes = find(self.prefixes, mix(self.prefixes[nodes[rows]], tokens.forms[particle]))
        rows, particle, nodes = rows[nodes >= 0], particle[nodes >= 0], nodes[nodes >= 0]
        split = self._readings(nodes, first[rows], first[rows], routes[rows], particle)
        return split.take(self.word_pos[split.words] == VERB)

    def _readings(
        self,
        nodes: np.ndarray,
        first: np.ndarray,
        last: np.ndarray,
        routes: np.ndarray,
        particle: np.ndarray | None = None,
    ) -> Readings:
        rows, words = self.words.gather(nodes)
        particles = np.full(len(rows), -1) if particle is None else particle[rows]
        return Readings(words, first[rows], last[rows], particles, routes[rows])


def changes(*columns: np.ndarray) -> np.ndarray:
    """Whether each row differs from the one before."""
    changed = np.zeros(len(columns[0]), bool)
    changed[:1] = True
    for column in columns:
        changed[1:] |= column[1:] != column[:-1]
    return changed


_ROUTE_BITS = 1 << np.arange(5)


def _alternatives(
    tokens: Tokens, positions: np.ndarray, numbered: bool = False
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each token's distinct form, lemma and bases: its position (or row), hash and routes."""
    table = np.empty((len(positions), 5), np.uint64)
    table[:, 0], table[:, 1] = tokens.forms[positions], tokens.lemmas[positions]
    table[:, 2:] = tokens.records["bases"][positions]
    rows, columns = table.nonzero()
    hashes = table[rows, columns]
    routes = (table[rows] == hashes[:, None]) @ _ROUTE_BITS
    distinct = routes & -routes == _ROUTE_BITS[columns]
    rows = rows[distinct]
    return rows if numbered else positions[rows], hashes[distinct], routes[distinct]


def _tokenisations(spelling: str, analyser: Analyser) -> set[tuple[str, ...]]:
    """A spelling as the tokenizer would cut it, without hyphens; and uncut, as it may come."""
    words = tuple(spelling.replace("_", " ").split()) or (spelling,)
    if all(word.isalpha() and word.isascii() for word in words):
        return {words}
    cut = tuple(token.text for token in analyser.tokenizer(" ".join(words)) if token.text != "-")
    return {words, cut or words}
