"""Choose the settings of `Links` for each language of SemEval-2013, on the other three.

Those for any further language are chosen on all four, and printed. With `--encoder`, the
settings for the contextual models are chosen too.
"""

import argparse
import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import spacy
from scipy.optimize import minimize
from scipy.special import log_expit
from sklearn.linear_model import LogisticRegression

from scripts.languages.build import SETTINGS
from scripts.languages.contextual import base_model
from scripts.languages.word_lists import word_lists
from spacy_kernel_wsd.contexts.given import given_targets
from spacy_kernel_wsd.corpora.docs import to_docs
from spacy_kernel_wsd.corpora.formats import read_labelled
from spacy_kernel_wsd.model.batch import Batch, softmax
from spacy_kernel_wsd.model.components.cosines import Cosines
from spacy_kernel_wsd.model.model import Model
from spacy_kernel_wsd.training.fit import Recipe, train
from spacy_kernel_wsd.training.own.based import with_base
from spacy_kernel_wsd.training.own.dictionary import dictionaries_material
from spacy_kernel_wsd.training.sources import own_analyser
from spacy_kernel_wsd.training.wordnets.clues import CLUES
from spacy_kernel_wsd.training.wordnets.english import synset_vectors
from spacy_kernel_wsd.training.wordnets.links import ENCODER, KERNELS, Links, Wordnet

TESTED = "es", "fr", "it", "de"
_PRIOR, _LISTED = ([CLUES.index(name) for name in x] for x in (Links().prior, Links().listed))


class Pairs(NamedTuple):
    """A row for each pair of a target and one of its senses."""

    clues: np.ndarray
    cosines: np.ndarray
    encoded: np.ndarray
    """The encoder's scores, or zeros."""
    targets: np.ndarray
    right: np.ndarray


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path)
    parser.add_argument("--encoder", type=Path, help="the multilingual encoder's export")
    args = parser.parse_args()
    base = base_model(args.encoder) if args.encoder else None
    pairs = {lang: gather(args.assets, lang, base) for lang in TESTED}
    chosen = json.loads(SETTINGS.read_text())
    for lang in TESTED:
        chosen[lang] |= choose([pairs[x] for x in TESTED if x != lang])
    SETTINGS.write_text(json.dumps(chosen, indent=2) + "\n")
    print(choose(list(pairs.values())))


def gather(assets: Path, lang: str, base: Model | None) -> Pairs:
    # The domain model needs a prior, and this one was chosen on nothing.
    recipe = Recipe({}, {"links": Links(prior={"count": 1, "sources": 1})})
    senses, analyser = word_lists(assets, lang), own_analyser(lang, None)
    material, wordnet = dictionaries_material([], senses, analyser, None, None, recipe)
    assert isinstance(wordnet, Wordnet)
    recipe = wordnet.suited(recipe, material.examples)
    model = train(material, with_base(recipe, base) if base else recipe).model
    texts = read_labelled(assets / f"semeval2013-multi/semeval2013-{lang}.data.xml")
    tokens, inventory = analyser.read(list(to_docs(texts, spacy.blank(lang)))), model.inventory
    instances = [[each for each in text.instances if each.senses] for text in texts]
    found = given_targets(tokens, instances, inventory, model.finder)
    found = found.take(found.weights > 0.5)
    batch = Batch(found.contexts, inventory, model.kernels, model.resources)
    (targets, rows), flat = batch.pairs, [each for in_text in instances for each in in_text]
    gold = [{*map(inventory.synset_row, flat[number].senses)} for number in found.expressions]
    right = [x in gold[at] for at, x in zip(targets, inventory.synsets[rows], strict=True)]
    cosines = [Cosines({name: 1}, synset_vectors()).terms(batch)[""] for name in KERNELS]
    encoded = model.components[ENCODER].terms(batch)[""] if base else np.zeros(len(rows))
    return Pairs(wordnet.clues[rows], np.column_stack(cosines), encoded, targets, np.array(right))


def choose(sets: list[Pairs]) -> dict[str, Any]:
    """The likeliest settings, rounded to one decimal."""
    clues, cosines, encoded, targets, right = map(np.concatenate, zip(*sets, strict=True))
    targets = np.append(0, np.diff(targets) != 0).cumsum()
    features = np.hstack([clues[:, _PRIOR], cosines])
    is_listed = np.bincount(targets, right) > 0

    weights = _likeliest(features, targets, right)
    prior, by_kernel = np.split(weights, [len(_PRIOR)])
    before, after = (softmax(x, targets) for x in (clues[:, _PRIOR] @ prior, features @ weights))
    columns = [np.bincount(targets, before * clues[:, column]) for column in _LISTED]
    columns += [np.bincount(targets, after * (cosines @ by_kernel)), np.log(np.bincount(targets))]
    regression = LogisticRegression().fit(np.column_stack(columns), is_listed)
    *listed, context, crowding = regression.coef_[0].round(1).tolist()
    chosen = {
        "prior": dict(zip(Links().prior, prior.tolist(), strict=True)),
        **dict(zip(KERNELS, by_kernel.tolist(), strict=True)),
        "listed": dict(zip(Links().listed, listed, strict=True)),
        "context": context,
        "crowding": crowding,
        "bias": round(float(regression.intercept_[0]), 1),
        # The regression has seen the clues as they are.
        "alone": 0.0,
    }
    if not encoded.any():
        return chosen

    terms = np.column_stack([clues[:, _PRIOR] @ prior, cosines @ by_kernel, encoded])
    weights = _likeliest(terms, targets, right, shrinkage=0.01)
    after = softmax(terms @ weights, targets)
    evidence = [np.bincount(targets, after * term) for term in (terms * weights).T[1:]]
    odds = np.column_stack(columns[: len(listed)]) @ listed + chosen["bias"]
    doubts = np.column_stack([*evidence, columns[-1], np.ones(len(odds))])

    def surprise(weights: np.ndarray) -> float:
        return -log_expit((odds + doubts @ weights) * np.where(is_listed, 1, -1)).sum()

    doubt = minimize(surprise, np.zeros(doubts.shape[1])).x.round(1).tolist()
    return chosen | {
        "encoded": dict(zip(Links().encoded, weights.tolist(), strict=True)),
        "encoded_doubt": dict(zip(Links().encoded_doubt, doubt, strict=True)),
    }


def _likeliest(
    features: np.ndarray, targets: np.ndarray, right: np.ndarray, shrinkage: float = 1.0
) -> np.ndarray:
    is_listed = np.bincount(targets, right) > 0

    def loss(weights: np.ndarray) -> float:
        chances = np.bincount(targets, softmax(features @ weights, targets) * right)
        return -np.log(chances[is_listed]).sum() + shrinkage * weights @ weights

    return minimize(loss, np.zeros(features.shape[1])).x.round(1)


if __name__ == "__main__":
    main()
