"""Fine-tune an encoder on SemCor and WordNet's examples. Run it again to resume."""

import argparse
import logging
from pathlib import Path

import numpy as np
import spacy
from spacy.tokens import Doc, DocBin
from transformers import AutoTokenizer, BertModel

from scripts.encoder.lessons import Lessons
from scripts.encoder.tuning import Head, Tuner
from spacy_kernel_wsd.dictionaries.wordnet import read_wordnet
from spacy_kernel_wsd.outputs import whole


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("encoder", help="a Hugging Face id or a folder")
    parser.add_argument("wordnet", type=Path)
    parser.add_argument("corpus", type=Path, help="holds semcor, examples and heldout.spacy")
    parser.add_argument("glosses", type=Path, help="written by encode_glosses.py")
    parser.add_argument("output", type=Path)
    parser.add_argument("--layers", type=int, required=True, help="how many to keep")
    parser.add_argument("--steps", type=int, required=True)
    args = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("scripts").setLevel(logging.INFO)

    inventory = read_wordnet(args.wordnet)
    tokenizer = AutoTokenizer.from_pretrained(args.encoder)
    pieces = tokenizer.backend_tokenizer
    pieces.no_truncation()
    pieces.no_padding()
    # The engine weighs and calibrates its components on every twentieth document.
    docs = [
        doc for number, doc in enumerate(read(args.corpus / "train/semcor.spacy")) if number % 20
    ]
    lessons = Lessons.of(docs + read(args.corpus / "examples/wordnet.spacy"), inventory, pieces)
    held_out = Lessons.of(read(args.corpus / "heldout.spacy"), inventory, pieces)

    saved = np.load(args.glosses)
    vectors = saved["vectors"].astype(np.float32)
    glosses = np.zeros((len(inventory.hypernyms), vectors.shape[1]), np.float32)
    glosses[saved["synsets"]] = (vectors - vectors.mean(axis=0)) / vectors.std(axis=0)

    encoder = BertModel.from_pretrained(args.encoder, num_hidden_layers=args.layers)
    tuner = Tuner(encoder, Head(inventory, glosses, lessons.counts))
    tuner.tune(lessons, held_out, args.steps, args.output.with_suffix(".checkpoint"))
    with whole(args.output) as draft:
        encoder.save_pretrained(draft)
        tokenizer.save_pretrained(draft)


def read(path: Path) -> list[Doc]:
    return list(DocBin().from_disk(path).get_docs(spacy.blank("en").vocab))


if __name__ == "__main__":
    main()
