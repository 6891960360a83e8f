"""Gap-weighted subsequence kernels over a short window (Giuliano et al. 2009, section 3.2).

For increasing tuples of positions i and j, both of length n,

    K_n(s, t) = Σ_i Σ_j λ^(gaps(i) + gaps(j)) · Π_m a(s[i_m], t[j_m])

and each kernel is the sum of K_1 to K_length. This is the paper's K_n divided by λ^(2n), so that
λ weighs gaps only and λ = 0 counts contiguous n-grams.
"""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from ..arrays import find
from ..compiled import compiled
from ..contexts.features import Sparse, mix
from ..contexts.targets import Contexts
from ..contexts.tokens import LAYERS
from ..resources.domain_model import DomainModel
from ..resources.synonyms import Synonyms
from .base import FeatureKernel, GramKernel, Kernel, Resources, check_setting, resource

_MAX_DENSE_FEATURES = 200_000


@dataclass(frozen=True)
class _Sequence(Kernel):
    length: int = 2
    """n, the longest subsequence."""
    decay: float = 0.5
    """λ, the weight of a gap."""
    window: int = 3

    def __post_init__(self) -> None:
        check_setting(1 <= self.length <= 5, "length is from 1 to 5", self.length)
        check_setting(0 <= self.decay <= 1, "decay is from 0 to 1", self.decay)
        check_setting(1 <= self.window <= 7, "window is from 1 to 7", self.window)


