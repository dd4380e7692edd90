"""Questions to ask of a run. None of them changes it.

The long ones yield the share done as they go, and `finish` waits for their result:

    >>> from bpengine import Run, load
    >>> finish(check_all(Run(load("mazur")))).checked
    12
"""

from bpengine.analysis.gradient_check import Check, CheckOfAll, check_all, check_gradient
from bpengine.analysis.landscape import Landscape, landscape, steepest_pair
from bpengine.analysis.sweep import Sweep, Trial, run_rates, run_seeds
from bpengine.analysis.true_gradient import Arrow, Comparison, compare_gradients
from bpengine.work import Work, finish

__all__ = [
    "Arrow",
    "Check",
    "CheckOfAll",
    "Comparison",
    "Landscape",
    "Sweep",
    "Trial",
    "Work",
    "check_all",
    "check_gradient",
    "compare_gradients",
    "finish",
    "landscape",
    "run_rates",
    "run_seeds",
    "steepest_pair",
]
