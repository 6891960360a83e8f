"""The one way in which this package calls numba."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


def compiled(function: Function) -> Function:
    """Compile serially and without the GIL, which is safe under both threads and fork."""
    # Leave to reorder sums is what lets dot products use vector instructions.
    options = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract"}}
    dispatcher = numba.njit(**options)(function)
    try:
        dispatcher.enable_caching()
    except RuntimeError:
        # A read-only install with no writable home compiles in each process.
        pass
    return cast(Function, dispatcher)
