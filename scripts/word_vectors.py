"""Distil sentence encoders into a small domain model of English words.

They know the names and subjects of today's world, which WordNet's glosses and SemCor do not. Each
word is encoded alone, as in Model2Vec (Tulkens and van Dongen 2024).
"""

import argparse
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
import transformers
from sklearn.preprocessing import normalize
from spacy.lang.en import STOP_WORDS
from spacy.util import minibatch

from scripts.ship import compress
from spacy_kernel_wsd.model.opening import open_model
from spacy_kernel_wsd.model.saving import storage
from spacy_kernel_wsd.outputs import whole
from spacy_kernel_wsd.resources.domain_model import DomainModel

_TEACHERS = {
    "sentence-transformers/all-MiniLM-L6-v2": 1.0,
    "sentence-transformers/all-mpnet-base-v2": 0.7,
}
_DIMENSIONS, _LEVELS, _WHITENING = 192, 4, 0.25
_COMMON = 1e-3
"""A word with this share of a text weighs half as much as a rare one (Arora et al. 2017)."""
_WORD = re.compile(r"[a-z]{2,}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--notice", type=Path, required=True)
    args = parser.parse_args()
    transformers.logging.set_verbosity_error()

    english = open_model("en")
    inventory, analyser = english.inventory, english.analyser
    glosses = " ".join([*inventory.definitions, *inventory.examples]).lower()
    counts = Counter(_WORD.findall(glosses))
    pieces = transformers.AutoTokenizer.from_pretrained(next(iter(_TEACHERS))).vocab
    listed = {*filter(_WORD.fullmatch, pieces)} | {x for x, count in counts.items() if count > 1}
    # An inflected word is found through its lemma, though a name such as "Rifles" is not.
    inflected = {x for x in listed if listed & {*analyser.bases(x)} - {x}} - {*inventory.lemmas}
    words = sorted(listed - {x for x in inflected if not (x in pieces and x.endswith("s"))})

    shares = np.array([counts[word] + 1 for word in words]) / counts.total()
    weights = _COMMON / (_COMMON + shares) * [word not in STOP_WORDS for word in words]
    vectors = np.hstack([factor * encoded(name, words) for name, factor in _TEACHERS.items()])
    terms = np.fromiter(map(analyser.language.term, words), np.uint64)
    model = DomainModel.build(terms, weights.round(2), reduced(vectors, shares * weights), _LEVELS)
    notice = f"{args.notice.read_text(encoding='utf8')}\n\n{inventory.notice}"
    with whole(args.output, args.output.glob("*.npz")) as draft:
        storage.save(replace(model, notice=notice), draft)
        for file in draft.glob("*.npz"):
            compress(file)
    print(f"Wrote {args.output}: {len(words):,} words")


@torch.no_grad()
def encoded(teacher: str, words: Sequence[str]) -> np.ndarray:
    tokenizer = transformers.AutoTokenizer.from_pretrained(teacher)
    model = transformers.AutoModel.from_pretrained(teacher, dtype=torch.bfloat16)
    vectors = np.zeros((len(words), model.config.hidden_size), np.float32)
    lengths = [len(each) for each in tokenizer(list(words))["input_ids"]]
    for rows in minibatch(np.argsort(lengths, kind="stable").tolist(), 256):
        inputs = tokenizer([words[row] for row in rows], padding=True, return_tensors="pt")
        states = model(**inputs).last_hidden_state.float()
        vectors[rows] = (states * inputs["attention_mask"][..., None]).sum(1).numpy()
    return normalize(vectors)


def reduced(vectors: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """Along the principal axes, less what any text has: the mean by the weights `usual`."""
    variances, axes = np.linalg.eigh(np.cov(vectors.T))
    axes = (axes / variances.clip(1e-9) ** _WHITENING)[:, -_DIMENSIONS:]
    return (vectors - np.average(vectors, 0, usual)) @ axes


if __name__ == "__main__":
    main()
