"""Have a teacher label the words that the training texts leave unlabelled, for `en` to learn from.

Only confident labels are kept, and only for the senses that are short of examples.
"""

import argparse
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from random import Random

import spacy
from joblib import Parallel, cpu_count, delayed
from spacy.tokens import Doc, DocBin, Span

from spacy_kernel_wsd.corpora.docs import SPANS_KEY, instances_of, is_complete
from spacy_kernel_wsd.model.layering import Selection, find_targets
from spacy_kernel_wsd.model.model import Model
from spacy_kernel_wsd.model.opening import open_model
from spacy_kernel_wsd.model.view import EVERYTHING
from spacy_kernel_wsd.outputs import whole
from spacy_kernel_wsd.resources.encoder import Encoder

_SURE = 0.7
_ENOUGH = 30
_DOCS_A_BATCH = 256

Label = tuple[int, int, int, str]
"""A document's number, a range of its characters, and a sense."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("teacher", help="a model's name or folder")
    parser.add_argument("output", type=Path)
    parser.add_argument("texts", type=Path, nargs="+", help="DocBins")
    args = parser.parse_args()
    if not (find_spec("onnxruntime") and find_spec("tokenizers")):
        subprocess.run([sys.executable, "-m", "pip", "install", *Encoder.requires], check=True)

    vocab = spacy.blank("en").vocab
    docs = [doc for path in args.texts for doc in DocBin().from_disk(path).get_docs(vocab)]
    taught = list(distil(open_model(args.teacher), docs))
    with whole(args.output) as draft:
        DocBin(docs=taught).to_disk(draft)
    print(f"{sum(len(doc.spans[SPANS_KEY]) for doc in taught):,} labels in {len(taught):,} texts")


def distil(teacher: Model, docs: Sequence[Doc]) -> Iterator[Doc]:
    """The documents that gain a label, changed to hold only the teacher's."""
    counts = Counter(each.senses[0] for doc in docs for each in instances_of(doc) if each.senses)
    docs = [doc for doc in docs if not is_complete(doc)]
    starts = range(0, len(docs), _DOCS_A_BATCH)
    jobs = (delayed(guess)(teacher, docs[at : at + _DOCS_A_BATCH], at) for at in starts)
    # The encoder releases the GIL.
    labels = [x for each in Parallel(min(cpu_count(), 4), require="sharedmem")(jobs) for x in each]
    Random(0).shuffle(labels)
    spans: dict[int, list[Span]] = {}
    for number, start, end, sense in sorted(_wanted(labels, counts)):
        span = docs[number].char_span(start, end, sense, alignment_mode="expand")
        spans.setdefault(number, []).extend([span] if span else [])
    for number, found in spans.items():
        docs[number].spans[SPANS_KEY] = found
        yield docs[number]


def guess(teacher: Model, docs: Sequence[Doc], first_number: int) -> list[Label]:
    tokens = teacher.analyser.read(docs)
    ((_, targets),) = find_targets(teacher, tokens, Selection(), view=EVERYTHING)
    predictions = teacher.predict(targets)
    best = predictions.best[predictions.probabilities[predictions.best] >= _SURE]
    contexts, senses = targets.contexts.take(predictions.readings[best]), predictions.senses[best]
    labelled = {
        (number, token.idx)
        for number, doc in enumerate(docs)
        for span in doc.spans.get(SPANS_KEY, ())
        for token in span
    }
    kept = teacher.inventory.ambiguous[senses] & (contexts.particle < 0)
    columns = (
        tokens.docs[contexts.first],
        tokens.offsets[contexts.first],
        tokens.ends[contexts.last],
    )
    rows = zip(*(column[kept].tolist() for column in (*columns, senses)), strict=True)
    return [
        (first_number + number, start, end, teacher.inventory.keys[sense])
        for number, start, end, sense in rows
        if (number, start) not in labelled
    ]


def _wanted(labels: Iterable[Label], counts: Counter[str]) -> Iterator[Label]:
    for label in labels:
        counts[label[-1]] += 1
        if counts[label[-1]] <= _ENOUGH:
            yield label


if __name__ == "__main__":
    main()
