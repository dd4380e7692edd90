"""What makes the equations fast. Nothing here knows about networks.

With NUMBA_DISABLE_JIT=1 none of the tuning runs, and the engine is plain NumPy.
"""

from bpengine.compiled.elementwise import decay, flush_tiny, where
from bpengine.compiled.entry import entry_point, is_compiled
from bpengine.compiled.fusion import compiled, compiled_once
from bpengine.compiled.machine import LANES, view

__all__ = [
    "LANES",
    "compiled",
    "compiled_once",
    "decay",
    "entry_point",
    "flush_tiny",
    "is_compiled",
    "view",
    "where",
]
