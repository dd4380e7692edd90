"""What makes the equations fast. Nothing here knows about networks.

With NUMBA_DISABLE_JIT=1 none of the tuning runs, and the engine is plain NumPy.
"""

from bpengine.compiled.entry import entry_point, is_compiled
from bpengine.compiled.functions import exp, exp_and_expm1, flush_tiny, where
from bpengine.compiled.fusion import compiled, compiled_once, elementwise
from bpengine.compiled.machine import LANES, view

__all__ = [
    "LANES",
    "compiled",
    "compiled_once",
    "elementwise",
    "entry_point",
    "exp",
    "exp_and_expm1",
    "flush_tiny",
    "is_compiled",
    "view",
    "where",
]
