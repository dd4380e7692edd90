"""Someone's own numbers for a step, with the digits that each was written in."""

import math
from collections.abc import Iterator, Mapping
from decimal import Decimal
from difflib import get_close_matches
from typing import Any, NamedTuple

import numpy as np

from bpengine.errors import InputError
from bpengine.maths.terms import Name, Quantity, Term, leaves
from bpengine.numerals import read_number
from bpengine.step.rules import over_batch
from bpengine.step.trace import FIELDS
from bpengine.step.working import Block, Working

NEURON_KEYS: tuple[Name, ...] = ("z", "a", "slope", "arriving", "delta")
SKIP_KEYS: dict[str, Name] = {"gradient": "gradient", "change": "change", "weight": "updated"}
# They say which numbers are meant, and are none themselves.
LABELS = ("step", "samples", "kept", "from", "to")


class Written(NamedTuple):
    """Two arrays of one shape. A unit is what a number's last digit is worth, and NaN where there is none."""

    values: Block
    units: Block

    @property
    def is_there(self) -> Any:
        return ~np.isnan(self.units)


class Given(dict[Term, Written]):
    """By family, and the batch's cost by its term."""

    def __init__(self, working: Working) -> None:
        self.working = working
        self.keys_of: dict[tuple[Term, tuple[int, ...] | None], tuple[str, str]] = {}
        """The key of a family or of one number, and the axes that its indices stand for."""

    def put(self, quantity: Quantity, number: object, key: str = "") -> tuple[Term, tuple[int, ...]]:
        """One number, and where it went."""
        family = quantity.family
        shape = self.working.evaluate(family).shape
        indices = (quantity.sample, quantity.neuron, quantity.source)
        at = tuple(
            index if isinstance(index, int) and size > 1 else 0
            for index, size in zip(indices, shape, strict=True)
        )
        written = self.setdefault(family, Written(np.zeros(shape), np.full(shape, np.nan)))
        written.values[at], written.units[at] = read(number, key)
        self.keys_of[family, at] = key, ""
        return family, at

    def put_all(self, term: Term, numbers: object, key: str, axes: str) -> None:
        """`axes` are those of s, j and k that the key has."""
        shape = self.working.evaluate(term).shape
        needed = tuple(size for letter, size in zip("sjk", shape, strict=True) if letter in axes)
        values, units = np.array([read(each, key) for each in _fitted(numbers, needed, key).flat]).T
        self[term] = Written(values.reshape(shape), units.reshape(shape))
        self.keys_of[term, None] = key, axes

    def key(self, term: Term, at: tuple[int, ...]) -> str:
        key, axes = self.keys_of.get((term, at)) or self.keys_of[term, None]
        return key + "".join(f"[{index}]" for letter, index in zip("sjk", at, strict=True) if letter in axes)


def family_of(term: Term) -> Quantity:
    return next(leaves(term))


def read(number: object, key: str) -> tuple[float, float]:
    """Its value, and what its last digit is worth."""
    if number is None:
        return 0.0, math.nan
    if isinstance(number, bool) or not isinstance(number, int | float | Decimal | str):
        raise InputError("{key} must hold numbers, in lists of equal length.", key=key)
    try:
        written = read_number(number) if isinstance(number, str) else Decimal(str(number))
    except ValueError:
        raise InputError("{key} must hold numbers, in lists of equal length.", key=key) from None
    exponent = written.as_tuple().exponent
    return float(written), 10.0 ** min(exponent, 0) if isinstance(exponent, int) else 0.0


