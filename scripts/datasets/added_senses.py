"""The senses that WordNet 3.0 lacks: Open English WordNet's additions, and the project's own."""

import csv
import gzip
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree import ElementTree

from spacy_kernel_wsd.errors import DataError
from spacy_kernel_wsd.inventory.keys import key_word
from spacy_kernel_wsd.inventory.table import Inventory

_UPWARDS = ("hypernym", "instance_hypernym", "similar")
_ESCAPES = {"ap": "'", "sl": "/", "ex": "!", "cm": ",", "cn": ":", "pl": "+", "sp": "_"}


@dataclass(frozen=True)
class AddedSense:
    key: str
    word: str
    """As it is written, with capitals and spaces."""
    synset: str
    """The id of the 3.0 synset that it joins, or a new id that its synonyms share."""
    supersense: str
    definition: str
    hypernym: str
    """A key of 3.0 or an added one; of a similar sense for an adjective or adverb; or ""."""
    ili: str = ""
    forms: tuple[str, ...] = ()
    """The irregular ones."""
    examples: tuple[str, ...] = ()

    @property
    def lemma(self) -> str:
        return key_word(self.key)[0]

    @property
    def pos(self) -> str:
        return key_word(self.key)[1]


def read_added_senses(assets: Path, own: Path | None, wordnet: Inventory) -> list[AddedSense]:
    """Open English WordNet's additions, then the senses in the folder `own`."""
    lexicon, index = assets / "oewn/english-wordnet-2024.xml.gz", assets / "cili/ili-map-pwn30.tab"
    additions = read_oewn_additions(lexicon, read_ili(index), wordnet)
    if own is None:
        return additions
    return additions + read_own_senses(own, {*wordnet, *(sense.key for sense in additions)})


def read_ili(path: Path) -> dict[str, str]:
    """The 3.0 synset id of each interlingual id."""
    return dict(line.split()[:2] for line in path.read_text(encoding="utf-8").splitlines())


def read_oewn_additions(path: Path, ili: dict[str, str], wordnet: Inventory) -> list[AddedSense]:
    """The senses that match 3.0's neither by lemma and interlingual id, nor by key."""
    with gzip.open(path) as file:
        lexicon = ElementTree.parse(file).getroot()
    synsets = {synset.get("id"): synset for synset in lexicon.iter("Synset")}
    old_ids = [wordnet.synset_ids[synset] for synset in wordnet.synsets]
    old_keys = {(key_word(key)[0], id): key for key, id in zip(wordnet, old_ids, strict=True)}
    heads = {id: key for (_, id), key in old_keys.items()}
    joined = {name: ili.get(synset.get("ili", "")) for name, synset in synsets.items()}
    members: dict[str | None, str] = {}
    additions: dict[str, tuple[ElementTree.Element, str, str | None]] = {}
    for entry, sense, word, key in _senses(lexicon):
        name = sense.get("synset")
        key = old_keys.get((key_word(key)[0], ili.get(synsets[name].get("ili", ""), "")), key)
        members.setdefault(name, key)
        if key not in wordnet:
            additions.setdefault(key, (entry, word, name))
        elif not joined[name]:
            # A synset that was reworked has lost its interlingual id, but not its old keys.
            joined[name] = wordnet[key].synset_id
    senses = []
    for key, (entry, word, name) in additions.items():
        synset = synsets[name]
        links = synset.findall("SynsetRelation")
        above = [
            link.get("target") for to in _UPWARDS for link in links if link.get("relType") == to
        ]
        hypernyms = [heads.get(joined[each] or "") or members.get(each, "") for each in above]
        senses.append(
            AddedSense(
                key=key,
                word=word,
                synset=joined[name] or synset.attrib["id"],
                supersense=synset.attrib["lexfile"],
                definition=synset.findtext("Definition", ""),
                hypernym=hypernyms[0] if hypernyms else "",
                # "in" asks for an id that has yet to be given.
                ili="" if synset.get("ili") == "in" else synset.get("ili", ""),
                forms=tuple(form.attrib["writtenForm"] for form in entry.iter("Form")),
                examples=tuple(example.text or "" for example in synset.iter("Example")),
            )
        )
    return senses


def read_own_senses(folder: Path, known: Container[str]) -> list[AddedSense]:
    """A folder's *.tsv. A row with `synonym_of` takes all but its key and word from that row.

    A new synset's id is the key of its first sense.
    """
    rows: dict[str, tuple[dict[str, str], Path, int]] = {}
    for path in sorted(folder.glob("*.tsv")):
        with path.open(encoding="utf-8-sig", newline="") as file:
            table = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
            for row in table:
                if row["key"] in rows or row["key"] in known:
                    problem = f"{row['key']} is taken. Give it another number."
                    raise DataError.at(path, table.line_num, problem)
                rows[row["key"]] = row, path, table.line_num
    senses: dict[str, AddedSense] = {}
    for key, (row, path, line) in sorted(rows.items(), key=lambda x: bool(x[1][0]["synonym_of"])):
        head, hypernym = row["synonym_of"], row["hypernym"]
        if head in senses:
            senses[key] = replace(senses[head], key=key, word=row["word"])
        elif head or not row["definition"]:
            problem = "give a definition, or in `synonym_of` the key of a row that has one."
            raise DataError.at(path, line, problem)
        elif hypernym and hypernym not in rows and hypernym not in known:
            raise DataError.at(path, line, f"the hypernym {hypernym} is no sense. Correct it.")
        else:
            cells = row["word"], key, row["supersense"], row["definition"], hypernym
            senses[key] = AddedSense(key, *cells)
    return [senses[key] for key in rows]


def _senses(
    lexicon: ElementTree.Element,
) -> Iterator[tuple[ElementTree.Element, ElementTree.Element, str, str]]:
    """Each entry and sense, with the written word and the key that the sense's id escapes."""
    for entry in lexicon.iter("LexicalEntry"):
        word = next(entry.iter("Lemma")).attrib["writtenForm"]
        for sense in entry.iter("Sense"):
            rest = sense.attrib["id"].rpartition("__")[2].replace(".", ":")
            for code, mark in _ESCAPES.items():
                rest = rest.replace(f"-{code}-", mark)
            yield entry, sense, word, f"{word.lower().replace(' ', '_')}%{rest}"
