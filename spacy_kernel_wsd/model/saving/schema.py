"""What a saved model may hold, and under which names. Only these and registered kernels are built.

The stored names are the format. A class or a field may be renamed; the name before "=" may not.
"""

from collections.abc import Callable, Mapping
from dataclasses import asdict, is_dataclass
from typing import Any

import catalogue
import numpy as np

from ... import registry
from ...arrays import Ragged, Strings
from ...contexts.analyser import Analyser
from ...contexts.features import FeatureTable, Vectors
from ...contexts.finder import Finder
from ...contexts.lexicon import Lexicon
from ...errors import ConfigError, ModelError
from ...inventory.table import Inventory
from ...kernels.base import Kernel
from ...languages.english.language import English
from ...languages.english.morphology import Morphology
from ...languages.english.tagger import Lookup, Tagger
from ...languages.generic import Generic
from ...languages.lexical.finder import ListFinder
from ...languages.lexical.language import Lexical
from ...parts import Part
from ...resources.domain_model import DomainModel
from ...resources.encoder import Encoder
from ...resources.synonyms import Synonyms
from ...resources.synset_vectors import LinkedDomains, SynsetVectors
from ...resources.two_sided import TwoSided
from ..components.borrowed import BorrowedComponent
from ..components.corrections import Corrections
from ..components.cosines import Cosines
from ..components.experts import DenseWeights, Experts, SparseWeights, SupportVectors
from ..components.linked import Linked
from ..components.matching import Matching
from ..components.overlap import Overlap
from ..components.prior import Prior
from ..components.shared import DefinitionSide, Shared
from ..components.space import SharedSpace
from ..doubt import Doubt
from ..model import Model
from ..rivals import Rivals

_KINDS: dict[str, tuple[type, str]] = {
    "ragged": (Ragged, "starts values"),
    "strings": (Strings, "utf8=data count"),
    "vectors": (Vectors, "values scales"),
    "lookup": (Lookup, "keys values"),
    "feature_table": (FeatureTable, "keys vectors"),
    "morphology": (Morphology, "lemmas counts irregular"),
    "tagger": (Tagger, "usual_tags weights odd_lemmas"),
    "english": (English, "morphology tagger"),
    "generic": (Generic, "code stem"),
    "language": (Analyser, "rules=language common"),
    "lexical": (Lexical, "code stem words"),
    "inventory": (
        Inventory,
        """id version lang lemmas word_pos word_starts keys synsets capitalised added
        frequencies synset_ids definitions synonyms examples supersenses hypernyms related
        links ilis""",
    ),
    "lexicon": (Lexicon, "prefixes words continues word_pos"),
    "finder": (Finder, "lexicon casing kinds templates weights stops corrected"),
    "domain_model": (DomainModel, "terms idf vectors"),
    "list_finder": (ListFinder, "lexicon casing kinds stops uses"),
    "synset_vectors": (SynsetVectors, "vectors"),
    "linked_domains": (LinkedDomains, "synsets inventory language=analyser uses"),
    "cosines": (Cosines, "kernels synsets"),
    "encoder": (Encoder, "graph vocabulary mean spread"),
    "two_sided": (TwoSided, "graph vocabulary mean spread"),
    "synonyms": (Synonyms, "terms synsets"),
    "sparse_weights": (SparseWeights, "kernel word_starts keys slots values scale"),
    "dense_weights": (DenseWeights, "kernel rows vectors"),
    "support_vectors": (
        SupportVectors,
        "kernel word_starts examples coefficient_starts coefficients",
    ),
    "experts": (Experts, "bias weights"),
    "corrections": (Corrections, "words experts kernels resources"),
    "overlap": (Overlap, "domain fading signatures strengths"),
    "doubt": (Doubt, "weights bias crowding rate sharpness scored"),
    "linked": (Linked, "model rows"),
    "borrowed": (BorrowedComponent, "model component"),
    "matching": (Matching, "kernel rows vectors centre wide"),
    "shared_space": (SharedSpace, "shared kernels resources centre"),
    "rivals": (Rivals, "kernels first_contests rivals standings vectors bias own weights offsets"),
    "prior": (Prior, "frequency capitals"),
    "shared": (Shared, "inputs bias hidden rows vectors definitions"),
    "definition_side": (DefinitionSide, "domain projection terms vectors centre radius"),
    "model": (
        Model,
        """language=analyser inventory finder resources kernels components weights base seen doubt
        rivals""",
    ),
}
_FIELDS = {
    kind: {each.partition("=")[0]: each.rpartition("=")[2] for each in names.split()}
    for kind, (_, names) in _KINDS.items()
}
_NAMES = {made: kind for kind, (made, _) in _KINDS.items()}


def encode(part: Part, refer: Callable[[Any, str], dict]) -> dict:
    """A part as JSON values. `refer` stores an array or another part, given a name for it."""

    def node(value: Any, name: str) -> Any:
        if isinstance(value, np.ndarray | Part) and value is not part:
            return refer(value, name)
        if isinstance(value, Kernel):
            return {"kernel": kernel_name(value), "settings": asdict(value)}  # type: ignore
        if isinstance(value, dict):
            return {"items": {key: node(item, key) for key, item in value.items()}}
        if isinstance(value, list | tuple):
            return [node(item, name) for item in value]
        if isinstance(value, str | int | float | None):
            return value
        kind = next(filter(None, map(_NAMES.get, type(value).__mro__)), None)
        if kind is None:
            raise ConfigError(f"A model cannot store {type(value).__name__}. Use its own parts.")
        content = {key: node(getattr(value, field), key) for key, field in _FIELDS[kind].items()}
        return {"type": kind, "fields": content}

    return node(part, "")


def decode(node: Any, fetch: Callable[[dict], Any], **extra: Any) -> Any:
    """The reverse of `encode`. `fetch` gives the array or the part that a node refers to."""
    if isinstance(node, list):
        return [decode(item, fetch) for item in node]
    if not isinstance(node, dict):
        return node
    if "items" in node:
        return {key: decode(item, fetch) for key, item in node["items"].items()}
    if "kernel" in node:
        return _build_kernel(node["kernel"], node["settings"])
    if "type" in node:
        return build(node["type"], decode({"items": node["fields"]}, fetch), **extra)
    return fetch(node)


def build(kind: str, stored: Mapping[str, Any], notice: str = "") -> Any:
    made, arguments = _KINDS[kind][0], {_FIELDS[kind][key]: stored[key] for key in stored}
    return made(**arguments, notice=notice) if issubclass(made, Part) else made(**arguments)


def kernel_name(kernel: Kernel) -> str:
    """The registered name under which a kernel is saved."""
    for name, function in registry.kernels.get_all().items():
        if function is type(kernel) and is_dataclass(kernel):
            return name
    raise ConfigError(
        f"The kernel {type(kernel).__name__} could not be saved. Make it a dataclass, and register "
        'the class itself with @spacy_kernel_wsd.registry.kernels("a.name.v1").'
    )


def _build_kernel(name: str, settings: dict) -> Kernel:
    try:
        return registry.kernels.get(name)(**settings)
    except catalogue.RegistryError:
        raise ModelError(
            f"The model uses the kernel {name!r}, which is not registered. "
            "Install or import the code that defines it."
        ) from None
