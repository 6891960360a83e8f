"""Group each word's senses as a learner's dictionary would, and write a line for each group."""

import argparse
import gzip
from pathlib import Path
from typing import Any

import numpy as np

from scripts.datasets.princeton import split_semcor
from scripts.groups.clustering import cluster, distances
from scripts.groups.likeness import INSTANCE, features, read_pointers, sense_pairs
from scripts.groups.oxford import read_oxford
from spacy_kernel_wsd.corpora.semcor import read_semcor
from spacy_kernel_wsd.model.model import Model
from spacy_kernel_wsd.model.opening import open_model
from spacy_kernel_wsd.outputs import whole


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a contextual model, for its senses and their vectors")
    parser.add_argument("assets", type=Path)
    parser.add_argument("homonyms", type=Path, help="on each line, senses that join no others")
    parser.add_argument("output", type=Path, help="a .txt.gz file")
    args = parser.parse_args()

    model, corpora = open_model(args.model), args.assets / "nltk_data/corpora"
    inventory = model.inventory
    semcor = split_semcor(read_semcor(corpora / "semcor.zip", inventory))[0]
    oxford = read_oxford(args.assets / "masc/masc-noad.zip", inventory, semcor)
    pointers, pairs = read_pointers(corpora / "wordnet.zip", inventory), sense_pairs(inventory)
    # Two bearers of a name are as alike as can be, and a sense was added because it is another.
    lone = np.isin(inventory.synsets, list(pointers[INSTANCE])) | inventory.added
    families = np.where(lone, np.arange(len(lone)) + 1, 0)
    for number, line in enumerate(args.homonyms.read_text("utf8").splitlines(), 1):
        families[[inventory.rows_by_key[key] for key in line.split()]] = -number
    likeness = features(inventory, pairs, synset_vectors(model), pointers)
    groups = list(cluster(inventory, distances(inventory, pairs, likeness, oxford, families)))
    with whole(args.output) as draft:
        text = "".join(" ".join(group) + "\n" for group in groups)
        draft.write_bytes(gzip.compress(text.encode(), mtime=0))

    sizes = np.bincount(inventory.sense_words, ~inventory.added)
    sizes, merged = sizes[sizes > 1], sum(len(group) - 1 for group in groups)
    print(
        f"{len(sizes):,} ambiguous words of WordNet 3.0 have on average {sizes.mean():.2f} senses "
        f"in {(sizes.sum() - merged) / len(sizes):.2f} groups."
    )


def synset_vectors(model: Model) -> np.ndarray:
    """Zeros for a synset that has none."""
    encoder: Any = model.components["encoder"]
    stored = encoder.rows >= 0
    rows, firsts = np.unique(model.inventory.synsets[stored], return_index=True)
    found = encoder.vectors[encoder.rows[stored][firsts]]
    vectors = np.zeros((len(model.inventory.hypernyms), found.shape[1]), np.float32)
    vectors[rows] = found
    return vectors


if __name__ == "__main__":
    main()
