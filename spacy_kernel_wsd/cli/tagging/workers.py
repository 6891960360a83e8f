"""Tagging and formatting batches, in this process or in several."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from spacy import attrs
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from threadpoolctl import threadpool_limits

from ...errors import WsdError
from ...pipeline.loading import component_of, load_pipeline
from ..main import STOP_SIGNALS
from .batches import Piece, Run
from .formats import FORMATS

_BATCHES_PER_PROCESS = 3
"""Enough in flight that no worker waits for another, and few enough that memory stays flat."""
_NEW_STRINGS = 200_000
"""spaCy keeps some 400 bytes for each word that it has seen, so after these it is loaded anew."""


class Job(NamedTuple):
    model: str
    pipeline: str | None
    settings: dict[str, Any]
    format: str


class Worker:
    """Holds the loaded pipeline."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._load()
        # What the first text makes ready is then shared with any forked processes.
        self.tag([Piece("", 0, "A word or two.")])

    def _load(self) -> None:
        self.nlp = load_pipeline(self.job.model, self.job.pipeline, **self.job.settings)
        self._most_strings = len(self.nlp.vocab.strings) + _NEW_STRINGS
        if isinstance(self.nlp.tokenizer, Tokenizer):
            # By default it remembers only the first 10,000 words that it meets.
            self.nlp.tokenizer.max_cache_size = _NEW_STRINGS
            if len(self.nlp.pipeline) == 1:
                _describe_words_less(self.nlp.vocab, keep_norms=self.job.format == "spacy")
        # This process is ours. By default it would collect garbage many times in each batch.
        gc.freeze()
        gc.set_threshold(200_000)

    def _forget_words(self) -> None:
        """spaCy's memory zones would do so too, but they switch off the tokenizer's cache."""
        model = component_of(self.nlp).sense_model
        del self.nlp
        gc.unfreeze()
        gc.collect()
        self._load()
        # Its folder may have been overwritten meanwhile.
        component_of(self.nlp).sense_model = model

    def __reduce__(self) -> tuple[type, tuple[Job]]:
        """A forked process shares the loaded model; any other loads its own."""
        return Worker, (self.job,)

    def tag(self, batch: list[Piece]) -> list[Any]:
        if len(self.nlp.vocab.strings) > self._most_strings:
            self._forget_words()
        nlp, format = self.nlp, FORMATS[self.job.format]
        docs = nlp.pipe(
            [Doc(nlp.vocab).from_bytes(piece.doc) if piece.doc else piece.text for piece in batch]
        )
        return [format.fragment(doc, piece) for doc, piece in zip(docs, batch, strict=True)]


def _describe_words_less(vocab: Any, keep_norms: bool) -> None:
    """spaCy works out some twenty attributes of each new word, for components that are absent."""
    wanted = {attrs.LANG, attrs.IS_ALPHA, attrs.IS_SPACE, *[attrs.NORM] * keep_norms}
    getters = vocab.lex_attr_getters.items()
    vocab.lex_attr_getters = {name: getter for name, getter in getters if name in wanted}


@contextmanager
def running(job: Job, processes: int) -> Iterator[Run]:
    worker = Worker(job)
    if processes == 1:
        yield partial(map, worker.tag)
        return
    pool = ProcessPoolExecutor(processes, initializer=_start, initargs=(worker,))
    try:
        yield partial(_spread, pool, processes * _BATCHES_PER_PROCESS)
    except BrokenProcessPool:
        raise WsdError(
            "a worker process died, perhaps for lack of memory. Try fewer --processes."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _spread(
    pool: ProcessPoolExecutor, in_flight: int, batches: Iterator[list[Piece]]
) -> Iterator[list[Any]]:
    pending: deque[Future[list[Any]]] = deque()
    for batch in batches:
        pending.append(pool.submit(_tag, batch))
        if len(pending) == in_flight:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


_worker: Worker
"""Set only in a pool's processes, whose tasks have no other way to keep a model."""


def _start(worker: Worker) -> None:
    global _worker
    _worker = worker
    threadpool_limits(1)
    # Ctrl-C reaches the whole group, and is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for each in STOP_SIGNALS:
        if callable(signal.getsignal(each)):
            signal.signal(each, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _tag(batch: list[Piece]) -> list[Any]:
    return _worker.tag(batch)


def _end_with_parent() -> None:
    """A pool's process would otherwise wait for ever once its parent is killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
