"""An inventory, a finder and examples from a user's own labels and definitions."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from ...contexts.analyser import Analyser
from ...contexts.finder import ABBREVIATION, COMMON, Finder
from ...contexts.labelled import NO_WORD, NONES, Instance
from ...contexts.lexicon import Lexicon
from ...corpora.docs import instances_of
from ...dictionaries.senseval import Definition
from ...errors import DataError
from ...inventory.entries import Entry, Synset, citation_form
from ...inventory.keys import key_word
from ...inventory.pos import PARTS_OF_SPEECH
from ...inventory.table import OWN, Inventory
from ...languages.lexical.forms import misread, respelt, separated
from ...languages.lexical.language import Lexical
from ...model.model import Model
from ...model.opening import wordnet
from ..fit import Material
from .dictionary import illustrated
from .words import Mention, name_words

_UNASSIGNABLE = "U"

log = logging.getLogger(__name__)
Word = tuple[str, str]


def own_material(
    docs: Sequence[Doc],
    definitions: Sequence[Definition],
    analyser: Analyser,
    base: Model | None = None,
    nlp: Language | None = None,
) -> Material:
    """The words and senses that are labelled or defined.

    A word whose labels are all keys of `base` is left to that model: see `corrects`.
    """
    texts = [doc.text for doc in docs]
    nones = NONES - {each.sense.casefold() for each in definitions}
    instances = [[_assignable(each, nones) for each in instances_of(doc)] for doc in docs]
    mentions = [
        [_mention(each, text) for each in in_doc]
        for text, in_doc in zip(texts, instances, strict=True)
    ]
    defined = [Mention(each.word, each.pos, (each.sense,), True, True) for each in definitions]
    labelled = [each for in_doc in mentions for each in in_doc if each.senses]
    if all(each.senses == (NO_WORD,) for each in labelled) and not defined:
        raise DataError(
            "No example has a sense. Fill in the `sense` column, or give a key or a senses file."
        )
    words = name_words(list(dict.fromkeys([*defined, *labelled])), analyser)
    own = {words[each][0] for each in defined} | {
        words[mention][0]
        for each, mention in zip(chain(*instances), chain(*mentions), strict=True)
        if set(each.senses) - {NO_WORD} and not (base and corrects(each, base))
    }

    spellings: dict[Word, set[str]] = defaultdict(set)
    for text, in_doc, mentioned in zip(texts, instances, mentions, strict=True):
        for number, (each, mention) in enumerate(zip(in_doc, mentioned, strict=True)):
            if not each.senses or words[mention][0] not in own:
                in_doc[number] = replace(each, senses=())
            else:
                lemma, pos = words[mention]
                in_doc[number] = replace(each, lemma=lemma, pos=pos)
                spelling = _spelling(each, text)
                spellings[lemma, pos].add(spelling.lower() if text.isupper() else spelling)
    glosses = {}
    for definition, mention in zip(definitions, defined, strict=True):
        word = words[mention]
        glosses[word, definition.sense] = definition
        if definition.in_capitals and not spellings[word]:
            spellings[word].add(definition.word.upper())
        spellings[word].update(definition.forms)

    flat = list(chain(*instances))
    _warn_of_slips(flat, glosses)
    inventory = _inventory(flat, glosses, analyser.lang, base)
    examples = illustrated(docs, instances, inventory, analyser, nlp)
    return Material(examples, _finder(inventory, spellings, analyser))


def corrects(instance: Instance, base: Model) -> bool:
    """Whether an example is of the base's dictionary. A lexical sample has its own list."""
    *upper, bottom = (layer.inventory for layer in base.layers)
    keys = [sense for sense in instance.senses if _is_key(sense, bottom)]
    if instance.item or not keys:
        return False
    if not any(key in bottom for key in keys):
        raise DataError(
            f"{instance.place or instance.id}: {keys[0]!r} is not a key of WordNet 3.0. List a "
            "word's keys with: kernel-wsd senses WORD"
        )
    lemma = next(bottom[key].lemma for key in keys if key in bottom)
    return not any(layer.words(lemma) for layer in upper)


def _is_key(label: str, dictionary: Inventory) -> bool:
    if dictionary.is_wordnet:
        return bool(key_word(label)[1])
    # A bare number or word may well be a label of the user's own too.
    return (
        dictionary.id != OWN and label in dictionary and not (label.isdecimal() or label.isalpha())
    )


