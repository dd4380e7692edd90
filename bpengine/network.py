"""A network: its shape, and all its weights and biases in one flat vector."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bpengine import limits, passes
from bpengine.activations import ACTIVATIONS
from bpengine.arrays import Matrix, Vector
from bpengine.costs import COSTS
from bpengine.errors import InputError
from bpengine.experiment import Activation, Architecture, Cost


class Parameter(NamedTuple):
    """The weight from `source` into `neuron` of `layer`, or that neuron's bias. Layer 0 is the input."""

    layer: int
    neuron: int
    source: int | None = None


@dataclass(frozen=True, eq=False)
class Network:
    layers: tuple[int, ...]
    activations: tuple[Activation, ...]
    parameters: Vector

    @classmethod
    def start(cls, architecture: Architecture, seed: int) -> "Network":
        """Takes the weights that the architecture gives, or else draws them."""
        layers, init = architecture.layers, architecture.init
        parameters = np.zeros(limits.count_parameters(layers))
        network = cls(tuple(layers), tuple(architecture.activations), parameters)
        # RandomState's numbers are the same in every NumPy version, so a seed keeps its meaning.
        random = np.random.RandomState(seed)
        if architecture.weights is not None:
            _fill(network.weights, architecture.weights)
        elif init.kind == "uniform":
            parameters += random.uniform(-init.scale, init.scale, len(parameters))
        elif init.kind == "normal":
            parameters += random.normal(0, init.scale, len(parameters))
        else:
            for w, activation in zip(network.weights, network.activations, strict=True):
                gain = 2 if activation == "relu" else 1
                w += random.normal(0, init.scale * np.sqrt(gain / w.shape[1]), w.shape)
        if architecture.biases is not None:
            _fill(network.biases, architecture.biases)
        return network

    @property
    def weights(self) -> list[Matrix]:
        """Per layer; row j holds the weights into neuron j."""
        return self.unflatten(self.parameters)[0]

    @property
    def biases(self) -> list[Vector]:
        return self.unflatten(self.parameters)[1]

    def unflatten(self, flat: Vector) -> tuple[list[Matrix], list[Vector]]:
        """Views of a vector that has one entry per parameter: each layer's weights, and its biases."""
        weights, biases, start = [], [], 0
        for before, after in pairwise(self.layers):
            end = start + before * after
            weights.append(flat[start:end].reshape(after, before))
            start = end + after
            biases.append(flat[end:start])
        return weights, biases

    def index(self, parameter: Parameter) -> int:
        """Where a parameter lies in the flat vector."""
        layer, neuron, source = parameter
        if 0 < layer < len(self.layers):
            before, after = self.layers[layer - 1 : layer + 1]
            if 0 <= neuron < after and 0 <= (source or 0) < before:
                within = before * after + neuron if source is None else before * neuron + source
                return limits.count_parameters(self.layers[:layer]) + within
        raise InputError("There is no such weight or bias in this network.")

    def with_parameters(self, parameters: Vector) -> "Network":
        return replace(self, parameters=parameters)

    def compiled_form(self) -> tuple[np.ndarray, np.ndarray]:
        return np.array(self.layers), np.array([ACTIVATIONS.index(name) for name in self.activations])

    def respond(self, inputs: Matrix) -> list[Matrix]:
        """Every layer's activations, the input first, with one row per sample."""
        return list(passes.forward(*self.compiled_form(), self.parameters, inputs)[1])

    def predict(self, inputs: Matrix) -> Matrix:
        return self.respond(inputs)[-1]

    def evaluate(self, inputs: Matrix, targets: Matrix, cost: Cost) -> tuple[Vector, Matrix]:
        """Each sample's cost, and its outputs."""
        return passes.costs_and_outputs(
            *self.compiled_form(), self.parameters, inputs, targets, COSTS.index(cost)
        )


def _fill(views: Sequence[Matrix], values: Sequence[object]) -> None:
    for view, given in zip(views, values, strict=True):
        view[:] = given
