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
from numba.extending import register_jitable as inner  # for what compiled functions call
from platformdirs import user_cache_path

__all__ = ["compiled", "inner"]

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
