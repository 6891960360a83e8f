"""A Hugging Face model as a quantised ONNX graph. This alone needs PyTorch to use an encoder."""

import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from onnxruntime.quantization import quant_pre_process, quantize_dynamic
from transformers import AutoModel, AutoTokenizer

from ...errors import ConfigError
from ...kernels.base import check_setting
from ...resources.encoder import Encoder
from ...resources.encoder_windows import WINDOW


class _Layers(torch.nn.Module):
    def __init__(self, model: torch.nn.Module, layers: Sequence[int]) -> None:
        super().__init__()
        self.model, self.layers = model, layers

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        states = self.model(input_ids=ids, output_hidden_states=True).hidden_states
        return torch.cat([states[layer] for layer in self.layers], dim=-1)


def export(name: str, layers: Sequence[int]) -> Encoder:
    """An encoder that gives some layers' states side by side, not yet standardised."""
    try:
        tokenizer = AutoTokenizer.from_pretrained(name).backend_tokenizer
        model = AutoModel.from_pretrained(name, attn_implementation="eager", dtype=torch.float32)
    except (OSError, ValueError, AttributeError) as error:
        raise ConfigError(
            f"Cannot load the encoder {name!r}. Give a Hugging Face id, or a folder written by "
            f"save_pretrained. transformers says: {error}"
        ) from None
    marked = tokenizer.num_special_tokens_to_add(False) == 2
    check_setting(marked and not model.config.is_encoder_decoder, "An encoder is like BERT", name)
    depth = model.config.num_hidden_layers
    known = bool(layers) and all(-depth - 1 <= layer <= depth for layer in layers)
    check_setting(known, f"layers lists some of this encoder's, from 0 to {depth}", layers)

    example = torch.full((1, WINDOW + 2), tokenizer.get_vocab_size() - 1)
    graph = quantised_graph(_Layers(model, layers), [example], ["ids"], ["states"])
    vocabulary = np.frombuffer(tokenizer.to_str().encode(), np.uint8)
    mean = np.zeros(len(layers) * model.config.hidden_size, np.float32)
    return Encoder(graph, vocabulary, mean, np.ones_like(mean))


def quantised_graph(
    module: torch.nn.Module, example: Sequence[torch.Tensor], inputs: list[str], outputs: list[str]
) -> np.ndarray:
    """The bytes of an ONNX model whose inputs and outputs have one row, of any length."""
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        exact, tidy, quantised = (Path(folder, f"{step}.onnx") for step in range(3))
        torch.onnx.export(
            module.eval(),
            tuple(example),
            exact,
            input_names=inputs,
            output_names=outputs,
            dynamic_axes={name: {1: "pieces"} for name in inputs + outputs},
            opset_version=17,
            dynamo=False,
        )
        quant_pre_process(exact, tidy, skip_symbolic_shape=True)
        # With full 8-bit weights, sums of products saturate on processors that lack VNNI.
        quantize_dynamic(tidy, quantised, per_channel=True, reduce_range=True)
        return np.fromfile(quantised, np.uint8)
