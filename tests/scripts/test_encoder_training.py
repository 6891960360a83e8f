# ruff: noqa: E402
import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from miniature import BIRD, CLUES, MACHINE, write_semcor, write_wordnet
from sklearn.preprocessing import normalize

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

from scripts.datasets.added_senses import AddedSense
from scripts.datasets.sentences import Sentence
from scripts.encoder import trainer
from scripts.encoder.codes import CodedTable
from scripts.encoder.dictionary import Dictionary
from scripts.encoder.entries import with_entries
from scripts.encoder.export import load, quantise, sense_vectors
from scripts.encoder.loss import loss
from scripts.encoder.material import Material, sentences_of, with_names
from scripts.encoder.network import CONTEXT, DEFINITION, Network
from scripts.encoder.pieces import Marked, pack, windows
from scripts.encoder.syllabus import Question
from scripts.encoder.trainer import Plan, Trainer
from spacy_kernel_wsd.contexts.analyser import Analyser
from spacy_kernel_wsd.contexts.labelled import Instance
from spacy_kernel_wsd.corpora.docs import instances_of, to_docs
from spacy_kernel_wsd.corpora.semcor import read_semcor
from spacy_kernel_wsd.dictionaries.wordnet import read_morphology, read_wordnet
from spacy_kernel_wsd.errors import ConfigError
from spacy_kernel_wsd.kernels.contextual import Contextual
from spacy_kernel_wsd.languages.choice import bare_language
from spacy_kernel_wsd.model.layering import answer
from spacy_kernel_wsd.model.saving import storage
from spacy_kernel_wsd.training import fit
from spacy_kernel_wsd.training.components.matching import Matcher
from spacy_kernel_wsd.training.examples import gather_examples
from spacy_kernel_wsd.training.resources.encoders import ExportedEncoder

WORDS = ["crane", "bird", "machine", "iron", "the", "##s", *CLUES[BIRD], *CLUES[MACHINE]]
PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS]


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    path = tmp_path_factory.mktemp("bert")
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_attention_heads": 2, "initializer_range": 0.2}
    config = transformers.BertConfig(
        vocab_size=len(PIECES), num_hidden_layers=3, intermediate_size=64, **sizes
    )
    transformers.BertModel(config).save_pretrained(path)
    ids = {piece: number for number, piece in enumerate(PIECES)}
    transformers.BertTokenizer(vocab=ids).save_pretrained(path)
    return Plan(str(path), layers=2, steps=200, rate=1e-3, refreshes=(0.05, 0.5), pieces=300)


@pytest.fixture(scope="module")
def wordnet(tmp_path_factory):
    return write_wordnet(tmp_path_factory.mktemp("data") / "wordnet")


@pytest.fixture(scope="module")
def public(wordnet):
    inventory = read_wordnet(wordnet)
    dictionary = Dictionary.of(inventory, [])
    texts = read_semcor(write_semcor(wordnet.parent / "semcor"), inventory)
    training = {"semcor": list(sentences_of(with_names(text, dictionary) for text in texts[4:]))}
    dev = {"semcor": list(sentences_of(texts[:4]))}
    reachable = {("crane", "NOUN"): {BIRD, MACHINE}}
    counts = Counter({BIRD: 32, MACHINE: 32})
    morphology = read_morphology(wordnet)
    return Material(dictionary, morphology, training, dev, counts, reachable)


