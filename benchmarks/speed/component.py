"""The component with each setting, and reading what it stores."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from time import perf_counter

from spacy.tokens import DocBin

from spacy_kernel_wsd.model.opening import open_model

from .bench import REFERENCE, Bench, Rows
from .timing import fresh_pipeline, seconds, tagging, use_up

_SETTINGS = [
    {"inventory": "modern"},
    {"grain": "coarse"},
    {"abstain": False},
    {"n_best": 3},
    {"min_score": 0.8},
    {"pos": ["NOUN"]},
    {"lemmas": ["bank", "plant"]},
    {"overwrite": False},
]


def settings(bench: Bench) -> Rows:
    model, small, large = open_model("en"), bench.sentences, bench.articles

    def row(name, small_inputs, large_inputs, repeats, **setting):
        return (
            name,
            small.share(tagging(model, small_inputs, False, repeats, **setting)),
            large.share(tagging(model, large_inputs, True, repeats, **setting)),
        )

    yield f"`{REFERENCE}`, tokens a second", f"{1 / small.cost:,.0f}", f"{1 / large.cost:,.0f}"
    yield row("`en` on tagged text", small.docs, large.docs, 3)
    texts = ([doc.text for doc in each.docs] for each in (small, large))
    yield row("`en` on raw text in `blank:en`, tokenising included", *texts, 3)
    for setting in _SETTINGS:
        ((name, value),) = setting.items()
        yield row(f"`{name}={value!r}`", small.docs, large.docs, 2, **setting)
    yield from _in_parallel(bench)


def _in_parallel(bench: Bench) -> Rows:
    nlp, texts = fresh_pipeline(open_model("en")), bench.some_texts(300)

    def elapsed(results):
        start = perf_counter()
        use_up(results())
        return perf_counter() - start

    alone = min(elapsed(partial(nlp.pipe, texts)) for _ in range(2))
    with ThreadPoolExecutor(2) as pool:
        halves = nlp.pipe(texts[::2]), nlp.pipe(texts[1::2])
        threads = elapsed(partial(pool.map, use_up, halves))
    processes = elapsed(partial(nlp.pipe, texts, n_process=2, batch_size=32))
    yield "Throughput in `blank:en`, two threads against one", "", f"{alone / threads:.2f}×"
    yield "The same with `n_process=2`", "", f"{alone / processes:.2f}×"


def reading(bench: Bench) -> Rows:
    wsd = fresh_pipeline(open_model("en")).get_pipe("kernel_wsd")
    samples = bench.sentences, bench.articles
    tagged = [list(wsd.pipe(doc.copy() for doc in each.docs)) for each in samples]
    ways = {
        "`doc._.senses`": lambda docs: [doc._.senses for doc in docs],
        "`token._.sense` of every token": lambda docs: [t._.sense for doc in docs for t in doc],
        "`token._.sense_info` of every token": lambda docs: [
            token._.sense_info for doc in docs for token in doc
        ],
        "Saving in a `DocBin`": lambda docs: DocBin(docs=docs, store_user_data=True).to_bytes(),
    }
    for name, read in ways.items():
        read(tagged[0][:1])
        spent = (seconds(partial(read, docs)) for docs in tagged)
        yield name, *(sample.share(each) for sample, each in zip(samples, spent, strict=True))
    words = [next((token for token in docs[0] if token._.sense), docs[0][0]) for docs in tagged]
    spent = (min(seconds(partial(wsd.explain, word)) for _ in range(3)) for word in words)
    yield "`explain` of one word", *(f"{1000 * each:.1f} ms" for each in spent)
