"""Quantise a trained two-sided encoder, and store the vector of every meaning."""

import argparse
import tempfile
import warnings
from pathlib import Path

import numpy as np
import srsly
import torch
import transformers
from onnxruntime.quantization import quant_pre_process, quantize_dynamic

from scripts.encoder.two_sided.dictionary import Dictionary
from scripts.encoder.two_sided.exported import INPUTS, OUTPUTS, Exported
from scripts.encoder.two_sided.figures import exams
from scripts.encoder.two_sided.material import read_material
from scripts.encoder.two_sided.network import Network, Offsets
from scripts.encoder.two_sided.syllabus import PRIOR_WEIGHT
from spacy_kernel_wsd.outputs import whole

# A third of a coordinate's deviation, so that one compresses to about four bits.
_STEP = np.float32(0.02)


class _Graph(torch.nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, *inputs: torch.Tensor) -> tuple[torch.Tensor, ...]:
        # The projections are linear, so they can come before the mean over a word's pieces.
        states = self.network.states(*inputs)
        return tuple(side(states) for side in self.network.sides)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a model.pt, or a checkpoint")
    parser.add_argument("assets", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--modern", type=Path, help="the folder of added senses and sentences")
    args = parser.parse_args()
    transformers.logging.set_verbosity_error()

    material = read_material(args.assets, args.modern)
    with whole(args.output) as draft:
        exported = export(args.model, material.dictionary, draft)
        figures = {}
        for name, exam in exams(material).items():
            contexts = exported.contexts(exam.texts) * exported.senses["scale"]
            vectors = exported.senses["vectors"]
            figures[name] = exam.accuracy(contexts, vectors, material.counts, PRIOR_WEIGHT)
        srsly.write_json(draft / "figures.json", figures)
    print(figures)


def export(model: Path, dictionary: Dictionary, folder: Path) -> Exported:
    saved = torch.load(model, weights_only=True)
    network = Network(saved["plan"]["pretrained"], saved["plan"]["layers"])
    network.load_state_dict(saved["network"])
    offsets = Offsets(dictionary)
    offsets.adopt(saved["names"], saved["offsets"]["vectors.weight"])

    folder.mkdir()
    _write_graph(network, folder / "encoder.onnx")
    network.tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    exported = Exported(folder)
    vectors = exported.definitions([meaning.text() for meaning in dictionary.meanings])
    vectors += offsets(np.arange(len(vectors))).detach().numpy()
    np.savez_compressed(
        folder / "senses.npz",
        ids=[meaning.id for meaning in dictionary.meanings],
        vectors=np.rint(vectors / _STEP).clip(-127, 127).astype(np.int8),
        step=_STEP,
        **{name: getattr(network, name).detach().numpy() for name in ("scale", "name", "none")},
    )
    return exported


def _write_graph(network: Network, path: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        exact, tidy = Path(folder, "exact.onnx"), Path(folder, "tidy.onnx")
        torch.onnx.export(
            _Graph(network).eval(),
            tuple(torch.zeros(len(INPUTS), 1, 8, dtype=torch.long)),
            exact,
            input_names=INPUTS,
            output_names=OUTPUTS,
            dynamic_axes={name: {0: "rows", 1: "pieces"} for name in INPUTS + OUTPUTS},
            opset_version=17,
            dynamo=False,
        )
        quant_pre_process(exact, tidy, skip_symbolic_shape=True)
        # With full 8-bit weights, sums of products saturate on processors that lack VNNI.
        quantize_dynamic(tidy, path, per_channel=True, reduce_range=True)


if __name__ == "__main__":
    main()
