"""Build the dictionary, and tag the training texts with a spaCy pipeline."""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from random import Random

import spacy
from joblib import Parallel, cpu_count, delayed
from spacy.tokens import Doc, DocBin

from scripts.datasets import variants
from scripts.datasets.added_senses import read_added_senses
from scripts.datasets.glosstag import read_glosstag
from scripts.datasets.masc import reachable_keys, read_masc
from scripts.datasets.princeton import read_gloss_examples, split_semcor
from scripts.datasets.sentences import NAME, NONE, documents
from scripts.datasets.written import read_written
from scripts.dictionary import build_dictionary, read_shares
from spacy_kernel_wsd.contexts.labelled import NO_WORD, LabelledText
from spacy_kernel_wsd.corpora.docs import to_docs
from spacy_kernel_wsd.corpora.semcor import read_semcor
from spacy_kernel_wsd.dictionaries.wordnet import read_wordnet
from spacy_kernel_wsd.inventory.table import Inventory
from spacy_kernel_wsd.model.model import Model
from spacy_kernel_wsd.model.saving import storage
from spacy_kernel_wsd.outputs import whole

_VARIED_SHARE = {"semcor": 0.5, "written": 0.15, "names": 1.0}
_KINDS_OF_NAME = {
    "location": ("noun.location", "noun.object"),
    "group": ("noun.group", "noun.location"),
    "person": ("noun.person",),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("assets", "modern", "output"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--pipeline", default="en_core_web_sm")
    parser.add_argument("--only", nargs="*", help="write only these corpora")
    args = parser.parse_args()

    corpora = args.assets / "nltk_data/corpora"
    wordnet = read_wordnet(corpora / "wordnet.zip")
    added = read_added_senses(args.assets, args.modern / "senses", wordnet)
    frequencies = read_shares(args.modern / "frequencies")
    notice = Path("NOTICE").read_text(encoding="utf8")
    dictionary = build_dictionary(corpora / "wordnet.zip", wordnet, added, frequencies, notice)
    storage.save(dictionary, args.output / "dictionary")
    inventory = dictionary.inventory

    named = read_semcor(corpora / "semcor.zip", wordnet, partial(name_senses, inventory))
    semcor, written = split_semcor(named)[0], list(written_texts(args.modern, inventory))
    texts = {
        "train/semcor": semcor,
        "train/written": written,
        "heldout": split_semcor(read_semcor(corpora / "semcor.zip", wordnet))[1],
        "examples/wordnet": list(read_gloss_examples(inventory, dictionary.analyser.bases)),
        "examples/glosses": list(documents(read_glosstag(args.assets / "glosstag", wordnet), "; ")),
        "examples/masc": list(masc_texts(args.assets / "masc/masc-noad.zip", wordnet, dictionary)),
        "variants": list(varied_texts(semcor, written)),
    }
    # Each worker holds a pipeline of its own, so more than a few would cost much memory.
    workers = min(cpu_count(), 4)
    with Parallel(workers) as parallel:
        for name in texts if args.only is None else args.only:
            size, bare = -(-len(texts[name]) // workers), name == "variants"
            shares = (texts[name][at : at + size] for at in range(0, len(texts[name]), size))
            merged, *others = parallel(delayed(annotate)(x, args.pipeline, bare) for x in shares)
            for other in others:
                merged.merge(other)
            with whole(args.output / f"{name}.spacy") as draft:
                merged.to_disk(draft)
            print(f"{name}: {len(texts[name])} texts", flush=True)


def name_senses(inventory: Inventory, word: str, kind: str) -> list[str]:
    """The senses that one of SemCor's names may have. A surname alone may be anyone's."""
    rows = (row for each in inventory.words(word, "NOUN") for row in inventory.sense_rows(each))
    senses = [inventory.sense(row) for row in rows if inventory.capitalised[row]]
    kinds = _KINDS_OF_NAME.get(kind, ()) if kind != "person" or " " in word else ()
    return [sense.key for sense in senses if sense.supersense in kinds]


def written_texts(modern: Path, inventory: Inventory) -> Iterator[LabelledText]:
    for text in documents(read_written(modern / "sentences", inventory)):
        instances = [
            replace(each, senses=(NO_WORD,)) if each.senses == (NAME,) else each
            for each in text.instances
            if each.senses != (NONE,)
        ]
        if instances:
            yield replace(text, instances=tuple(instances))


def masc_texts(path: Path, wordnet: Inventory, dictionary: Model) -> Iterator[LabelledText]:
    """Without what would teach its gaps: the words whose commonest senses the map cannot give, and
    those that may be part of a multiword, since it marks none."""
    whole_words = {
        word
        for word, keys in reachable_keys(path, wordnet).items()
        if all(sense.key in keys for sense in wordnet.senses(*word)[:3])
    }
    for text in documents(read_masc(path, wordnet, "train")):
        tokens = dictionary.analyser.read_texts([text.text])
        readings = dictionary.finder.lexicon.match(tokens, 0, len(tokens))
        joined = readings.take(readings.is_multiword)
        starts = set(tokens.offsets[[*joined.first, *joined.last]].tolist())
        instances = (
            each
            for each in text.instances
            if (each.lemma, each.pos) in whole_words and each.parts[0][0] not in starts
        )
        yield replace(text, instances=tuple(instances))


def varied_texts(
    semcor: Iterable[LabelledText], written: Iterable[LabelledText]
) -> Iterator[LabelledText]:
    random = Random(0)
    pool = [
        ("semcor", each) for text in semcor if text.complete for each in variants.sentences(text)
    ]
    pool += [("names" if "names" in text.id else "written", text) for text in written]
    for kind, text in pool:
        if (
            random.random() < _VARIED_SHARE[kind]
            and (varied := variants.variant(text, random)).instances
        ):
            yield varied


def annotate(texts: Sequence[LabelledText], pipeline: str, some_bare: bool) -> DocBin:
    """Only some get entities, or any tags, since users' pipelines may lack them too."""
    nlp, docs = spacy.load(pipeline), dict[int, Doc]()
    for start, disabled in enumerate(([], ["ner"], nlp.pipe_names if some_bare else ["ner"])):
        with nlp.select_pipes(disable=disabled):
            docs.update(zip(count(start, 3), to_docs(texts[start::3], nlp), strict=False))
    return DocBin(docs=(docs[number] for number in range(len(texts))))


if __name__ == "__main__":
    main()