@dataclass(frozen=True)
class Subsequences(_Sequence, FeatureKernel):
    """Hard matching: K_Coll over lemmas, K_PoS over tags."""

    layer: str = "lemmas"
    sides: bool = False
    """Whether a symbol on the left of the target differs from the same on its right."""

    def __post_init__(self) -> None:
        super().__post_init__()
        check_setting(self.layer in LAYERS, f"layer is one of {LAYERS}", self.layer)

    @property
    def needs(self) -> str:
        return "tags" if self.layer == "tags" else ""

    def features(self, contexts: Contexts, resources: Resources) -> Sparse:
        symbols = contexts.sequence(self.layer, self.window)
        present = contexts.window(self.window) >= 0
        if self.sides:
            symbols = mix(symbols, np.sign(np.arange(-self.window, self.window + 1)).view("u8"))
        keys, values = [], []
        for tuples, weights in self._tuples:
            hashes = symbols[:, tuples[0]]
            for positions in tuples[1:]:
                hashes = mix(hashes, symbols[:, positions])
            keys.append(hashes)
            values.append(weights * (present[:, tuples[0]] & present[:, tuples[-1]]))
        return Sparse.of(np.hstack(keys), np.hstack(values))

    @cached_property
    def _tuples(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each length, the tuples of positions that count (as columns) and their weights."""
        width, by_length = 2 * self.window + 1, []
        for length in range(1, min(self.length, width) + 1):
            tuples = np.array(list(combinations(range(width), length))).T
            weights = np.float32(self.decay) ** (tuples[-1] - tuples[0] + 1 - length).astype("f")
            by_length.append((tuples[:, weights > 0], weights[weights > 0]))
        return by_length


@dataclass(frozen=True)
class _SoftSequence(_Sequence, GramKernel):
    @abstractmethod
    def similarity(self, terms: np.ndarray, resources: Resources) -> np.ndarray:
        """a(x, y) for all pairs of some distinct terms."""

    def encode(self, contexts: Contexts, resources: Resources) -> np.ndarray:
        return contexts.sequence("lemmas", self.window)

    def gram(self, left: np.ndarray, right: np.ndarray, resources: Resources) -> np.ndarray:
        both = np.vstack([left, right])
        terms, symbols = np.unique(both, return_inverse=True)
        symbols = symbols.reshape(both.shape)
        similarity = self.similarity(terms, resources).astype(np.float32)
        similarity[terms == 0] = similarity[:, terms == 0] = 0
        split = len(left)
        return _gram(symbols[:split], symbols[split:], similarity, self.length, float(self.decay))


@dataclass(frozen=True)
class SynonymSubsequences(_SoftSequence):
    """Soft matching by synonymy: a(x, y) is the number of synsets that hold both lemmas."""

    synonyms: str = "synonyms"

    def similarity(self, terms: np.ndarray, resources: Resources) -> np.ndarray:
        return resource(resources, self.synonyms, Synonyms).shared(terms)


@dataclass(frozen=True)
class ProximitySubsequences(_SoftSequence, FeatureKernel):
    """Soft matching by domain proximity: a(x, y) is the cosine of the lemmas' domain vectors.

    An unknown lemma gets a unit vector of signs drawn from its hash. It matches itself fully and
    others only by chance, and the feature map stays finite. So does a stop word: all of those
    have much the same domain vector.
    """

    domain: str = "domain"

    def similarity(self, terms: np.ndarray, resources: Resources) -> np.ndarray:
        vectors = self._vectors(terms, resources)
        return vectors @ vectors.T

    def features(self, contexts: Contexts, resources: Resources) -> np.ndarray:
        vectors = self._vectors(self.encode(contexts, resources), resources)
        count, width, size = vectors.shape
        check_setting(
            size**self.length <= _MAX_DENSE_FEATURES,
            f"Proximity matching needs domains ** length to be at most {_MAX_DENSE_FEATURES}",
            size**self.length,
        )
        gaps = np.subtract.outer(np.arange(width), np.arange(width)) - 1
        fading = np.where(gaps >= 0, self.decay ** np.abs(gaps), 0).astype(np.float32)
        # `ending` sums the tensor products of the subsequences that end at each position.
        ending, blocks = vectors, [vectors.sum(axis=1)]
        for length in range(2, self.length + 1):
            before = fading @ ending
            blocks.append((before.transpose(0, 2, 1) @ vectors).reshape(count, size**length))
            if length < self.length:
                ending = (before[..., None] * vectors[:, :, None]).reshape(count, width, -1)
        return np.hstack(blocks)

    def _vectors(self, terms: np.ndarray, resources: Resources) -> np.ndarray:
        model = resource(resources, self.domain, DomainModel)
        rows, size = find(model.terms, terms), model.vectors.width
        vectors = model.vectors[rows]
        unknown = (~vectors.any(axis=-1) | (model.weights[rows] == 0)) & (terms > 0)
        # After one round of mixing, the top bits of two terms would still be correlated.
        domains = np.arange(size, dtype=np.uint64)
        signs = mix(mix(terms[unknown][:, None], domains), domains) >> np.uint64(63)
        vectors[unknown] = (2.0 * signs - 1) / np.sqrt(size)
        return vectors


@compiled
def _gram(
    left: np.ndarray, right: np.ndarray, similarity: np.ndarray, length: int, decay: float
) -> np.ndarray:
    """The recursion, in O(length · |s| · |t|) for each pair."""
    width = left.shape[1]
    gram = np.empty((len(left), len(right)))
    # faded[i, j] sums the shorter matches that end before i and j, weighed by the gaps since.
    faded = np.empty((width + 1, width + 1))
    ending = np.empty((width, width))
    for edge in range(width + 1):
        faded[edge, 0] = faded[0, edge] = 0
    for s in range(len(left)):
        for t in range(len(right)):
            total = 0.0
            for n in range(length):
                for i in range(width):
                    for j in range(width):
                        match = similarity[left[s, i], right[t, j]]
                        ending[i, j] = match * faded[i, j] if n else match
                        total += ending[i, j]
                for i in range(width if n + 1 < length else 0):
                    along = 0.0
                    for j in range(width):
                        along = ending[i, j] + decay * along
                        faded[i + 1, j + 1] = along + decay * faded[i, j + 1]
            gram[s, t] = total
    return gram
