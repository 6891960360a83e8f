"""Quantise a trained encoder, and store the vector of every meaning.

The output is a saved `TwoSided` resource, and beside it `senses.npz`: for each meaning, its
`definitions` vector and the `offsets` that examples added; and the `rows` of those for the `keys`.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
import transformers
from torch import nn

from scripts.datasets.entries import read_entries
from scripts.encoder.codes import CodedTable
from scripts.encoder.dictionary import Dictionary
from scripts.encoder.material import read_material
from scripts.encoder.network import DEFINITION, WIDTH, Network, Offsets
from scripts.encoder.pieces import SENTENCE_PIECES, Marked, pack, windows
from spacy_kernel_wsd.model.saving import storage
from spacy_kernel_wsd.outputs import whole
from spacy_kernel_wsd.resources.two_sided import INPUTS, OUTPUTS, TwoSided
from spacy_kernel_wsd.training.resources.encoder_export import quantised_graph

_SAMPLE = 100
_SMOOTHING = 0.7
_LEAST_RANGE = 0.3


class _Graph(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, *inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:
        # The projections are linear, so they can come before the mean over a word's pieces.
        states = self.network.states(*inputs)
        return tuple(side(states) for side in self.network.sides)


class _Scaled(nn.Module):
    def __init__(self, factors: torch.Tensor) -> None:
        super().__init__()
        self.factors = nn.Parameter(factors)

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        return states * self.factors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a model.pt, or a checkpoint")
    parser.add_argument("assets", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--modern", type=Path, help="the folder of added senses and sentences")
    parser.add_argument("--notice", type=Path, required=True)
    parser.add_argument("--entries", type=Path, help="written entries, as samples of languages")
    parser.add_argument("--coded", type=int, metavar="N", help="a byte for N of a piece's values")
    args = parser.parse_args()
    transformers.logging.set_verbosity_error()

    material = read_material(args.assets, args.modern)
    network, offsets = load(args.model, material.dictionary)
    texts = [[each.text for each in material.training["semcor"]]]
    if args.entries:
        texts.append([use.text for each in read_entries(args.entries) for use in each.uses])
    sample = [text for each in texts for text in each[:: len(each) // _SAMPLE + 1]]
    with whole(args.output) as draft:
        draft.mkdir()
        np.savez(draft / "senses.npz", **sense_vectors(network, offsets, material.dictionary))
        if args.coded:
            table = network.bert.embeddings.word_embeddings.weight.detach()
            network.bert.embeddings.word_embeddings = CodedTable(table, args.coded)
        storage.save(quantise(network, sample, args.notice.read_text(encoding="utf8")), draft)


def load(model: Path, dictionary: Dictionary) -> tuple[Network, Offsets]:
    saved = torch.load(model, weights_only=True)
    network, offsets = (
        Network(saved["plan"]["pretrained"], saved["plan"]["layers"]),
        Offsets(dictionary),
    )
    network.load_state_dict(saved["network"])
    offsets.adopt(saved["names"], saved["offsets"]["vectors.weight"])
    return network.eval(), offsets


@torch.no_grad()
def sense_vectors(network: Network, offsets: Offsets, dictionary: Dictionary) -> dict:
    texts = [meaning.text() for meaning in dictionary.meanings]
    return {
        "keys": list(dictionary.senses),
        "rows": [sense.meaning for sense in dictionary.senses.values()],
        "definitions": network.vectors(texts, DEFINITION).half().numpy(),
        "offsets": offsets(np.arange(len(texts))).half().numpy(),
    }


@torch.no_grad()
def quantise(network: Network, sample: Sequence[str], notice: str = "") -> TwoSided:
    """The network is changed, though not what it computes."""
    marked = (Marked(text, [((0, 1),)]) for text in sample)
    batch = [each for text in marked for each in windows(network.tokenizer, text, SENTENCE_PIECES)]
    inputs = torch.from_numpy(pack(batch, SENTENCE_PIECES).inputs)
    _smooth(network, inputs)
    spread = np.full(WIDTH, _Graph(network)(*inputs)[0].std().item(), np.float32)
    graph = quantised_graph(_Graph(network), list(inputs[:, :1]), INPUTS, OUTPUTS)
    vocabulary = np.frombuffer(network.tokenizer.to_str().encode(), np.uint8)
    return TwoSided(graph, vocabulary, np.zeros_like(spread), spread, notice=notice)


def _smooth(network: Network, inputs: torch.Tensor) -> None:
    """A few channels are far larger than the rest, and would take all of 8 bits' range. So part of
    their size moves into the weights, as in SmoothQuant (Xiao et al. 2023)."""
    ranges: dict[nn.Module, torch.Tensor] = {}

    def record(linear: nn.Module, arguments: tuple[torch.Tensor]) -> None:
        ranges[linear] = arguments[0].abs().amax((0, 1)).clamp(min=_LEAST_RANGE)

    blocks = [x for layer in network.bert.encoder.layer for x in (layer.intermediate, layer.output)]
    hooks = [block.dense.register_forward_pre_hook(record) for block in blocks]
    network.states(*inputs)
    for block, hook in zip(blocks, hooks, strict=True):
        hook.remove()
        weights = block.dense.weight
        factors = ranges[block.dense] ** _SMOOTHING / weights.abs().amax(0) ** (1 - _SMOOTHING)
        weights *= factors
        block.dense = nn.Sequential(_Scaled(1 / factors), block.dense)


if __name__ == "__main__":
    main()
