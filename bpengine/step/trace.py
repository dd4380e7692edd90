"""The trace: every number of one learning step. Everything that Backflow shows is read from here."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bpengine.arrays import Matrix, Vector
from bpengine.maths.activations import Activation
from bpengine.maths.terms import Name
from bpengine.shown import Shown
from bpengine.step.network import Network
from bpengine.step.set_up import Training
from bpengine.step.wiring import Wiring

FIELDS: dict[Name, tuple[str, str]] = {
    "value": ("weights_before", "biases_before"),
    "gradient": ("weight_gradient", "bias_gradient"),
    "previous": ("previous_weight_change", "previous_bias_change"),
    "change": ("weight_change", "bias_change"),
    "updated": ("weights", "biases"),
}
"""What a `LayerTrace` calls them, for its weights and for its biases."""


@dataclass(frozen=True, eq=False)
class LayerTrace:
    """The first six arrays have one row per sample. Gradients are of the whole batch.

    An absent weight or bias is 0, and so is its gradient.
    """

    activation: Activation
    z: Matrix
    a: Matrix
    slope: Matrix
    """σ′(z)"""
    arriving: Matrix | None
    """∂C/∂a, the error at the neuron's output; e is its negative. None where cross-entropy cancels it."""
    delta: Matrix
    mask: Matrix | None
    """With dropout, the factor in a and δ: 0 for a neuron that is off."""
    weight_gradient: Matrix
    bias_gradient: Vector
    previous_weight_change: Matrix
    previous_bias_change: Vector
    weight_change: Matrix
    bias_change: Vector
    weights_before: Matrix
    biases_before: Vector
    weights: Matrix
    biases: Vector
    memory: dict[Name, tuple[Matrix, Vector]]
    """What the optimiser remembers of the weights and of the biases, after the step and before it."""

    @property
    def of_parameters(self) -> dict[Name, tuple[Matrix, Vector]]:
        """All that it holds for each weight and for each bias."""
        return {name: (getattr(self, w), getattr(self, b)) for name, (w, b) in FIELDS.items()} | self.memory


def fields_of(pairs: dict[Name, tuple[Matrix, Vector]]) -> dict[str, Any]:
    """The opposite of `of_parameters`."""
    fields: dict[str, Any] = {"memory": {name: pair for name, pair in pairs.items() if name not in FIELDS}}
    for name, (of_weights, of_biases) in FIELDS.items():
        fields[of_weights], fields[of_biases] = pairs[name]
    return fields


@dataclass(frozen=True, eq=False)
class Trace(Shown):
    training: Training
    network: Network
    """The one that took the step, as it was before. Its wiring has dropout only if the step had."""
    inputs: Matrix
    targets: Matrix
    sample_costs: Vector
    layers: list[LayerTrace]
    """The layers after the input."""
    skips: dict[Name, Vector]
    """By the names of `of_parameters`, a number for each of `wiring.skips`."""
    gradient: Vector
    """All gradients again, as one flat vector."""
    parameters: Vector
    """All new weights and biases again, as one flat vector."""

    @property
    def wiring(self) -> Wiring:
        return self.network.wiring

    def flat(self, name: Name) -> Vector:
        """Something that all weights and biases have, in the order of `parameters`."""
        return np.concatenate(
            [*(np.append(*each.of_parameters[name]) for each in self.layers), self.skips[name]]
        )

    @property
    def cost(self) -> float:
        """The mean over the batch, or the sum, before the update."""
        return float(self.sample_costs.sum() / self.training.divisor(len(self.inputs)))

    def cost_with(self, parameters: Vector) -> float:
        """Of the same batch, and with the same neurons off."""
        return self.network.with_parameters(parameters).batch_cost(self.inputs, self.targets, self.training)

    @property
    def input_error(self) -> Matrix:
        """∂C/∂x: the error carried one layer further back, to the inputs."""
        error = self.layers[0].delta @ self.layers[0].weights_before
        for edge, w in zip(self.wiring.skips, self.skips["value"], strict=True):
            layer, neuron = self.wiring.origin(edge)
            if layer == 0:
                error[:, neuron] += w * self.layers[edge.layer - 1].delta[:, edge.neuron]
        return error