def from_document(document: object, working: Working) -> Given:
    """Any part of what `backflow trace --json` prints."""
    given, trace, depth = Given(working), working.trace, len(working.activations)
    cost = Quantity("cost", depth)
    outer: dict[str, tuple[Term, str]] = {
        "inputs": (Quantity("a", 0), "sj"),
        "targets": (Quantity("target", depth), "sj"),
        "sample_costs": (cost, "s"),
        "cost": (over_batch(cost, trace.training), ""),
        "input_gradient": (Quantity("arriving", 0), "sj"),
    }
    for key, numbers in entries(document, [*outer, "layers", "skips"]):
        if key == "layers":
            for index, layer in items(numbers, key, depth):
                known = dict(_of_layer(index + 1, working))
                for name, part in entries(layer, [*known], f"layers[{index}]"):
                    given.put_all(known[name][0], part, f"layers[{index}].{name}", known[name][1])
        elif key == "skips":
            for index, skip in items(numbers, key, len(trace.wiring.skips)):
                for name, part in entries(skip, [*SKIP_KEYS], f"skips[{index}]"):
                    quantity, own = (
                        trace.wiring.quantity(SKIP_KEYS[name], trace.wiring.skips[index]),
                        f"skips[{index}].{name}",
                    )
                    given.put(quantity, one(part, own), own)
        else:
            given.put_all(outer[key][0], numbers, key, outer[key][1])
    return given


def entries(
    section: object, known: list[str], within: str = "", labels: tuple[str, ...] = LABELS
) -> Iterator[tuple[str, object]]:
    """Without those that are null."""
    if not isinstance(section, Mapping):
        raise InputError("{key} must be keys and values in curly brackets.", key=within or "JSON")
    for name, numbers in section.items():
        if name in known and numbers is not None:
            yield name, numbers
        elif name not in (*known, *labels):
            key = f"{within}.{name}".lstrip(".")[:100]
            choices = get_close_matches(str(name)[:100], known, 1, 0.8) or known
            raise InputError(
                "{key}: there is no such key. Try: {choices}.", key=key, choices=", ".join(choices)
            )


def one(number: object, key: str) -> object:
    return _fitted(number, (), key).item()


def _of_layer(layer: int, working: Working) -> Iterator[tuple[str, tuple[Term, str]]]:
    for name in NEURON_KEYS:
        if Quantity(name, layer) in working.rules:
            yield name, (Quantity(name, layer), "sj")
    for name in SKIP_KEYS.values():
        yield FIELDS[name][0], (Quantity(name, layer, "j", "k"), "jk")
        yield FIELDS[name][1], (Quantity(name, layer), "j")


def items(section: object, key: str, count: int) -> Iterator[tuple[int, object]]:
    """A list may stop early, and have null for what is left out."""
    if not isinstance(section, list | tuple):
        raise InputError("{key} must be a list in square brackets.", key=key)
    if len(section) > count:
        raise InputError(
            "{key} has {count} entries, but needs {needed}.", key=key, count=len(section), needed=count
        )
    return ((index, item) for index, item in enumerate(section) if item is not None)


def _fitted(numbers: object, needed: tuple[int, ...], key: str) -> np.ndarray:
    """An axis of length 1 may be missing or extra: one sample needs no batch, and a column is a row."""
    array = np.array(_as_lists(numbers, key), dtype=object)
    shape, wanted = ([size for size in each if size != 1] for each in (array.shape, needed))
    if shape == wanted:
        return array.reshape(needed)
    if any(isinstance(each, list) for each in array.flat):
        raise InputError("{key} must hold numbers, in lists of equal length.", key=key)
    shapes = {"shape": _shape(array.shape), "needed": _shape(needed)}
    if shape == wanted[::-1]:
        raise InputError(
            "{key} is transposed: it is {shape}, but must be {needed}. "
            "Weights have a row for each neuron that they lead into, and all else a row for each sample.",
            key=key,
            **shapes,
        )
    raise InputError("{key} has the shape {shape}, but must be {needed}.", key=key, **shapes)


def _as_lists(numbers: Any, key: str, depth: int = 0) -> object:
    """NumPy's, PyTorch's and JAX's arrays know how, and TensorFlow's through NumPy."""
    if hasattr(numbers, "tolist"):
        return numbers.tolist()
    if hasattr(numbers, "__array__"):
        return np.asarray(numbers).tolist()
    if depth > 4:
        raise InputError("{key} must hold numbers, in lists of equal length.", key=key)
    return (
        [_as_lists(each, key, depth + 1) for each in numbers]
        if isinstance(numbers, list | tuple)
        else numbers
    )


def _shape(sizes: tuple[int, ...]) -> str:
    return " × ".join(map(str, sizes)) or "1"
