"""A WordNet of five words and a SemCor to go with it, written for these tests."""

import random
from pathlib import Path

import spacy
from spacy.cli.train import train
from spacy.tokens import DocBin

from scripts.datasets.princeton import read_gloss_examples
from spacy_kernel_wsd.corpora.docs import to_docs
from spacy_kernel_wsd.corpora.semcor import read_semcor
from spacy_kernel_wsd.dictionaries.wordnet import read_morphology, read_wordnet

CONFIG = Path(__file__).parents[1] / "configs/en.cfg"
BLOCK = "initialize.components.kernel_wsd"
TAGS = {"the": "DT", "tall": "JJ", "took": "VBD", "off": "RP", "from": "IN", "and": "CC", ".": "."}
LICENCE = "  1 A miniature in the layout of WordNet 0.1\n"
FILES = {
    "lexnames": "00 noun.animal 1\n01 noun.artifact 1\n02 verb.motion 2\n03 adj.all 3\n",
    "data.noun": LICENCE
    + """\
00000001 00 n 01 bird 0 000 | a feathered animal with wings
00000002 00 n 01 crane 0 001 @ 00000001 n 0000 | a wading bird of the marsh; "the crane flew"
00000003 01 n 02 crane 1 hoist 0 000 | a machine that lifts steel; "a crane lifted the beam"
00000004 01 n 01 crane 2 000 | an iron arm that holds a kettle over a fire
""",
    "data.verb": LICENCE + '00000001 02 v 01 take_off 0 000 | to leave; "he took it off"\n',
    "data.adj": LICENCE + "00000001 03 s 01 tall(a) 0 000 | of great height\n",
    "data.adv": LICENCE,
    "index.sense": """\
bird%1:00:00:: 00000001 1 3
crane%1:00:00:: 00000002 2 1
crane%1:01:01:: 00000003 1 2
crane%1:01:02:: 00000004 3 0
hoist%1:01:00:: 00000003 1 0
take_off%2:02:00:: 00000001 1 0
tall%5:00:00:high:00 00000001 1 0
""",
    "noun.exc": "",
    "verb.exc": "took take\n",
    "adj.exc": "",
    "adv.exc": "",
}
BIRD, MACHINE = "crane%1:00:00::", "crane%1:01:01::"
CLUES = {
    BIRD: "marsh nest feathers wings eggs reeds".split(),
    MACHINE: "steel beam cable harbour cargo concrete".split(),
}


def write_wordnet(folder):
    folder.mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text)
    return folder


def write_semcor(folder, documents=20):
    (folder / "tagfiles").mkdir(parents=True)
    chance = random.Random(0)
    for number in range(documents):
        sense = (BIRD, MACHINE)[number % 2]
        sentences = "".join(_sentence(sense, chance) for _ in range(4))
        xml = f'<contextfile><context filename="d{number}">{sentences}</context></contextfile>'
        (folder / "tagfiles" / f"d{number:02}.xml").write_text(xml)
    return folder


def _sentence(sense, chance):
    first, second = chance.sample(CLUES[sense], 2)
    return (
        '<s><wf>The</wf><wf lemma="tall" lexsn="5:00:00:high(a):00">tall</wf>'
        f'<wf lemma="crane" lexsn="{sense[6:]}">crane</wf>'
        '<wf lemma="take_off" lexsn="2:02:00::">took_off</wf><wf>from</wf>'
        f'<wf>{first}</wf><wf>and</wf><wf>{second}</wf><wf>near</wf><wf lemma="location" '
        'lexsn="1:03:00::" pn="location">Crane</wf><punc>.</punc></s>'
    )


def write_corpora(folder):
    wordnet = write_wordnet(folder / "wordnet")
    inventory = read_wordnet(wordnet)
    corpora = {
        "train": read_semcor(write_semcor(folder / "semcor"), inventory),
        "examples": read_gloss_examples(inventory, read_morphology(wordnet).bases),
    }
    for name, texts in corpora.items():
        docs = list(to_docs(texts, spacy.blank("en")))
        for token in (token for doc in docs for token in doc):
            token.tag_ = "NNP" if token.text == "Crane" else TAGS.get(token.lower_, "NN")
            token.lemma_ = token.lower_.replace("took", "take")
        DocBin(docs=docs).to_disk(folder / f"{name}.spacy")
    return folder


def run_config(folder, output, config=CONFIG, **overrides):
    paths = {"train": "train.spacy", "dev": "train.spacy", "examples": "examples.spacy"}
    paths = {f"paths.{key}": str(folder / name) for key, name in paths.items()}
    train(
        config,
        output,
        overrides=paths
        | {
            "paths.variants": None,
            "paths.distilled": None,
            "paths.dictionary": str(folder / "wordnet"),
        }
        | overrides,
    )
    return output / "model-last"
