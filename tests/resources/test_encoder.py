"""The encoder and its kernel, on a miniature BERT with random weights."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_kernel_wsd.contexts.analyser import Analyser
from spacy_kernel_wsd.contexts.targets import Contexts
from spacy_kernel_wsd.errors import ConfigError, ModelError
from spacy_kernel_wsd.inventory.entries import Entry, Synset
from spacy_kernel_wsd.inventory.table import Inventory
from spacy_kernel_wsd.kernels.contextual import Contextual
from spacy_kernel_wsd.languages.choice import bare_language
from spacy_kernel_wsd.model.saving import storage
from spacy_kernel_wsd.resources.encoder import Encoder
from spacy_kernel_wsd.resources.encoder_windows import WINDOW, Windows
from spacy_kernel_wsd.training.resources.domains import Corpus
from spacy_kernel_wsd.training.resources.encoders import PretrainedEncoder
from spacy_kernel_wsd.training.resources.saved_glosses import SavedGlosses

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

WORDS = "the a bank river money fish loan of by we sat at it ' s ##s . , : [ ] sep".split()
VOCABULARY = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS]
ANALYSER = Analyser(bare_language("en"))
INVENTORY = Inventory.build(
    [Entry("bank", "NOUN", "shore", 0), Entry("bank", "NOUN", "lender", 1)],
    [Synset("by a river", synonyms=["bank"]), Synset("money, a loan", synonyms=["bank"])],
    "en",
)
TEXT = "We sat by the banks of the river. It's a loan of money at the bank."


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("bert")
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(VOCABULARY),
        hidden_size=32,
        num_hidden_layers=4,
        num_attention_heads=2,
        intermediate_size=64,
        initializer_range=0.1,
    )
    transformers.BertModel(config).save_pretrained(path)
    ids = {piece: number for number, piece in enumerate(VOCABULARY)}
    transformers.BertTokenizer(vocab=ids).save_pretrained(path)
    return str(path)


@pytest.fixture(scope="module")
def encoder(folder):
    return PretrainedEncoder(folder)(Corpus(ANALYSER.read_texts([TEXT]), INVENTORY, ANALYSER))


def vectors(encoder, *texts, window=0):
    tokens = ANALYSER.read_texts(texts)
    places = np.arange(len(tokens))
    contexts = Contexts(tokens, places * 0, places, places, places * 0 - 1)
    return Contextual(window=window).features(contexts, {"encoder": encoder})


def reference(folder, text):
    inputs = transformers.AutoTokenizer.from_pretrained(folder)(text, return_tensors="pt")
    with torch.no_grad():
        output = transformers.AutoModel.from_pretrained(folder)(**inputs, output_hidden_states=True)
    return torch.cat([output.hidden_states[1], output.hidden_states[4]], -1)[0].numpy()


def test_a_target_is_the_mean_of_its_pieces_in_pytorch(encoder, folder):
    states = reference(folder, TEXT)[1:-1]
    states = (states - states.mean(axis=0)) / states.std(axis=0)
    found = vectors(encoder, TEXT)
    assert np.abs(found[:4] - states[:4]).mean() < 0.06
    assert np.abs(found[4] - states[4:6].mean(axis=0)).mean() < 0.06
    assert np.abs(found[-1] - states[-1]).mean() < 0.06


def test_a_gloss_is_the_mean_of_its_states_in_pytorch(encoder, folder):
    found = encoder.gloss_vectors(INVENTORY, np.array([1]), ANALYSER)
    assert np.abs(found[0] - reference(folder, "bank: money, a loan").mean(axis=0)).max() < 0.06


@pytest.mark.parametrize("window", [0, 5])
def test_batch_mates_change_nothing(encoder, window):
    alone = vectors(encoder, TEXT, window=window)
    together = vectors(encoder, "Fish, money", "", TEXT, " \n", "a loan " * 200, window=window)
    assert np.array_equal(together[3 : 3 + len(alone)], alone)


def test_typography_and_marks_are_plain_text(encoder):
    assert np.array_equal(vectors(encoder, "It’s\u00a0a bank"), vectors(encoder, "It's a bank"))
    windows = Windows.of(ANALYSER.read_texts(["a [SEP] bank"]), encoder.tokenizer)
    assert [VOCABULARY[piece] for piece in windows.ids] == ["a", "[", "sep", "]", "bank"]


def test_texts_without_pieces(encoder):
    assert vectors(encoder, "", "\n").shape == (0, 64)
    assert not vectors(encoder, "\x07").any()


@given(st.lists(st.lists(st.integers(1, 400), max_size=5), max_size=3))
def test_windows_cover_each_piece_once_and_split_only_long_sentences(encoder, lengths):
    docs = []
    for sizes in lengths:
        opens = [place == 0 for size in sizes for place in range(size)]
        docs.append(Doc(spacy.vocab.Vocab(), ["bank"] * len(opens), sent_starts=opens))
    tokens = ANALYSER.read(docs)
    windows, places = Windows.of(tokens, encoder.tokenizer), np.arange(len(tokens))
    _, pieces, owners = windows.locate(places, places)
    starts, ends = windows.seen[owners].T
    assert np.array_equal(pieces, places)
    assert ((starts <= pieces) & (pieces < ends) & (ends - starts <= WINDOW)).all()
    assert np.array_equal(tokens.docs[starts], tokens.docs[ends - 1])
    first, end = (tokens.sentence_starts[tokens.sentences + step] for step in (0, 1))
    reach = np.where(end - first <= WINDOW, WINDOW, 24)
    assert (starts <= np.maximum(first, pieces - reach)).all()
    assert (ends >= np.minimum(end, pieces + reach + 1)).all()


def test_each_needed_window_is_encoded_once(encoder, monkeypatch):
    runs, run = [], Encoder.run
    monkeypatch.setattr(Encoder, "run", lambda self, ids: runs.append(ids) or run(self, ids))
    tokens = ANALYSER.read_texts([TEXT * 50])
    for places in np.array([0, 1]), np.array([2, len(tokens) - 1]):
        assert encoder.vectors(tokens, places, places).any(axis=1).all()
    assert len(runs) == 2


def test_copies_and_threads_agree(encoder):
    expected = vectors(encoder, TEXT)
    copies = [pickle.loads(pickle.dumps(encoder)), storage.from_bytes(storage.to_bytes(encoder))]
    with ThreadPoolExecutor(4) as pool:
        for found in pool.map(lambda copy: vectors(copy, TEXT), copies * 4):
            assert np.array_equal(found, expected)


def test_running_imports_no_training_library(encoder, tmp_path):
    storage.save(encoder, tmp_path / "encoder")
    code = """
