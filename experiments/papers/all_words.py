"""The first paper's experiments on all words: Tables 6 to 8, and the unified test set ALL."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_kernel_wsd.contexts.given import given_targets
from spacy_kernel_wsd.contexts.labelled import Instance
from spacy_kernel_wsd.contexts.tokens import Tokens
from spacy_kernel_wsd.corpora.docs import SPANS_KEY, instances_of
from spacy_kernel_wsd.corpora.semcor import NAME_MARK
from spacy_kernel_wsd.corpora.senseval.keys import read_key
from spacy_kernel_wsd.inventory.keys import key_word
from spacy_kernel_wsd.inventory.pos import PARTS_OF_SPEECH
from spacy_kernel_wsd.kernels.base import Resources
from spacy_kernel_wsd.model.opening import open_model
from spacy_kernel_wsd.training.experts.svm import Svm
from spacy_kernel_wsd.training.fit import Material, Recipe, dictionary_material

from .lexical_samples import PLAIN, single_kernels
from .markdown import NOTHING, Gold, beside, difference, f1, table
from .published import ALL_WORDS, WORDS_WITH_EXAMPLES
from .setups import ASSETS, Setup
from .tasks import Answers, Task, svm_of, with_svm

_BEST, _FIRST = "K'_wsd, SemCor domains", "first sense"
_BNC = "K'_wsd, BNC domains"
_GUESSED = "guessed."
_POLYSEMY = (2, 6, 11, 16, 21, 31)
_EXAMPLES = (1, 11, 51, 101, 201)
_IMS = ASSETS / "raganato/systems/IMS_semcor.key"


def all_words(senseval: Sequence[Doc], unified: Sequence[Doc], bnc: Resources | None) -> list[str]:
    """Either test set may be empty. `bnc` holds the lexical sample's domain model."""
    setup = Setup.load("semcor")
    docs = list(DocBin().from_disk(setup.train.path).get_docs(Vocab()))
    for doc in docs:
        # The paper learns only from what SemCor labels.
        doc.spans[SPANS_KEY] = [x for x in doc.spans[SPANS_KEY] if not x.id_.endswith(NAME_MARK)]
    material = dictionary_material(open_model("en"), docs, [])
    # The key leaves out a few of the marked words.
    originals = [[each for each in instances_of(doc) if each.senses] for doc in senseval]
    given = [instances_of(doc) for doc in unified]
    both_ways = [
        [*map(_with_word_of_key, in_doc), *(replace(x, id=_GUESSED + x.id) for x in in_doc)]
        for in_doc in originals
    ]
    examples, instances = material.examples, [*both_ways, *given]
    inventory, tokens = examples.inventory, examples.analyser.read([*senseval, *unified])
    words = _likeliest_words(material, tokens, instances)

    def named(instance: Instance) -> Instance:
        word = words[instance.id]
        pos = PARTS_OF_SPEECH[inventory.word_pos[word]]
        return replace(instance, lemma=inventory.lemmas[word], pos=pos)

    tested = [[named(each) for each in in_doc if each.id in words] for in_doc in instances]
    task = replace(Task.by_test_set(material, tokens, tested), unlabeled=setup.unlabeled)
    gold, unified_gold = (
        {each.id: each.senses for in_doc in listed for each in in_doc}
        for listed in (originals, given)
    )
    answers = {_FIRST: {id: inventory.keys[inventory.word_starts[x]] for id, x in words.items()}}
    answers |= {name: task.run(each) for name, each in _systems(task, setup.recipe, bnc).items()}
    summary = (
        f"The experts learn from {len(examples):,} examples in {len(docs)} SemCor documents, "
        f"with at most {svm_of(setup.recipe, Svm).max_examples or 'all'} for one word."
    )
    return [
        *("## All words", summary),
        *(_senseval_tables(material, words, gold, answers) if gold else ()),
        *(_unified_table(unified_gold, answers) if unified_gold else ()),
    ]


def _with_word_of_key(instance: Instance) -> Instance:
    key = next((sense for sense in instance.senses if "%" in sense), "")
    lemma, pos = key_word(key)
    return replace(instance, lemma=lemma, pos=pos)


def _likeliest_words(
    material: Material, tokens: Tokens, instances: Sequence[Sequence[Instance]]
) -> dict[str, int]:
    """The word of each instance, settled first, since an SVM's scores are no probabilities."""
    ids = [each.id for in_doc in instances for each in in_doc]
    targets = given_targets(tokens, instances, material.examples.inventory, material.finder)
    worst_first = (-targets.weights).argsort(kind="stable")[::-1]
    return {ids[targets.expressions[row]]: targets.contexts.words[row] for row in worst_first}


