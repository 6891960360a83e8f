"""The speed and memory of a model beside en_core_web_sm and BERT-base, as a Markdown table.

    OMP_NUM_THREADS=1 python benchmarks/contextual.py corpus/heldout.spacy

Times are processor seconds on one thread. BERT-base needs the `encoders` extra.
"""

import argparse
import resource
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import spacy
from spacy.tokens import Doc, DocBin

from spacy_kernel_wsd.inventory.table import Inventory

UPSTREAM = "en_core_web_sm"
BERT = "google-bert/bert-base-uncased"
BERT_SENTENCES = 4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path, help="a DocBin, of which only the texts are used")
    parser.add_argument("--model", default="en_contextual")
    parser.add_argument("--repeats", type=int, default=3, help="the fastest run counts")
    args = parser.parse_args()
    texts = [doc.text for doc in DocBin().from_disk(args.corpus).get_docs(spacy.blank("en").vocab)]

    # First, since a new process starts from its parent's peak.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        without, with_model = pool.map(peak_megabytes, [texts, texts], [None, args.model])

    nlp = spacy.load(UPSTREAM)
    component = nlp.add_pipe("kernel_wsd", config={"model": args.model})
    nlp(texts[0][:500])
    nlp.disable_pipe("kernel_wsd")
    docs = [nlp(text) for text in texts]
    rounds = [
        (seconds(nlp, texts), seconds(component, [doc.copy() for doc in docs]))
        for _ in range(args.repeats)
    ]
    tokens = sum(map(len, docs))
    upstream, own = (tokens / min(times) for times in zip(*rounds, strict=True))
    bert = bert_speed(list(component.pipe(docs)), component.inventory)
    speeds = {
        f"`{UPSTREAM}`, whole pipeline": upstream,
        f"`{args.model}`, the component alone": own,
        "BERT-base in PyTorch, once per candidate sense": bert,
    }
    print(f"{tokens:,} tokens in {len(docs)} documents; best of {args.repeats}.\n")
    print(f"| | Tokens a second | Time, with `{UPSTREAM}` as 1 |\n|---|--:|--:|")
    for name, speed in speeds.items():
        print(f"| {name} | {speed:,.0f} | {upstream / speed:,.1f} |")
    print(f"\nPeak memory: {without:.0f} MB without the component, {with_model:.0f} MB with it.")


def seconds(work: Callable, items: Iterable) -> float:
    start = time.process_time()
    for item in items:
        work(item)
    return time.process_time() - start


def peak_megabytes(texts: Sequence[str], model: str | None) -> float:
    nlp = spacy.load(UPSTREAM)
    if model:
        nlp.add_pipe("kernel_wsd", config={"model": model})
    seconds(nlp, texts)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def bert_speed(docs: Sequence[Doc], inventory: Inventory) -> float:
    """As GlossBERT works: each sentence is paired with each gloss of each ambiguous target."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    torch.set_num_threads(1)
    tokenizer, model = AutoTokenizer.from_pretrained(BERT), AutoModel.from_pretrained(BERT)
    sentences = [sentence for doc in docs for sentence in doc.sents]
    sentences = sentences[:: -(-len(sentences) // BERT_SENTENCES)]
    batches = []
    for sentence in sentences:
        for token in sentence:
            if (sense := token._.sense_info) and token == token._.sense_tokens[0]:
                rivals = inventory.senses(sense.lemma, sense.pos)
                if len(rivals) > 1:
                    pairs = [(sentence.text, f"{token}: {each.definition}") for each in rivals]
                    batches.append(tokenizer(pairs, padding=True, return_tensors="pt"))
    with torch.inference_mode():
        return sum(map(len, sentences)) / seconds(lambda batch: model(**batch), batches)


if __name__ == "__main__":
    main()