import sys
sys.modules.update(torch=None, transformers=None, onnx=None, sklearn=None)
import numpy, pathlib
from spacy_kernel_wsd.model.saving import storage
print(storage.load(pathlib.Path(sys.argv[1])).run(numpy.array([2, 7, 3])).shape)
"""
    output = subprocess.check_output([sys.executable, "-c", code, tmp_path / "encoder"], text=True)
    assert output == "(3, 64)\n"


def test_a_missing_extra_is_named(encoder, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(ModelError, match=r"pip install .*\[contextual\]"):
        vectors(pickle.loads(pickle.dumps(encoder)), TEXT)


def test_bad_settings_are_refused(folder, tmp_path):
    with pytest.raises(ConfigError, match="Cannot load the encoder"):
        PretrainedEncoder(str(tmp_path)).export()
    with pytest.raises(ConfigError, match="from 0 to 4"):
        PretrainedEncoder(folder, layers=[5]).export()


def test_saved_glosses_give_an_unknown_synset_the_average(tmp_path):
    np.savez(tmp_path / "glosses.npz", synsets=[2, 5], vectors=[[0.0, 2], [4, 4]])
    saved = SavedGlosses(str(tmp_path / "glosses.npz"))
    found = saved.gloss_vectors(INVENTORY, np.array([5, 3, 2]), ANALYSER)
    assert found.tolist() == [[4, 4], [2, 3], [0, 2]]