def _systems(task: Task, best: Recipe, bnc: Resources | None) -> dict[str, Recipe]:
    systems = single_kernels(task, best)
    systems[PLAIN] = replace(Setup.load("k_wsd").recipe, learners=best.learners)
    if bnc:
        ready = {"domain": lambda corpus: bnc["domain"]}
        if alone := systems.get("K_D"):
            systems["K_D, BNC domains"] = replace(alone, resources=best.resources | ready)
        systems[_BNC] = replace(best, resources=best.resources | ready)
    return systems | {_BEST: best, f"{_BEST}, random sense": with_svm(best, random_sense=True)}


def _senseval_tables(
    material: Material, words: dict[str, int], gold: Gold, answers: dict[str, Answers]
) -> list[str]:
    inventory = material.examples.inventory
    counts = np.bincount(material.examples.contexts.words, minlength=len(inventory.polysemy))
    current = {id: senses for id, senses in gold.items() if any(x in inventory for x in senses)}
    trained = {id: senses for id, senses in gold.items() if id in words and counts[words[id]]}
    guessed = {_GUESSED + id: senses for id, senses in gold.items()}
    rows = [
        [
            name,
            beside(_accuracy(gold, each), ALL_WORDS.get(name)),
            _accuracy(current, each),
            beside(_accuracy(trained, each), WORDS_WITH_EXAMPLES.get(name)),
            _accuracy(guessed, each),
        ]
        for name, each in answers.items()
    ]
    columns = gold, current, trained, guessed
    rows += [
        [
            f"{_BEST} − {name}",
            *(
                difference(each, _filled(each, answers[_BEST]), _filled(each, answers[name]))
                for each in columns
            ),
        ]
        for name in (_FIRST, PLAIN, _BNC)
        if name in answers
    ]
    titles = "all", "key in WordNet 3.0", "word has examples", "all, lemma from the tagger"
    header = [
        "",
        *(f"{title} ({len(each):,})" for title, each in zip(titles, columns, strict=True)),
    ]
    ambiguous = [id for id in gold if id in words and inventory.polysemy[words[id]] > 1]

    def grouped(values: np.ndarray, starts: Sequence[int], title: str) -> str:
        lines = []
        for start, end in zip(starts, [*starts[1:], np.inf], strict=True):
            group = {id: gold[id] for id in ambiguous if start <= values[words[id]] < end}
            sizes = [inventory.polysemy[words[id]] for id in group]
            pair = answers[_BEST], answers[_FIRST]
            lines.append(
                [
                    f"{start} or more" if end == np.inf else f"{start} to {end - 1}",
                    str(len(group)),
                    f"{np.mean(sizes):.1f}" if sizes else NOTHING,
                    *(f1(group, each) for each in pair),
                    difference(group, *pair),
                ]
            )
        return table([title, "instances", "mean polysemy", "K'_wsd", _FIRST, "difference"], lines)

    return [
        "### Table 6: Senseval-3 all-words",
        "The key is in WordNet 1.7.1 and the answers are in 3.0. Keys are compared as they are "
        f"spelled, with no mapping, so the {len(gold) - len(current)} instances whose key is `U` "
        "or is gone from 3.0 count as wrong, as does an instance with no answer. The data names "
        "no lemmas: all columns but the last take the lemma and part of speech from the key.",
        table(header, rows),
        "### Table 7: by polysemy, without monosemous words",
        grouped(inventory.polysemy, _POLYSEMY, "senses"),
        "### Table 8: by training examples, without monosemous words",
        grouped(counts, _EXAMPLES, "examples"),
        "For 1 to 10 examples the paper gives 76, three points over the first sense. Our copy of "
        "it lacks the other figures of Tables 6 to 8.",
    ]


def _filled(gold: Gold, answers: Answers) -> Answers:
    """With a wrong answer wherever there is none, so that F1 is not raised by abstaining."""
    return dict.fromkeys(gold, "?") | answers


def _accuracy(gold: Gold, answers: Answers) -> str:
    return f1(gold, _filled(gold, answers))


def _unified_table(gold: Gold, answers: dict[str, Answers]) -> list[str]:
    rivals = {_FIRST: answers[_FIRST]}
    if _IMS.exists():
        rivals["IMS, published answers"] = {id: x[0] for id, x in read_key(_IMS).items() if x}
    rows = [[_BEST, f1(gold, answers[_BEST]), ""]]
    rows += [[name, f1(gold, x), difference(gold, answers[_BEST], x)] for name, x in rivals.items()]
    return [
        "### ALL, the five test sets of Raganato et al. (2017)",
        table([f"{len(gold):,} instances", "F1", "K'_wsd − this"], rows),
    ]
