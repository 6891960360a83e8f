"""The English dictionary: WordNet 3.0 with the added senses, and every form of its words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from scripts.datasets.added_senses import AddedSense
from spacy_kernel_wsd.contexts.analyser import Analyser
from spacy_kernel_wsd.dictionaries.wordnet import read_inflections
from spacy_kernel_wsd.files.tables import read_rows
from spacy_kernel_wsd.inventory.entries import Entry, Synset
from spacy_kernel_wsd.inventory.pos import PARTS_OF_SPEECH
from spacy_kernel_wsd.inventory.table import Inventory
from spacy_kernel_wsd.languages.english.language import English
from spacy_kernel_wsd.languages.english.morphology import Morphology
from spacy_kernel_wsd.model.model import Model
from spacy_kernel_wsd.parts import digest
from spacy_kernel_wsd.training.finder import plain_finder

_DOUBLES_ITS_END = re.compile(r"[^aeiou][aeiou][bdgklmnprtvz]$")
Exceptions = dict[str, dict[str, list[str]]]


def build_dictionary(
    path: Path,
    wordnet: Inventory,
    added: Sequence[AddedSense],
    shares: Mapping[str, float],
    notice: str,
) -> Model:
    """A model that has learned nothing yet, for a config's `inventory`."""
    inventory = _extended(wordnet, added, shares, notice)
    counts, exceptions = read_inflections(path)
    for sense in added:
        counts[sense.lemma, sense.pos] += 0
        forms = [form.lower() for form in sense.forms]
        if sense.pos == "VERB" and _DOUBLES_ITS_END.search(sense.lemma):
            forms += [sense.lemma + sense.lemma[-1] + ending for ending in ("ed", "ing")]
        for form in forms:
            exceptions[sense.pos].setdefault(form, [sense.lemma])
    analyser = Analyser(English(morphology=Morphology.build(counts, exceptions)), notice=notice)
    spellings = _further_spellings(inventory, counts, exceptions)
    return Model(analyser, inventory, plain_finder(inventory, analyser, spellings), {}, {}, {}, {})


def read_shares(folder: Path) -> dict[str, float]:
    """Each listed sense's uses in a hundred uses of its spelling."""
    files = sorted(folder.glob("*.tsv"))
    rows = (row for file in files for row in read_rows(file, ("key", "share")))
    return {row.get("key"): float(row.get("share")) for row in rows}


def _extended(
    wordnet: Inventory, added: Sequence[AddedSense], shares: Mapping[str, float], notice: str
) -> Inventory:
    entries = [
        Entry(wordnet.lemmas[word], PARTS_OF_SPEECH[wordnet.word_pos[word]], key, synset, capital)
        for word, key, synset, capital in zip(
            wordnet.sense_words.tolist(),
            wordnet.keys,
            wordnet.synsets.tolist(),
            wordnet.capitalised.tolist(),
            strict=True,
        )
    ]
    synsets = [
        Synset(
            *(wordnet.definitions[row], id, wordnet.synonyms[row].splitlines()),
            *(wordnet.examples[row].splitlines(), wordnet.supersenses[row]),
            *(wordnet.hypernyms[row].tolist(), wordnet.related[row].tolist()),
            ili=int(wordnet.ilis[row]),
        )
        for row, id in enumerate(wordnet.synset_ids)
    ]
    rows = {synset.id: row for row, synset in enumerate(synsets)}
    members = defaultdict(list)
    for sense in added:
        if (row := rows.setdefault(sense.synset, len(rows))) >= len(synsets):
            members[row].append(sense)
        capital = sense.word != sense.word.lower()
        entries.append(Entry(sense.lemma, sense.pos, sense.key, row, capital, added=True))
    by_key = {entry.key: entry.synset for entry in entries}
    for first, *others in members.values():
        above = [by_key[first.hypernym]] if first.hypernym in by_key else []
        # As in WordNet, an adjective or adverb has similar senses, and no hypernym.
        links = (above, []) if first.pos in ("NOUN", "VERB") else ([], above)
        words = [sense.word.replace(" ", "_") for sense in (first, *others)]
        id = first.synset if first.synset.startswith("oewn-") else f"modern-{first.synset}"
        texts = first.definition, id, words, first.examples, first.supersense
        synsets.append(Synset(*texts, *links, ili=int(first.ili[1:] or 0)))
    entries = [entry._replace(frequency=shares.get(entry.key, 0)) for entry in entries]
    version = f"{wordnet.version}+modern.{digest(repr(added).encode())[:8]}"
    return Inventory.build(entries, synsets, wordnet.lang, wordnet.id, version, notice)


def _further_spellings(
    inventory: Inventory, counts: Counter, exceptions: Exceptions
) -> Iterator[tuple[str, int]]:
    """Morphology gives a form one base in each part of speech, but "axes" has three."""
    for pos in ("NOUN", "VERB"):
        for form, bases in exceptions[pos].items():
            regular = [form[:-size] for size in (1, 2) if form.endswith(("s", "es")[size - 1])]
            known = [base for base in dict.fromkeys([*bases, *regular]) if (base, pos) in counts]
            # As a spelling of "fee", the word "feed" would lead there from "fed" too.
            is_own_word = pos == "VERB" and form in bases
            for base in known if (len(known) > 1 or not form.isalpha()) and not is_own_word else ():
                yield from ((form, word) for word in inventory.words(base, pos))
    for word, lemma in enumerate(inventory.lemmas):
        if lemma.endswith("ful") and (lemma, "NOUN") in counts and (lemma[:-3], "NOUN") in counts:
            yield f"{English().plural(lemma[:-3])}ful", word