def _assignable(instance: Instance, nones: frozenset[str]) -> Instance:
    """Senseval's `U` says that no sense fits. In a user's own file it is a label like any other."""
    if not instance.item:
        senses = (NO_WORD if each.casefold() in nones else each for each in instance.senses)
        return replace(instance, senses=tuple(senses))
    return replace(instance, senses=tuple(s for s in instance.senses if s != _UNASSIGNABLE))


def _spelling(instance: Instance, text: str) -> str:
    return " ".join(text[start:end] for start, end in instance.parts)


def _mention(instance: Instance, text: str) -> Mention:
    name = citation_form(instance.lemma or _spelling(instance, text))
    return Mention(name, instance.pos, instance.senses, bool(instance.lemma))


def _warn_of_slips(
    instances: Iterable[Instance], glosses: dict[tuple[Word, str], Definition]
) -> None:
    """Name the first row of each label that looks like a slip of the keyboard."""
    defined = {word for word, _ in glosses}
    labels = {(word, sense.casefold()): sense for word, sense in glosses}
    met = set(glosses)
    for each in instances:
        word = each.lemma, each.pos
        for sense in (
            sense for sense in each.senses if (word, sense) not in met and sense != NO_WORD
        ):
            met.add((word, sense))
            said = f"{each.place or each.id}: the label {sense!r} of {each.lemma!r}"
            if (first := labels.setdefault((word, sense.casefold()), sense)) != sense:
                log.warning("%s counts as another sense than %r. Is that meant?", said, first)
            elif word in defined and not each.item:
                log.warning("%s is not in the senses file, so it has no definition.", said)


def _inventory(
    instances: Iterable[Instance],
    glosses: dict[tuple[Word, str], Definition],
    lang: str,
    base: Model | None,
) -> Inventory:
    """A label that is a dictionary's key for the word gets its definition and its link."""
    counts = Counter(dict.fromkeys(glosses, 0))
    counts.update(((each.lemma, each.pos), sense) for each in instances for sense in each.senses)
    dictionaries = [layer.inventory for layer in base.layers] if base else []
    has_keys = any(key_word(sense)[1] for _, sense in counts)
    if has_keys and not any(each.is_wordnet for each in dictionaries):
        dictionaries.append(wordnet())
    entries: list[Entry] = []
    synsets: list[Synset] = []
    notice = ""
    for (word, key), _ in sorted(counts.most_common(), key=lambda each: each[0][1] == NO_WORD):
        given = glosses.get((word, key)) or Definition("", key, "", "", "")
        synset = Synset(given.definition, "", given.synonyms, given.examples)
        for each in dictionaries:
            row = each.sense_row(key, *word)
            keyed = each[key] if each.is_wordnet and key in each else None
            known = each.sense(row) if row >= 0 else keyed
            if known and synset.definition in ("", known.definition):
                link = known.synset_id if known.linked else ""
                synset = synset._replace(definition=known.definition or "", link=link or "")
                notice = notice or each.notice
                break
        is_none = key == NO_WORD and (word, key) not in glosses
        entries.append(Entry(*word, key, len(synsets), given.has_capital, is_none, given.uses))
        synsets.append(synset)
    return Inventory.build(entries, synsets, lang, notice=notice)


def _finder(inventory: Inventory, spellings: dict[Word, set[str]], analyser: Analyser) -> Finder:
    language, function_words = analyser.language, analyser.language.function_words
    forms, casing = [], np.full(len(inventory.lemmas), COMMON, np.uint8)
    for row, lemma in enumerate(inventory.lemmas):
        pos = PARTS_OF_SPEECH[inventory.word_pos[row]]
        seen = spellings[lemma, pos]
        forms += [(spelling, row) for spelling in sorted(seen)]
        if isinstance(language, Lexical):
            is_lower = not inventory.capitalised_share[row] and all(map(str.islower, seen))
            verbs = separated(lemma, language) if pos == "VERB" or not pos and is_lower else ()
            plurals = misread(lemma, pos, language) if language.has_lemmas else ()
            forms += [
                (x, row) for x in (*verbs, *plurals, *respelt(lemma, pos, language, inventory))
            ]
        is_common = lemma in function_words or language.knows(lemma)
        if seen and all(len(each) > 1 and each.isupper() for each in seen):
            # "US" is not "us", but "pcp" can only be "PCP".
            may_be_another = is_common or language.knows(lemma) is None
            # The finder sees the capitals of the first token alone.
            if may_be_another and len(analyser.tokenizer(min(seen))[0]) > 1:
                casing[row] = ABBREVIATION
                forms.append((f"{lemma}s", row))
                continue
        if not is_common:
            forms.append((language.plural(lemma), row))
    return Finder(Lexicon.build(inventory, analyser, forms), casing, np.zeros_like(casing))
