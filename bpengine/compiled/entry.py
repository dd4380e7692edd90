"""The doors from Python into compiled code, and the cache on disk behind them."""

import hashlib
import sys
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np

from bpengine.compiled.machine import CPU_FEATURES, OPTIONS, SETTINGS, Function

_PACKAGE = Path(__file__).parent.parent
_SOURCES = ("activations", "costs", "equations", "layers", "loops", "passes", "compiled/*")
_entry_points: list[Any] = []


def entry_point(function: Function) -> Function:
    """Compiles the function at its first call, or loads it from the cache. It runs without the GIL."""
    if SETTINGS.DISABLE_JIT:
        # Compiled code does not warn of overflow either.
        return np.errstate(all="ignore")(function)
    # Numba notices changes only in the function's own file, but it names the cache after the function.
    function.__qualname__ += f"_{_fingerprint()}"
    try:
        dispatcher = numba.njit(function, nogil=True, cache=True, **OPTIONS)
    except RuntimeError:  # There is no folder to write to.
        dispatcher = numba.njit(function, nogil=True, **OPTIONS)
    _entry_points.append(dispatcher)
    return cast(Function, dispatcher)


def is_compiled() -> bool:
    """Whether the engine can start without compiling first."""
    return all(entry.signatures or _is_cached(entry) for entry in _entry_points)


def _is_cached(entry: Any) -> bool:
    folder = entry.stats.cache_path
    return folder is not None and any(Path(folder).glob(f"*.{entry.__qualname__}-*.nbc"))


@cache
def _fingerprint() -> str:
    """Changes with anything that the machine code depends on."""
    tools = (sys.version, numba.__version__, SETTINGS.CPU_NAME, CPU_FEATURES)
    files = sorted(path for pattern in _SOURCES for path in _PACKAGE.glob(f"{pattern}.py"))
    return hashlib.sha256(repr(tools).encode() + b"".join(map(Path.read_bytes, files))).hexdigest()[:16]
