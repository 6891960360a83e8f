"""The one way in which this package calls numba."""

import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic, overload
from numba.extending import register_jitable as inner  # for what compiled functions call
from platformdirs import user_cache_path

__all__ = ["compiled", "inner", "prefetch"]

Function = TypeVar("Function", bound=Callable[..., object])

# Serial and without the GIL, which is safe under both threads and fork. Leave to reorder sums is
# what lets dot products use vector instructions.
_OPTIONS: Any = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract"}}
_SETTING = threading.Lock()


def compiled(function: Function) -> Function:
    """Compile on first call, and keep the code in the user's cache folder if that can be done."""
    if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        # Hashes wrap around on purpose.
        return np.errstate(over="ignore")(function)
    uncached: Any = numba.njit(**_OPTIONS)(function)
    try:
        cached = _cached(function)
    except (OSError, RuntimeError):
        return cast(Function, uncached)

    @wraps(function)
    def call(*arguments: Any) -> Any:
        nonlocal cached
        try:
            return cached(*arguments)
        except Exception:
            # A damaged cache raises almost anything. A fault of the function's own comes again.
            damaged, cached = cached, uncached
            with suppress(Exception):
                damaged.recompile()  # This empties the cache, for the next process to fill.
            return uncached(*arguments)

    return cast(Function, call)


def prefetch(array: np.ndarray, at: Any, byte: int = 0) -> None:
    """Ask for an item, or some byte of a row, early, so that the waits for several places in memory overlap.
    It reads nothing, and so `at` may lie outside the array."""


@overload(prefetch)
def _compiled_prefetch(array, at, byte=0):  # type: ignore[no-untyped-def]
    return lambda array, at, byte=0: _prefetch(
        np.int64(array.ctypes.data) + np.int64(at) * array.strides[0] + byte
    )


@intrinsic
def _prefetch(_: Any, address: Any) -> tuple:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer, number = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, number, number, number])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        # To read, into every cache, as data.
        builder.call(hint, [builder.inttoptr(arguments[0], pointer), *map(number, (0, 3, 1))])

    return numba.void(address), generate


def _cached(function: Callable) -> Any:
    """numba would write inside the package, where files outlive an uninstall and shadow it."""
    config: Any = numba.config
    with _SETTING:
        chosen = config.CACHE_DIR
        folder = Path(chosen or user_cache_path("spacy-kernel-wsd"))
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        config.CACHE_DIR = str(folder)
        try:
            return numba.njit(cache=True, **_OPTIONS)(function)
        finally:
            config.CACHE_DIR = chosen
