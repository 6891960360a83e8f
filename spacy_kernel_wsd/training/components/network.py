"""The shared component's parameters, and one step of training them."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse, special
from thinc.api import Adam

from ...contexts.features import FeatureTable, Sparse, Vectors
from ...errors import ConfigError
from ...kernels.base import FeatureKernel
from ...model.batch import softmax
from ...model.components.shared import Shared
from ..examples import Examples
from ..matrices import chunks_of, compact, stack
from .embeddings import Embeddings

_DAMPING = 1.0
_DECAY = 0.05


@dataclass(frozen=True, kw_only=True)
class Settings:
    rank: int = 128
    rate: float = 0.003
    """Adam's rate, for the dense matrices."""
    embedding_rate: float = 0.4
    """AdaGrad's rate for the vectors of sparse features."""
    sense_rate: float = 1.0
    """The same for the vectors of synsets and their relatives."""
    dropout: float = 0.3
    contrast: float = 0.7
    """The weight of a second loss, which sets the right sense against those of other words."""
    levels: int = 15
    """Stored vectors are rounded to integers from -`levels` to `levels`."""


class Inputs:
    """The examples' features: the dense ones standardised and side by side, the sparse likewise."""

    def __init__(self, examples: Examples, scales: dict[str, float], min_count: int) -> None:
        self.keys: dict[str, np.ndarray] = {}
        self.moments: dict[str, tuple[np.ndarray, np.ndarray]] = {}
        self.scales = scales
        self.dense: list[np.ndarray] = [np.empty((len(examples), 0), np.float16)]
        blocks = [sparse.csr_array((len(examples), 0), dtype=np.float32)]
        chunks = chunks_of(np.arange(len(examples)))
        for name, scale in scales.items():
            if not isinstance(examples.kernels[name], FeatureKernel):
                raise ConfigError(f"The shared component needs a feature map, which {name} lacks.")
            features = stack([examples.batch(chunk).features(name) for chunk in chunks])
            if isinstance(features, Sparse):
                self.keys[name], matrix = compact(features, min_count)
                blocks.append(matrix * np.float32(scale))
            else:
                mean = features.mean(axis=0)
                features -= mean
                spread = np.sqrt(np.einsum("ij,ij->j", features, features) / len(features))
                # Halfway to equal variances, since the faintest dimensions are mostly noise.
                gain = scale / np.sqrt((spread + 1e-6) * spread.sum() + 1e-12)
                self.moments[name] = mean, gain
                features *= gain
                self.dense.append(features)
        self.sparse = sparse.hstack(blocks, format="csr")


class Network:
    """Contexts and senses mapped into one space; see `model.components.shared.Shared`."""

    def __init__(
        self, settings: Settings, inputs: Inputs, glosses: np.ndarray, parts: sparse.csr_array
    ) -> None:
        self.settings, self.inputs, self.glosses, self.parts = settings, inputs, glosses, parts
        self.random = np.random.default_rng(0)
        rank, width = settings.rank, sum(block.shape[1] for block in inputs.dense)

        def matrix(rows: int, scale: float) -> np.ndarray:
            return self.random.normal(0, scale, (rows, rank)).astype(np.float32)

        # Without dense features, only the bias keeps every gradient from starting and staying at 0.
        self.projection, self.bias = matrix(width, 0.05), matrix(1, 0 if width else 0.1)
        self.hidden, self.gloss_projection = matrix(rank, 0.02), matrix(glosses.shape[1], 0.1)
        self.adam = Adam(settings.rate, beta2=0.99, L2=_DECAY, grad_clip=0.0, use_averages=False)
        self.features = Embeddings(inputs.sparse.shape[1], rank, _DAMPING)
        self.part_vectors = Embeddings(parts.shape[1], rank, _DAMPING)

    def learn(
        self,
        batch: np.ndarray,
        targets: np.ndarray,
        synsets: np.ndarray,
        truth: np.ndarray,
        prior: np.ndarray,
        pace: float,
    ) -> None:
        """One step on some examples, given their pairs of a target and a synset."""
        settings = self.settings
        dense = np.hstack([block[batch] for block in self.inputs.dense], dtype=np.float32)
        dense *= self._mask(dense.shape, settings.dropout)
        features = self.inputs.sparse[batch]
        features.data *= self._mask(features.data.shape, settings.dropout)
        state = dense @ self.projection + features @ self.features.values + self.bias
        active = np.maximum(state, 0)
        contexts = state + active @ self.hidden

        distinct, columns = np.unique(synsets, return_inverse=True)
        glosses, parts = self.glosses[distinct], self.parts[distinct]
        parts.data *= self._mask(parts.data.shape, settings.dropout)
        senses = glosses @ self.gloss_projection + parts @ self.part_vectors.values

        scores = np.einsum("ij,ij->i", contexts[targets], senses[columns]) + prior
        errors = softmax(scores, targets) - softmax(np.where(truth, scores, -1e4), targets)
        errors = errors.astype(scores.dtype)
        blame = sparse.csr_array((errors, (targets, columns)), shape=(len(batch), len(distinct)))
        context_gradient, sense_gradient = blame @ senses, blame.T @ contexts
        if settings.contrast:
            right = columns[truth][targets[truth].searchsorted(np.arange(len(batch)))]
            rivals, own = np.unique(right, return_inverse=True)
            rivalry = special.softmax(contexts @ senses[rivals].T, axis=1)
            rivalry[np.arange(len(batch)), own] -= 1
            rivalry *= settings.contrast
            context_gradient += rivalry @ senses[rivals]
            sense_gradient[rivals] += rivalry.T @ contexts

        # Not Thinc's layers: they also find the gradient of the inputs, and are much slower.
        state_gradient = context_gradient + (context_gradient @ self.hidden.T) * (state > 0)
        gradients = {
            "projection": dense.T @ state_gradient,
            "bias": state_gradient.sum(axis=0),
            "hidden": active.T @ context_gradient,
            "gloss_projection": glosses.T @ sense_gradient,
        }
        for name, gradient in gradients.items():
            self.adam((0, name), getattr(self, name), gradient, lr_scale=pace)
        self.features.update(features, state_gradient, settings.embedding_rate * pace)
        self.part_vectors.update(parts, sense_gradient, settings.sense_rate * pace)

    def finish(self, sense_rows: np.ndarray, synsets: np.ndarray) -> Shared:
        """Fold the standardisation into the weights, and each synset's parts into one vector."""
        weights: dict[str, FeatureTable | np.ndarray] = {}
        bias, projection, vectors = self.bias[0], self.projection, self.features.values
        for name, (mean, gain) in self.inputs.moments.items():
            block, projection = np.split(projection, [len(mean)])
            weights[name] = folded = (block * gain[:, None]).astype(np.float32)
            bias = bias - mean @ folded
        for name, keys in self.inputs.keys.items():
            block, vectors = np.split(vectors, [len(keys)])
            scaled = Vectors.of(block * self.inputs.scales[name], self.settings.levels)
            weights[name] = FeatureTable(keys, scaled)
        senses = self.glosses[synsets] @ self.gloss_projection
        senses += self.parts[synsets] @ self.part_vectors.values
        stored = Vectors.of(senses, self.settings.levels)
        return Shared(weights, bias.astype(np.float32), self.hidden, sense_rows, stored)

    def _mask(self, shape: tuple[int, ...], dropout: float) -> np.ndarray:
        return (self.random.random(shape, np.float32) >= dropout) * np.float32(1 / (1 - dropout))
