"""Build the models of the `multilingual/` distribution, from an encoder's export.

`xx_contextual` holds the encoder and its synsets' vectors. Each language's model is what
`kernel-wsd train --senses --base xx_contextual` makes, less the parts that others have.
"""

import argparse
from pathlib import Path

import numpy as np

from scripts.languages.build import built, check_size, share_parts
from scripts.ship import compress
from spacy_kernel_wsd.contexts.analyser import Analyser
from spacy_kernel_wsd.contexts.features import Vectors
from spacy_kernel_wsd.inventory.table import Inventory
from spacy_kernel_wsd.kernels.contextual import Contextual
from spacy_kernel_wsd.languages.choice import bare_language
from spacy_kernel_wsd.model.catalogue import CONTEXTUAL, MULTILINGUAL
from spacy_kernel_wsd.model.components.matching import Matching
from spacy_kernel_wsd.model.model import Model
from spacy_kernel_wsd.model.opening import wordnet
from spacy_kernel_wsd.model.saving import storage
from spacy_kernel_wsd.outputs import whole
from spacy_kernel_wsd.resources.synset_vectors import SynsetVectors
from spacy_kernel_wsd.training.finder import plain_finder

_OFFSETS, _LEVELS = 0.55, 12
_SYNSETS = 117_659


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exported", type=Path)
    parser.add_argument("assets", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--megabytes", type=float, required=True, help="the limit for them all")
    args = parser.parse_args()
    base = base_model(args.exported)
    with whole(args.output, args.output.glob("*/*.npz")) as draft:
        storage.save(base, draft / MULTILINGUAL)
        for lang, name in CONTEXTUAL.items():
            storage.save(built(args.assets, lang, base), draft / name, borrow=[lang])
            if any((draft / name).glob("inventory.*")):
                raise SystemExit(f"The installed {lang} is out of date. Build and install it.")
            share_parts([draft / MULTILINGUAL, draft / name])
        for file in draft.glob("*/*.npz"):
            compress(file)
        size = check_size(draft, args.megabytes)
    print(f"Wrote {args.output}: {size:.1f} MB")


def base_model(exported: Path) -> Model:
    encoder, english = storage.load(exported), wordnet()
    with np.load(exported / "senses.npz") as saved:
        rows = dict(zip(saved["keys"], saved["rows"], strict=True))
        vectors = saved["definitions"] + np.float32(_OFFSETS) * saved["offsets"]
    by_ili, ilis = np.zeros((_SYNSETS, vectors.shape[1]), "f"), english.ilis[english.synsets]
    for key, ili in zip(english, ilis.tolist(), strict=True):
        if 0 < ili <= _SYNSETS and key in rows:
            by_ili[ili - 1] = vectors[rows[key]]
    synsets = SynsetVectors(Vectors.of(by_ili, _LEVELS), notice=english.notice)
    analyser, inventory = Analyser(bare_language("xx")), Inventory.build([], [], "xx")
    return Model(
        *(analyser, inventory, plain_finder(inventory, analyser)),
        resources={"encoder": encoder},
        kernels={"contextual": Contextual()},
        components={"matching": Matching("contextual", np.zeros(0, np.int32), synsets)},
        weights={"matching": 1.0},
    )


if __name__ == "__main__":
    main()
