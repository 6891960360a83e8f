"""The one way in which this package calls numba, which is imported only when first needed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np

Function = TypeVar("Function", bound=Callable[..., object])

_interpreting = ContextVar("interpreting", default=False)
_unregistered: list[Callable] = []


def compiled(function: Function) -> Function:
    """Compile on first call, and keep the code in the user's cache folder if that can be done."""
    # Hashes wrap around on purpose.
    plain, machine = np.errstate(over="ignore")(function), None

    @wraps(function)
    def call(*arguments: Any) -> Any:
        nonlocal machine
        if _interpreting.get():
            return plain(*arguments)
        if machine is None:
            from . import backend

            machine = backend.prepare(function, _unregistered) or plain
        return machine(*arguments)

    return cast(Function, call)


def inner(function: Function) -> Function:
    """For what compiled functions call. Its sums keep the order in which they are written."""
    _unregistered.append(function)
    return function


def prefetch(array: np.ndarray, at: Any, byte: int = 0) -> None:
    """Ask for an item, or some byte of a row, early, so that the waits for several places in memory
    overlap. It reads nothing, and so `at` may lie outside the array."""


@contextmanager
def interpreted() -> Iterator[None]:
    """For a few tokens, plain Python has finished before numba would have started."""
    token = _interpreting.set(True)
    try:
        yield
    finally:
        _interpreting.reset(token)