@pytest.fixture(scope="module")
def trained(plan, public, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    done = Trainer(plan, public)
    done.run(folder)
    return done, folder


@pytest.fixture(scope="module")
def network(plan):
    return Network(plan.pretrained, plan.layers)


def test_it_learns(trained):
    figures = trained[0].figures
    assert [each["step"] for each in figures] == [10, 100, 200]
    assert figures[-1]["semcor"]["definitions"] == figures[-1]["semcor"]["with prior"] == 100


def test_a_stopped_run_resumes_exactly(plan, public, trained, tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "_CHECKPOINT_SECONDS", 0)
    for stop in 10, 15:
        run = Trainer(plan, public)
        run.learn = lambda run=run, stop=stop: Trainer.learn(run) if run.done < stop else 1 / 0
        with pytest.raises(ZeroDivisionError):
            run.run(tmp_path)
    Trainer(plan, public).run(tmp_path)
    resumed, whole = (torch.load(folder / "model.pt") for folder in (tmp_path, trained[1]))
    for part in "network", "offsets":
        torch.testing.assert_close(resumed[part], whole[part], rtol=0, atol=0)
    with pytest.raises(ConfigError, match="other steps"):
        Trainer(replace(plan, steps=50), public).run(tmp_path)


def test_a_second_stage_learns_added_senses_and_none(plan, public, wordnet, trained, tmp_path):
    added = AddedSense("crane%1:01:70::", "Crane", "new", "noun.artifact", "iron", MACHINE)
    written = [
        Sentence(label, 0, text, (Instance("", ((0, 6),), (label,), lemma),))
        for text, label, lemma in [
            ("cranes iron", added.key, "crane"),
            ("cranes" + " bird" * 3, "none", ""),
        ]
    ]
    material = replace(
        public,
        dictionary=Dictionary.of(read_wordnet(wordnet), [added]),
        training={**public.training, "written": written * 20},
        dev={**public.dev, "written": written},
    )
    second = Trainer(replace(plan, refreshes=(0.0, 0.5), handicap=2), material)
    second.run(tmp_path, start=trained[1] / "model.pt")
    assert second.figures[0]["semcor"] == trained[0].figures[-1]["semcor"]
    assert second.figures[-1]["written"]["with offsets"] == 100
    cranes = np.array([sense.meaning for sense in material.dictionary.listings(["crane"])])
    (context,) = second.network.vectors([Marked(written[1].text, [((0, 6),)])], CONTEXT)
    products = (second.stored[cranes] + second.offsets(cranes)) @ context
    assert products.max() < second.network.none[0]


@pytest.fixture(scope="module")
def exported(public, trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exported")
    network, offsets = load(trained[1] / "model.pt", public.dictionary)
    np.savez(folder / "senses.npz", **sense_vectors(network, offsets, public.dictionary))
    storage.save(quantise(network, [each.text for each in public.training["semcor"]]), folder)
    return folder


def test_each_sentence_is_read_as_pytorch_reads_it_alone(trained, exported):
    sentences = ["The Crane nest eggs.", "Steel cranes.", "Iron " + "bird " * 90 + "crane."]
    tokens = Analyser(bare_language("en")).read_texts(["", " ".join(sentences * 2)])
    places = np.array([at for at, word in enumerate(tokens.spellings) if "rane" in word])
    found = normalize(storage.load(exported).vectors(tokens, places, places))
    marked = [Marked(text, [(re.search("[Cc]ranes?", text).span(),)]) for text in sentences * 2]
    expected = trained[0].network.vectors(marked, CONTEXT).numpy()
    assert (found * expected).sum(1).min() > 0.98
    assert expected[0] @ expected[1] < 0.9


def test_definitions_are_read_as_pytorch_reads_them(trained, exported):
    entries = [("Crane", "the bird"), ("crane, machine", "iron " * 70), ("cranes", "steel")] * 2
    marked = [Marked(f"{word}: {text}", [((0, len(word)),)]) for word, text in entries]
    expected = trained[0].network.vectors(marked, DEFINITION).numpy()
    assert (storage.load(exported).definitions(entries) * expected).sum(1).min() > 0.98


@pytest.mark.parametrize("stored", [True, False])
def test_a_model_matches_contexts_with_stored_or_unread_definitions(wordnet, exported, stored):
    nlp, inventory = spacy.blank("en"), read_wordnet(wordnet)
    docs = list(to_docs(read_semcor(wordnet.parent / "semcor", inventory), nlp))
    matcher = Matcher(senses=str(exported / "senses.npz") if stored else None)
    resources = {"encoder": ExportedEncoder(str(exported))}
    recipe = fit.Recipe({"contextual": Contextual()}, {"encoder": matcher}, resources)
    bare = fit.wordnet_dictionary(wordnet, "en")
    untaught = gather_examples(bare.analyser.read([]), [], bare.inventory, bare.analyser, 0)
    model = fit.train(fit.Material(untaught, bare.finder), recipe).model
    model = storage.from_bytes(storage.to_bytes(model))
    instances = [[x for x in instances_of(doc) if x.lemma == "crane"] for doc in docs[:4]]
    answers = answer(model, model.analyser.read(docs[:4]), instances)
    assert [each.sense for each in answers] == [x.senses[0] for each in instances for x in each]


def test_an_untagged_capital_is_a_name(public):
    sentence = public.training["semcor"][0]
    (name,) = (each for each in sentence.targets if "name" in each.senses)
    assert sentence.text[slice(*name.parts[0])] == "Crane"


def test_a_sense_that_masc_cannot_label_is_no_rival(public, trained):
    sentence = public.training["semcor"][0]
    question = trained[0].syllabus.question("masc", sentence, sentence.targets[1])
    assert question.unsure == (public.dictionary.senses["crane%1:01:02::"].meaning,)
    scores = torch.zeros(1, 6, requires_grad=True)
    loss(scores, np.arange(6), torch.zeros(1, 2), [question]).backward()
    assert scores.grad[0, question.unsure[0]] == 0
    assert scores.grad[0, public.dictionary.senses[MACHINE].meaning] > 0


def test_the_loss_by_hand():
    scores, others = torch.tensor([[4.0, 2, 1]]).log(), torch.tensor([[1.0, 3]]).log()
    question = Question([0, 1], [0, 0], [True, False, False, False])
    prior = 0.5**0.5
    chances = 4 * prior / (6 * prior + 4), 3 / (2 * prior + 4), 4 / 7
    expected = -np.log(chances) @ [1, 0.15, 0.25]
    assert loss(scores, np.arange(3), others, [question]).item() == pytest.approx(expected)


@given(st.lists(st.lists(st.sampled_from(WORDS[:5]), min_size=1, max_size=90), min_size=1))
def test_each_word_is_packed_once(network, texts):
    batch, expected = [], []
    for words in texts:
        ends = np.cumsum([len(word) + 1 for word in words]) - 1
        parts = [((end - len(word), end),) for word, end in zip(words, ends, strict=True)]
        batch += windows(network.tokenizer, Marked(" ".join(words), parts), 40)
        expected += words
    packed = pack(batch, 40)
    assert [PIECES[packed.inputs[0].ravel()[place]] for (place,) in packed.words] == expected


def test_packed_windows_are_read_as_transformers_reads_each_alone(plan, network):
    texts = ["the crane nest", "steel cranes"]
    batch = [w for text in texts for w in windows(network.tokenizer, Marked(text, [((0, 3),)]), 20)]
    states = network.states(*torch.from_numpy(pack(batch, 20).inputs))[0, 5:10, :32]
    bert = transformers.BertModel.from_pretrained(plan.pretrained, num_hidden_layers=2)
    alone = bert(torch.from_numpy(batch[1].ids)[None]).last_hidden_state[0]
    torch.testing.assert_close(states, alone)


def test_frozen_layers_stay_and_written_entries_are_learnt(plan, public, tmp_path):
    uses = {"bird": "The [grus] nest.", "machine": "The [grus] steel."}
    lines = (f"= {definition}\n{text}\n" for definition, text in uses.items())
    (tmp_path / "xx.txt").write_text("# grus n\n" + "".join(lines))
    material = with_entries(public, tmp_path)
    material = replace(material, dev={"entries": material.training["entries"]})
    run = Trainer(replace(plan, frozen=1), material)
    before = [layer.output.dense.weight.clone() for layer in run.network.bert.encoder.layer]
    run.run(tmp_path)
    after = [layer.output.dense.weight for layer in run.network.bert.encoder.layer]
    assert list(map(torch.equal, before, after)) == [True, False]
    assert run.figures[-1]["entries"]["definitions"] == 100
    assert not public.dictionary.listings(["xx=grus"])


def test_a_coded_table_is_near_the_bound_for_its_size():
    torch.manual_seed(0)
    table = torch.randn(4000, 12) @ torch.randn(12, 12) + 3
    error = (CodedTable(table, 3)(torch.arange(4000)) - table).square().mean()
    # The rate-distortion bound of a Gaussian, at 8 bits for three dimensions.
    bound = torch.linalg.eigvalsh(table.T.cov()).log().mean().exp() * 2 ** (-16 / 3)
    assert bound < error < 3 * bound


def test_a_coded_table_is_exported(public, trained):
    network, _ = load(trained[1] / "model.pt", public.dictionary)
    embeddings = network.bert.embeddings
    embeddings.word_embeddings = CodedTable(embeddings.word_embeddings.weight.detach(), 2)
    (found,) = quantise(network, ["the crane nest"]).definitions([("crane", "the bird")])
    (expected,) = trained[0].network.vectors([Marked("crane: the bird", [((0, 5),)])], DEFINITION)
    assert found @ expected.numpy() > 0.98
