"""Scores on today's English: the model-labelled everyday set, MASC and STREUSLE."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, Token

from scripts.datasets.masc import Part, read_masc
from scripts.datasets.sentences import documents
from scripts.datasets.streusle import read_streusle
from scripts.datasets.variants import lower_case, title_case
from scripts.datasets.written import read_written
from spacy_kernel_wsd.contexts.labelled import Instance
from spacy_kernel_wsd.evaluation.breakdown import run_test_set
from spacy_kernel_wsd.pipeline.reading import expressions


class _AnyKey:
    """A model without the added senses is scored on them too."""

    def __contains__(self, key: object) -> bool:
        return True


def everyday(
    path: Path, plain: Language, modern: Language, wordnet: Container[str]
) -> dict[str, float]:
    """Counts of targets. A tag misleads unless it is one of the target's acceptable senses."""
    sentences = list(read_written(path, _AnyKey()))
    texts = [sentence.text for sentence in sentences]
    docs, counts = list(plain.pipe(texts)), Counter[str]()
    has_new_sense = {
        each.lemma for s in sentences for each in s.targets if _needs_modern(each, wordnet)
    }
    for sentence, doc, modern_doc in zip(sentences, docs, modern.pipe(texts), strict=True):
        for target in sentence.targets:
            verdict, with_modern = _verdict(doc, target), _verdict(modern_doc, target)
            counts.update(["targets", verdict, f"{with_modern} with modern senses"])
            if _needs_modern(target, wordnet):
                counts.update(["needs a modern sense"] + ["gets it"] * (with_modern == "right"))
            elif target.lemma in has_new_sense:
                counts["old sense of such a word"] += 1
                counts["right in the default inventory"] += verdict == "right"
                counts["right in the modern one"] += with_modern == "right"
    in_sentence_case = [doc for doc in docs if doc.text.endswith((".", "?", "!"))]
    kept = {
        f"share kept in {name}": _share_kept(plain, in_sentence_case, recase)
        for name, recase in (("title case", title_case), ("lower case", lower_case))
    }
    return dict(sorted(counts.items())) | kept


def masc(assets: Path, part: Part, nlp: Language, wordnet: Container[str]) -> dict[str, float]:
    texts = list(documents(read_masc(assets / "masc/masc-noad.zip", wordnet, part)))
    results = run_test_set(nlp, texts).results or {}
    return {name: results[name] for name in ("total", "f", "first_sense_f")}


def streusle(assets: Path, part: str, nlp: Language) -> dict[str, float]:
    """From raw text: F1 of the supersenses of common nouns and verbs, and of multiwords' words."""
    sentences = list(read_streusle(assets / f"streusle/streusle.ud_{part}.conllulex"))
    counts = Counter[str]()
    for sentence, doc in zip(sentences, nlp.pipe(each.text for each in sentences), strict=True):
        for target in (each for each in sentence.targets if each.senses and each.pos != "PROPN"):
            sense = next((t._.sense_info for t in _tokens(doc, target) if t._.sense), None)
            right = sense is not None and sense.supersense in target.senses
            counts.update(gold=1, given=bool(sense), right=right)
        gold, found = _multiwords(doc, sentence.targets), _multiwords(doc, expressions(doc))
        counts.update(multiwords=len(gold), found=len(found), both=len(gold & found))
    return {
        "supersense F1": 2 * counts["right"] / (counts["gold"] + counts["given"]),
        "multiword precision": counts["both"] / counts["found"],
        "multiword recall": counts["both"] / counts["multiwords"],
    }


def _needs_modern(target: Instance, wordnet: Container[str]) -> bool:
    return "%" in target.senses[0] and not any(key in wordnet for key in target.senses)


def _tokens(doc: Doc, target: Instance) -> list[Token]:
    spans = (doc.char_span(*part, alignment_mode="expand") or () for part in target.parts)
    return [token for span in spans for token in span]


def _verdict(doc: Doc, target: Instance) -> str:
    senses = {token._.sense for token in _tokens(doc, target)} - {None}
    return "right" if senses & set(target.senses) else "misleading" if senses else "untagged"


def _multiwords(doc: Doc, units: Iterable) -> set[tuple[int, ...]]:
    words = (tuple(token.i for token in _tokens(doc, unit) if not token.is_punct) for unit in units)
    return {each for each in words if len(each) > 1}


def _share_kept(nlp: Language, docs: Sequence[Doc], recase: Callable[[str], str]) -> float:
    kept = []
    for doc, other in zip(docs, nlp.pipe(recase(doc.text) for doc in docs), strict=True):
        senses = {token.idx: token._.sense for token in other}
        kept += [senses.get(token.idx) == token._.sense for token in doc if token._.sense]
    return sum(kept) / len(kept)
