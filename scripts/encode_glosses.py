"""Encode the gloss of each synset that has an ambiguous word."""

import argparse
from pathlib import Path

import numpy as np

from spacy_kernel_wsd.contexts.analyser import Analyser
from spacy_kernel_wsd.dictionaries.wordnet import read_wordnet
from spacy_kernel_wsd.languages.choice import bare_language
from spacy_kernel_wsd.outputs import whole
from spacy_kernel_wsd.training.resources.encoders import PretrainedEncoder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("encoder", help="a Hugging Face id or a folder")
    parser.add_argument("wordnet", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()

    inventory = read_wordnet(args.wordnet)
    synsets = np.unique(inventory.synsets[inventory.polysemy[inventory.sense_words] > 1])
    encoder = PretrainedEncoder(args.encoder, layers=[-1]).export()
    vectors = encoder.gloss_vectors(inventory, synsets, Analyser(bare_language("en")))
    with whole(args.output) as draft, open(draft, "wb") as file:
        np.savez(file, synsets=synsets, vectors=vectors.astype(np.float16))


if __name__ == "__main__":
    main()
