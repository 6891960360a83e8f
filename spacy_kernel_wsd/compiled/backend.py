"""All that touches numba itself."""

import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.extending import intrinsic, overload, register_jitable
from platformdirs import user_cache_path

from . import prefetch

# Serial and without the GIL, which is safe under both threads and fork. Leave to reorder sums is
# what lets dot products use vector instructions.
_OPTIONS: Any = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract"}}
_SETTING = threading.Lock()


def prepare(function: Callable, unregistered: list[Callable]) -> Callable | None:
    """The compiled function, or None if numba is switched off. It may call those `unregistered`."""
    if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        return None
    with _SETTING:
        while unregistered:
            register_jitable(fastmath={"contract"}, error_model="numpy")(unregistered.pop())
    uncached: Any = numba.njit(**_OPTIONS)(function)
    try:
        cached = _cached(function)
    except (OSError, RuntimeError):
        return uncached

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

    return call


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


class _QuickCache(FunctionCache):
    """numba makes its whole compiler ready before it looks in a cache, which takes 0.3 s and 50 MB.
    Code that is found needs only the runtime, and after a miss the compiler readies itself."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        return self._load_overload(sig, target_context)  # type: ignore[attr-defined]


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
            dispatcher: Any = numba.njit(**_OPTIONS)(function)
            dispatcher._cache = _QuickCache(function)
            return dispatcher
        finally:
            config.CACHE_DIR = chosen
