"""Tag SemCor and WordNet's example sentences with a spaCy pipeline, and save them as DocBins."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import spacy
from joblib import Parallel, cpu_count, delayed
from spacy.tokens import DocBin

from scripts.datasets.princeton import read_gloss_examples, split_semcor
from spacy_kernel_wsd.contexts.labelled import LabelledText
from spacy_kernel_wsd.corpora.docs import to_docs
from spacy_kernel_wsd.corpora.semcor import read_semcor
from spacy_kernel_wsd.dictionaries.wordnet import read_morphology, read_wordnet
from spacy_kernel_wsd.outputs import whole


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("wordnet", "semcor", "output"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--pipeline", default="en_core_web_sm")
    args = parser.parse_args()

    inventory = read_wordnet(args.wordnet)
    training, held_out = split_semcor(read_semcor(args.semcor, inventory))
    examples = list(read_gloss_examples(inventory, read_morphology(args.wordnet).bases))
    # Each worker holds a pipeline of its own, so more than a few would cost much memory.
    workers = min(cpu_count(), 4)
    with Parallel(workers) as parallel:
        for name, texts in (("semcor", training), ("examples", examples), ("heldout", held_out)):
            size = -(-len(texts) // workers)
            shares = (texts[start : start + size] for start in range(0, len(texts), size))
            merged, *others = parallel(delayed(annotate)(share, args.pipeline) for share in shares)
            for other in others:
                merged.merge(other)
            with whole(args.output / f"{name}.spacy") as draft:
                merged.to_disk(draft)
            print(f"{name}: {len(texts)} texts")


def annotate(texts: Sequence[LabelledText], pipeline: str) -> DocBin:
    return DocBin(docs=to_docs(texts, spacy.load(pipeline, exclude=["ner"])))


if __name__ == "__main__":
    main()
