"""Princeton's sense-tagged glosses."""

import gzip
from collections import defaultdict
from collections.abc import Container, Iterator
from pathlib import Path
from xml.etree import ElementTree

from scripts.datasets.sentences import Sentence, runs
from spacy_kernel_wsd.contexts.labelled import Instance
from spacy_kernel_wsd.inventory.keys import ADJECTIVE_MARKER, key_word


def read_glosstag(folder: Path, known: Container[str]) -> Iterator[Sentence]:
    """Every *.xml.gz. A document is a synset, such as 00001740-v: its definition, then examples."""
    for path in sorted(folder.glob("*.xml.gz")):
        with gzip.open(path) as file:
            for _, synset in ElementTree.iterparse(file):
                if synset.tag == "synset":
                    doc = f"{synset.get('ofs')}-{synset.get('pos')}"
                    for number, part in enumerate(
                        synset.findall(".//def") + synset.findall(".//ex")
                    ):
                        yield _sentence(doc, number, part, known)
                    synset.clear()


def _sentence(doc: str, number: int, part: ElementTree.Element, known: Container[str]) -> Sentence:
    text = ""
    spans, keys = defaultdict(list), defaultdict(list)
    for place, word in enumerate(each for each in part.iter() if each.tag in ("wf", "cf")):
        start = len(text)
        text += "".join(word.itertext()).strip()
        # The words of a multiword share a letter, and one word may belong to several.
        for group in word.get("coll", str(place)).split(","):
            spans[group].append((start, len(text)))
        for tag in word.iter("id"):
            keys[tag.get("coll", str(place))].append(ADJECTIVE_MARKER.sub("", tag.attrib["sk"]))
        text += word.get("sep", " ")
    targets = []
    for group, tagged in keys.items():
        if (senses := [key for key in tagged if key in known]) and group in spans:
            word_senses = tuple(key for key in senses if key_word(key) == key_word(senses[0]))
            name, parts = f"{doc}.{number}.{group}", runs(text, spans[group])
            targets.append(Instance(name, parts, word_senses, *key_word(senses[0])))
    return Sentence(doc, number, text.rstrip("; "), tuple(targets))
