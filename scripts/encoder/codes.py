"""A table of word pieces' vectors by product quantisation (Jégou et al. 2011).

A multilingual encoder's table is five times the size of its layers. This way it keeps every piece.
"""

import numpy as np
import torch
from sklearn.cluster import KMeans
from torch import nn

_CENTROIDS = 256
_SAMPLE = 16_000


class CodedTable(nn.Module):
    """Each byte of a piece's code picks its values along a few principal axes."""

    codes: torch.Tensor
    starts: torch.Tensor
    centroids: torch.Tensor

    def __init__(self, table: torch.Tensor, dimensions_a_byte: int) -> None:
        super().__init__()
        mean = table.mean(0)
        axes = torch.linalg.eigh((table - mean).T.cov())[1].T
        # Dealt out there and back, so that every byte has about as much variance to explain.
        hands = torch.arange(len(axes)).reshape(dimensions_a_byte, -1)
        hands[1::2] = hands[1::2].flip(1)
        axes = axes[hands.T.flatten()]
        groups = ((table - mean) @ axes.T).split(dimensions_a_byte, 1)
        centroids, codes = zip(*(_cluster(group.numpy()) for group in groups), strict=True)
        self.register_buffer("codes", torch.from_numpy(np.column_stack(codes).astype(np.uint8)))
        self.register_buffer("starts", torch.arange(len(groups)) * len(centroids[0]))
        self.register_buffer("centroids", torch.from_numpy(np.vstack(centroids)))
        self.rotation = nn.Linear(len(axes), len(axes))
        self.rotation.load_state_dict({"weight": axes.T, "bias": mean})

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return self.rotation(self.centroids[self.codes[ids].long() + self.starts].flatten(-2))


def _cluster(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    means = KMeans(min(_CENTROIDS, len(points)), n_init=1, max_iter=20, random_state=0)
    means.fit(points[:: len(points) // _SAMPLE + 1])
    return means.cluster_centers_, means.predict(np.ascontiguousarray(points))
