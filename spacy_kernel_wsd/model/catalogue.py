"""Where the built-in models are installed."""

from importlib.util import find_spec
from pathlib import Path

from ..errors import ModelError

BUILT_IN = ("en", "en_contextual")
SHIPPED = Path(__file__).parent.parent / "shipped"


def built_in_folder(name: str) -> Path:
    if name == "en":
        return SHIPPED / "en"
    package = find_spec("spacy_kernel_wsd_contextual")
    if not (package and package.origin and find_spec("onnxruntime") and find_spec("tokenizers")):
        raise ModelError(
            "The model en_contextual is not installed. In a clone of spacy-kernel-wsd, run: "
            'pip install ".[contextual]" ./contextual'
        )
    return Path(package.origin).parent / "model"
