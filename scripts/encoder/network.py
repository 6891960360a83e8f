"""The encoder, its two projections, and the vectors that are learnt beside them."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import torch
from torch import nn
from torch.nn.functional import dropout, embedding_bag, normalize
from transformers import AutoTokenizer, BertModel

from scripts.encoder.dictionary import Dictionary
from scripts.encoder.pieces import (
    SENTENCE_PIECES,
    Marked,
    Packed,
    word_vectors,
)
from spacy_kernel_wsd.resources.two_sided import DEFINITION_PIECES

WIDTH = 256
CONTEXT, DEFINITION = range(2)
_DROPOUT = 0.1
# Without these instructions, bfloat16 is slower than float32.
_BFLOAT16 = any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16"))


class Network(nn.Module):
    """A sense's score is `scale` times the product of a context's vector and its own."""

    def __init__(self, pretrained: str, layers: int) -> None:
        super().__init__()
        tokenizer = AutoTokenizer.from_pretrained(pretrained)
        self.mask_id, self.tokenizer = tokenizer.mask_token_id, tokenizer.backend_tokenizer
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self.tokenizer.encode_special_tokens = True
        self.bert = BertModel.from_pretrained(
            pretrained,
            num_hidden_layers=layers,
            add_pooling_layer=False,
            # On a processor, the fused attention's backward pass is slow, and so is dropout.
            attn_implementation="eager",
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
            dtype=torch.float32,
        )
        # Words and languages that training never sees then stay in step with those that it does.
        self.bert.embeddings.word_embeddings.requires_grad_(False)
        # The second token type marks capitals, to which an uncased encoder is otherwise blind.
        types = self.bert.embeddings.token_type_embeddings.weight.data
        types[1] = types[0]
        hidden = self.bert.config.hidden_size
        self.sides = nn.ModuleList(nn.Linear(2 * hidden, WIDTH) for _ in range(2))
        # Alike at the start, the sides match contexts with definitions before any training.
        projection = nn.init.orthogonal_(torch.empty(WIDTH, hidden), 1, torch.Generator())
        for side in self.sides:
            side.load_state_dict({"weight": projection.repeat(1, 2), "bias": torch.zeros(WIDTH)})
        self.log_scale = nn.Parameter(torch.tensor(20.0).log())
        self.name = nn.Parameter(torch.zeros(WIDTH))
        """The vector of "a name that is not listed"."""
        self.none = nn.Parameter(torch.full((2,), 0.15))
        """The product that "none of these" has, against learnt senses and bare definitions."""

    def freeze(self, layers: int) -> None:
        """The lowest layers are where languages are aligned, and leaving them be saves time too."""
        for module in [self.bert.embeddings, *self.bert.encoder.layer[:layers]] if layers else []:
            module.requires_grad_(False)

    @property
    def scale(self) -> torch.Tensor:
        return self.log_scale.exp()

    def states(
        self, ids: torch.Tensor, capitals: torch.Tensor, positions: torch.Tensor
    ) -> torch.Tensor:
        """Each piece's state, beside the mean of its window's. Windows do not see each other."""
        window = (positions == 0).long().cumsum(1)
        together = (window[:, :, None] == window[:, None, :]).float()
        mask = (together[:, None] - 1) * 1e4
        if torch.is_autocast_enabled("cpu"):
            mask = mask.bfloat16()
        states = self.bert.embeddings(ids, token_type_ids=capitals, position_ids=positions)
        for layer in self.bert.encoder.layer:
            states = layer(states, mask)
        return torch.cat([states, together @ states / together.sum(2, keepdim=True)], 2)

    def words(self, packed: Packed) -> torch.Tensor:
        """The mean of each word's `states`."""
        with torch.autocast("cpu", enabled=_BFLOAT16):
            states = self.states(*torch.from_numpy(packed.inputs))
        return _bags(states.flatten(0, 1).float(), packed.words, "mean")

    def project(self, words: torch.Tensor, side: int) -> torch.Tensor:
        centred = self.sides[side](words)
        return normalize(dropout(centred, _DROPOUT, self.training))

    @torch.no_grad()
    def centre(self, words: torch.Tensor, side: int) -> None:
        """Pretrained states all point much the same way, which would leave cosines no range."""
        self.sides[side].get_parameter("bias").sub_(self.sides[side](words).mean(0))

    @torch.no_grad()
    def vectors(self, texts: Sequence[Marked], side: int) -> torch.Tensor:
        def encode(packed: Packed) -> np.ndarray:
            return self.project(self.words(packed), side).numpy()

        self.eval()
        limit = DEFINITION_PIECES if side == DEFINITION else SENTENCE_PIECES
        return torch.from_numpy(word_vectors(self.tokenizer, texts, limit, encode))


class Offsets(nn.Module):
    """What examples add to a definition: vectors for the meaning and for those around it."""

    def __init__(self, dictionary: Dictionary) -> None:
        super().__init__()
        self.rows: dict[str, int] = {}
        self._relatives = [
            np.array([self.rows.setdefault(name, len(self.rows)) for name in names])
            for names in map(dictionary.relatives, range(len(dictionary.meanings)))
        ]
        zeros = torch.zeros(len(self.rows), WIDTH)
        self.vectors = nn.Embedding.from_pretrained(zeros, freeze=False, sparse=True)

    def forward(self, meanings: np.ndarray) -> torch.Tensor:
        bags = [self._relatives[meaning] for meaning in meanings]
        needed = np.unique(np.concatenate(bags))
        bags = [needed.searchsorted(bag) for bag in bags]
        return _bags(self.vectors(torch.from_numpy(needed)), bags, "sum")

    def adopt(self, names: Sequence[str], vectors: torch.Tensor) -> None:
        """Take what was learnt with another dictionary, for the meanings that this one has too."""
        shared = [row for row, name in enumerate(names) if name in self.rows]
        self.vectors.weight.data[[self.rows[names[row]] for row in shared]] = vectors[shared]


def _bags(rows: torch.Tensor, bags: Sequence[np.ndarray], mode: str) -> torch.Tensor:
    starts = torch.tensor([0, *accumulate(map(len, bags[:-1]))])
    return embedding_bag(torch.from_numpy(np.concatenate(bags)), rows, starts, mode=mode)
