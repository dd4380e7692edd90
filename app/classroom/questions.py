"""Which number of a learning step a question asks for."""

from typing import Literal

from bpengine import InputError, Trace
from bpengine.experiment import Positive
from bpengine.schema import Count, Model

# "error" is the neuron notation's e = −∂C/∂a. "weight" and "bias" are the values after the update.
Kind = Literal["activation", "delta", "error", "weight", "bias"]


class Value(Model):
    """Layer 1 is the first after the input. Neurons, sources and the batch's samples count from 0."""

    kind: Kind
    layer: Positive
    neuron: Count
    source: Count = 0
    """Of a weight: the neuron that its edge comes from."""
    sample: Count = 0
    """Weights and biases belong to the whole batch, and ignore it."""

    def of(self, trace: Trace) -> float:
        """This number in the trace."""
        try:
            layer = trace.layers[self.layer - 1]
            match self.kind:
                case "activation":
                    return float(layer.a[self.sample, self.neuron])
                case "delta":
                    return float(layer.delta[self.sample, self.neuron])
                case "weight":
                    return float(layer.weights[self.neuron, self.source])
                case "bias":
                    return float(layer.biases[self.neuron])
                case "error" if layer.arriving is not None:
                    return 0.0 - float(layer.arriving[self.sample, self.neuron])
        except IndexError:
            raise InputError("There is no such value in this step.") from None
        raise InputError("With cross-entropy the output layer has no error e of its own. Ask for δ instead.")

    @property
    def turn(self) -> tuple[int, int, bool]:
        """Sorts values in the order in which a step computes them."""
        if self.kind == "activation":
            return 0, self.layer, False
        if self.kind in ("error", "delta"):
            return 1, -self.layer, self.kind == "delta"
        return 2, 0, False
