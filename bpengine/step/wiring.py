"""Which weights and biases a network has, and where each lies in its one flat vector.

That vector holds each layer's weights, row by row, and then its biases. The skip edges come last.
An absent weight or bias keeps its place there, and stays 0.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

from bpengine.arrays import Flags, Matrix, Vector
from bpengine.errors import InputError
from bpengine.maths.terms import Name, Quantity

Neuron = tuple[int, int]
"""Its layer and its number. Layer 0 is the input."""


class Parameter(NamedTuple):
    """The weight from `source` into `neuron` of `layer`, or that neuron's bias. Layer 0 is the input.

    For a skip edge, `source` counts on from the end of the layer before, through the ones before that.
    """

    layer: int
    neuron: int
    source: int | None = None


class Marks(NamedTuple):
    """1 or 0 for each entry of the flat vector. They are shared, so nobody writes to them."""

    is_weight: Flags
    exists: Vector
    learns: Vector


@dataclass(frozen=True)
class Wiring:
    sizes: tuple[int, ...]
    skips: tuple[Parameter, ...] = ()
    absent: frozenset[Parameter] = frozenset()
    frozen: frozenset[Parameter] = frozenset()
    names: tuple[tuple[str, ...], ...] = ()
    """Of each layer's neurons, if they have any."""
    dropout: tuple[float, ...] = ()
    """Per hidden layer, the share of its neurons that a step switches off. It is empty if none has any."""

    @cached_property
    def starts(self) -> list[int]:
        """Where the parameters of layer 1, 2, … begin, and last the skip edges."""
        return [*accumulate(((inputs + 1) * neurons for inputs, neurons in pairwise(self.sizes)), initial=0)]

    @property
    def count(self) -> int:
        return self.starts[-1] + len(self.skips)

    def dropout_of(self, layer: int) -> float:
        return self.dropout[layer - 1] if 0 < layer <= len(self.dropout) else 0.0

    def unflatten(self, flat: Vector) -> tuple[list[Matrix], list[Vector]]:
        """Views of a flat vector: each layer's weights, and its biases."""
        weights, biases = [], []
        for (start, end), neurons in zip(pairwise(self.starts), self.sizes[1:], strict=True):
            weights.append(flat[start : end - neurons].reshape(neurons, -1))
            biases.append(flat[end - neurons : end])
        return weights, biases

    def of_skips(self, flat: Vector) -> Vector:
        return flat[self.starts[-1] :]

    def as_lists(self, flat: Vector) -> tuple[list[Any], list[Any]]:
        """As in a file: the weights and the biases, with None for each that is absent."""
        weights, biases = self.unflatten(np.ma.masked_array(flat, self.marks().exists == 0))
        return [each.tolist() for each in weights], [each.tolist() for each in biases]

    def has(self, parameter: Parameter) -> bool:
        return (self.is_ordinary(parameter) or parameter in self.skips) and parameter not in self.absent

    def has_biases(self, layer: int | None = None) -> bool:
        """Any in this layer, or in the whole network."""
        layers = [layer] if layer else range(1, len(self.sizes))
        return any(Parameter(each, j) not in self.absent for each in layers for j in range(self.sizes[each]))

    def is_ordinary(self, parameter: Parameter) -> bool:
        """Whether a fully connected network of these sizes has it."""
        (layer, neuron, source), sizes = parameter, self.sizes
        return 0 < layer < len(sizes) and 0 <= neuron < sizes[layer] and 0 <= (source or 0) < sizes[layer - 1]

    def into(self, layer: int, neuron: int) -> Iterator[Parameter]:
        """A neuron's weights, and last its bias."""
        skips = sorted(skip.source or 0 for skip in self.skips if skip[:2] == (layer, neuron))
        sources = (*range(self.sizes[layer - 1]), *skips, None)
        return filter(self.has, (Parameter(layer, neuron, source) for source in sources))

    def index(self, parameter: Parameter) -> int:
        """Where a parameter lies in the flat vector."""
        if not self.has(parameter):
            raise InputError("There is no such weight or bias in this network.")
        return self._index(parameter)

    def parameter_at(self, index: int) -> Parameter:
        """The opposite of `index`."""
        layer = bisect_right(self.starts, index)
        within = index - self.starts[layer - 1]
        if layer == len(self.sizes):
            return self.skips[within]
        inputs, neurons = self.sizes[layer - 1 : layer + 1]
        if within < inputs * neurons:
            return Parameter(layer, *divmod(within, inputs))
        return Parameter(layer, within - inputs * neurons)

    def edge(self, origin: Neuron, end: Neuron) -> Parameter:
        return Parameter(*end, sum(self.sizes[origin[0] + 1 : end[0]]) + origin[1])

    def origin(self, weight: Parameter) -> Neuron:
        """The opposite of `edge`."""
        layer, neuron = weight.layer - 1, weight.source or 0
        while layer > 0 and neuron >= self.sizes[layer]:
            layer, neuron = layer - 1, neuron - self.sizes[layer]
        return layer, neuron

    def reaches(self, layer: int) -> list[int]:
        """How many layers back the edges into this one begin: 1, and more for its skip edges."""
        return sorted({1, *(layer - self.origin(skip)[0] for skip in self.skips if skip.layer == layer)})

    def quantity(self, name: Name, parameter: Parameter) -> Quantity:
        if parameter.source is None:
            return Quantity(name, *parameter)
        layer, source = self.origin(parameter)
        return Quantity(name, parameter.layer, parameter.neuron, source, back=parameter.layer - layer)

    def parameter(self, quantity: Quantity) -> Parameter:
        """The opposite of `quantity`, for one without letters."""
        end = quantity.layer, int(quantity.neuron)
        if quantity.source is None:
            return Parameter(*end)
        return self.edge((quantity.layer - quantity.back, int(quantity.source)), end)

    @lru_cache(maxsize=16)  # noqa: B019  Equal wirings share their marks.
    def marks(self, train_biases: bool = True) -> Marks:
        is_weight = np.ones(self.count, np.bool_)
        for end, neurons in zip(self.starts[1:], self.sizes[1:], strict=True):
            is_weight[end - neurons : end] = False
        exists = self._without(self.absent, np.ones(self.count))
        return Marks(
            is_weight, exists, self._without(self.frozen, exists if train_biases else exists * is_weight)
        )

    def _without(self, parameters: Iterable[Parameter], marks: Vector) -> Vector:
        if indices := [*map(self._index, parameters)]:
            marks = marks.copy()
            marks[indices] = 0
        return marks

    def _index(self, parameter: Parameter) -> int:
        if not self.is_ordinary(parameter):
            return self.starts[-1] + self.skips.index(parameter)
        layer, neuron, source = parameter
        inputs, neurons = self.sizes[layer - 1 : layer + 1]
        return self.starts[layer - 1] + (
            inputs * neurons + neuron if source is None else inputs * neuron + source
        )
