"""Label the training text's untagged words with an exported encoder, for `en` to learn from.

The text is MASC's training part, the SemCor documents in which only verbs are tagged, WordNet's
glosses, and the written sentences. A line of the output is a sentence, and a target's `senses`
give the probability of each likely key, of `name` and of `none`.
"""

import argparse
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import spacy
import srsly
from scipy.special import log_softmax, softmax
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from scripts.datasets.sentences import NAME, NONE, Sentence, runs
from scripts.encoder.two_sided.exported import Exported
from scripts.encoder.two_sided.material import Material, read_material
from scripts.encoder.two_sided.pieces import Marked, Parts
from scripts.encoder.two_sided.syllabus import PRIOR_WEIGHT
from spacy_kernel_wsd.errors import ConfigError
from spacy_kernel_wsd.outputs import whole

_LIKELY = 0.02


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("encoder", type=Path, help="an exported encoder")
    parser.add_argument("assets", type=Path)
    parser.add_argument("output", type=Path, help="a .jsonl.gz")
    parser.add_argument("--modern", type=Path, help="the folder of added senses and sentences")
    args = parser.parse_args()

    material = read_material(args.assets, args.modern)
    nlp = spacy.blank("en")
    nlp.add_pipe("kernel_wsd", config={"abstain": False})
    with whole(args.output) as draft:
        rows = label(untagged_text(material), nlp, Exported(args.encoder), material)
        srsly.write_gzip_jsonl(draft, rows)


def untagged_text(material: Material) -> Iterator[tuple[str, Sentence]]:
    """Sentences and their sources. Nothing that is held out is among them."""
    for source, sentences in material.training.items():
        yield from ((source, each) for each in sentences if each.doc not in material.complete)
    tagged = {sentence.doc for sentence in material.training.get("definitions", ())}
    for meaning in material.dictionary.meanings:
        if meaning.id not in tagged:
            yield "definitions", Sentence(meaning.id, 0, meaning.definition, ())


def label(
    text: Iterable[tuple[str, Sentence]], nlp: Language, encoder: Exported, material: Material
) -> Iterator[dict[str, Any]]:
    """`nlp` finds the words. The encoder chooses among their senses in every part of speech."""
    if encoder.senses["ids"].tolist() != [meaning.id for meaning in material.dictionary.meanings]:
        raise ConfigError("The encoder was exported with other senses. Export it again.")
    for batch in minibatch(text, 1000):
        docs = nlp.pipe(sentence.text for _, sentence in batch)
        found = [
            (source, sentence, words)
            for (source, sentence), doc in zip(batch, docs, strict=True)
            if (words := _untagged_words(doc, sentence, material))
        ]
        marked = [Marked(sentence.text, list(words)) for _, sentence, words in found]
        contexts = iter(encoder.contexts(marked) if marked else ())
        for source, sentence, words in found:
            targets = [
                {"parts": parts, "senses": _chances(next(contexts), lemma, encoder, material)}
                for parts, lemma in words.items()
            ]
            place = {"source": source, "doc": sentence.doc, "number": sentence.number}
            yield {**place, "text": sentence.text, "targets": targets}


def _untagged_words(doc: Doc, sentence: Sentence, material: Material) -> dict[Parts, str]:
    tagged = [part for target in sentence.targets for part in target.parts]
    words = {}
    for token in doc:
        if token._.sense and material.dictionary.listings([token._.sense_info.lemma]):
            spans = [(each.idx, each.idx + len(each)) for each in token._.sense_tokens]
            if not any(a < d and c < b for a, b in spans for c, d in tagged):
                words[runs(sentence.text, spans)] = token._.sense_info.lemma
    return words


def _chances(
    context: np.ndarray, lemma: str, encoder: Exported, material: Material
) -> dict[str, float]:
    senses, stored = material.dictionary.listings([lemma]), encoder.senses
    prior = PRIOR_WEIGHT * log_softmax(np.log1p([material.counts[each.key] for each in senses]))
    products = stored["vectors"][[sense.meaning for sense in senses]] @ context
    scores = stored["scale"] * np.array([*products, stored["name"] @ context, stored["none"][0]])
    chances = softmax(scores + [*prior, 0, 0]).tolist()
    labels = *(sense.key for sense in senses), NAME, NONE
    return {key: round(p, 3) for key, p in zip(labels, chances, strict=True) if p >= _LIKELY}


if __name__ == "__main__":
    main()
