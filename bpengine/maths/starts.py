"""How starting weights are drawn. Each way is one entry."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from bpengine.errors import N_


@dataclass(frozen=True)
class Entry:
    label: str
    square: Callable[[int, int, str], float]
    """Of a layer's inputs, neurons and activation: the square of the standard deviation, or of the bound."""
    is_uniform: bool = False
    draws_biases: bool = False
    """Otherwise they begin at 0."""


STARTS = {
    "scaled": Entry(
        N_("Fitted to each layer"), lambda inputs, _, function: (2 if "relu" in function else 1) / inputs
    ),
    "glorot": Entry("Glorot (Xavier)", lambda inputs, neurons, _: 6 / (inputs + neurons), is_uniform=True),
    "he": Entry("He (Kaiming)", lambda inputs, *_: 2 / inputs),
    "uniform": Entry(N_("Uniform"), lambda *_: 1, is_uniform=True, draws_biases=True),
    "normal": Entry(N_("Normal"), lambda *_: 1, draws_biases=True),
}
if TYPE_CHECKING:
    InitKind = str
else:
    InitKind = Literal[tuple(STARTS)]
