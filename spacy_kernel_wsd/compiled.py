"""The one way in which this package calls numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., object])

# The releases whose private interface `_QuickCache` has been checked against.
_CHECKED_RELEASES = {(0, 68)}


def compiled(function: Function) -> Function:
    """Compile serially and without the GIL, which is safe under both threads and fork."""
    # Leave to reorder sums is what lets dot products use vector instructions.
    fastmath = {"reassoc", "contract"}
    dispatcher: Any = numba.njit(nogil=True, error_model="numpy", fastmath=fastmath)(function)
    try:
        if numba.version_info.short in _CHECKED_RELEASES:
            dispatcher._cache = _QuickCache(function)
        else:
            dispatcher.enable_caching()
    except RuntimeError:
        # A read-only install with no writable home compiles in each process.
        pass
    return cast(Function, dispatcher)


class _QuickCache(FunctionCache):
    """Loads cached code without first importing numba's whole compiler, a third of our start-up."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)
