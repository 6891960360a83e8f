"""Other Python libraries that tag all words with WordNet's senses."""

import json
import os
import shutil
import subprocess
from functools import partial

import spacy

from .bench import Bench, Rows
from .timing import seconds

PINS = "pywsd==1.2.5 wn==0.0.23 nltk==3.8.1"
"""With later releases of the other two, importing pywsd tries to download a wordnet."""
_LESK_POS = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_PYWSD = """
import json, sys, time
from importlib.metadata import version
pins, sentences = json.load(sys.stdin)
if any(version(name) != wanted for name, wanted in (pin.split("==") for pin in pins.split())):
    sys.exit(f"That environment needs: pip install {pins}")
import nltk
# pywsd's tagger and sentence splitter need downloads, so it is handed sentences and tags.
tags = {token: tag for sentence in sentences for token, tag in sentence}
nltk.sent_tokenize = lambda text, language: [text]
nltk.pos_tag = lambda words: [(word, tags.get(word, "NN")) for word in words]
from pywsd import disambiguate
start = time.process_time()
for sentence in sentences:
    disambiguate(" ".join(token for token, _ in sentence))
print(time.process_time() - start)
"""


def peers(bench: Bench) -> Rows:
    import nltk
    from nltk.wsd import lesk

    docs = bench.articles.docs[: bench.sized(20)]
    share = partial(bench.articles.share, tokens=sum(map(len, docs)))
    sentences = [sentence for doc in docs for sentence in doc.sents]
    words = [[token.text for token in sentence] for sentence in sentences]
    calls = [
        (context, token.text, _LESK_POS[token.pos_])
        for context, sentence in zip(words, sentences, strict=True)
        for token in sentence
        if token.pos_ in _LESK_POS
    ]
    (stopwords := bench.folder / "corpora/stopwords").mkdir(parents=True)
    (stopwords / "english").write_text("\n".join(spacy.blank("en").Defaults.stop_words))
    shutil.copyfile(
        bench.assets / "nltk_data/corpora/wordnet.zip", stopwords.parent / "wordnet.zip"
    )
    nltk.data.path.insert(0, str(bench.folder))
    lesk(["a"], "start")
    for cache in ("cold", "warm"):
        spent = seconds(lambda: [lesk(*call) for call in calls])
        yield f"NLTK's Lesk, cache {cache}", "", share(spent)
    if bench.pywsd:
        tagged = [[(t.text, t.tag_) for t in each if not t.is_space] for each in sentences]
        output = subprocess.check_output(
            [bench.pywsd, "-c", _PYWSD],
            input=json.dumps([PINS, tagged]),
            env=os.environ | {"NLTK_DATA": str(bench.folder)},
            text=True,
        )
        yield "pywsd, on ready sentences and tags", "", share(float(output.split()[-1]))
