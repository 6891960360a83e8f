"""A pipeline's answers on labelled texts, with the targets given or from the raw text."""

from collections.abc import Sequence
from dataclasses import replace

from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.util import minibatch

from ..contexts.labelled import Instance, LabelledText
from ..corpora.docs import to_docs
from ..files.pieces import tokenise
from ..inventory.known import find_inventory
from ..inventory.layered import LayeredInventory
from ..model.layering import Answer, answer
from ..pipeline.loading import component_of

_TEXTS_A_BATCH = 256


def given_answers(nlp: Language, texts: Sequence[LabelledText]) -> dict[str, Answer]:
    component = component_of(nlp)
    model = component.sense_model
    answers: dict[str, Answer] = {}
    with nlp.select_pipes(disable=[component.name]):
        for batch in minibatch(zip(texts, to_docs(texts, nlp), strict=True), _TEXTS_A_BATCH):
            instances = [text.instances for text, _ in batch]
            tokens = model.analyser.read([doc for _, doc in batch])
            found = answer(model, tokens, instances, component.settings.view)
            names = (instance.id for in_text in instances for instance in in_text)
            answers |= {name: each for name, each in zip(names, found, strict=True) if each}
    return answers


def tag_raw(nlp: Language, texts: Sequence[LabelledText]) -> list[Doc]:
    return list(nlp.pipe((tokenise(nlp.tokenizer, text.text) for text in texts), batch_size=32))


def raw_answers(
    texts: Sequence[LabelledText], docs: Sequence[Doc], coarse: bool = False
) -> dict[str, Answer]:
    answers = {}
    for text, doc in zip(texts, docs, strict=True):
        for instance in text.instances:
            token = token_at(doc, instance)
            if token is not None and (sense := token._.sense_info):
                rivals = find_inventory(sense.inventory).senses(sense.lemma, sense.pos)
                rivals = [each for each in rivals if not coarse or each.group == each]
                score = token._.sense_score
                answers[instance.id] = Answer(sense.key, score, rivals[0].key, len(rivals))
    return answers


def with_heads(instance: Instance, inventory: LayeredInventory) -> Instance:
    """At the coarse grain, the head of a gold sense's group is right."""
    # Words may share a label.
    own = {each.key: each for each in inventory.senses(instance.lemma, instance.pos)}
    senses = (own.get(key) or inventory[key] for key in instance.senses if key in inventory)
    return replace(instance, senses=(*instance.senses, *(each.group.key for each in senses)))


def token_at(doc: Doc, instance: Instance) -> Token | None:
    """The token at an instance's first character, since tokenisations may differ."""
    start = instance.parts[0][0]
    span = doc.char_span(start, start + 1, alignment_mode="expand")
    return span[0] if span else None
