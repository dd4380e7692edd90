"""What becomes of a step when some of its numbers are replaced and the work goes on correctly from there.

Each function returns a new trace. `index` counts the trace's layers from 0.
"""

from dataclasses import replace

import numpy as np

from app.classroom.questions import Value
from bpengine import LayerTrace, Trace
from bpengine.arrays import Matrix, Vector
from bpengine.network import Network
from bpengine.training import trace_step


def entering(trace: Trace, index: int) -> Matrix:
    """The activations that enter a layer."""
    return trace.layers[index - 1].a if index else trace.inputs


def with_value(trace: Trace, value: Value, number: float) -> Trace:
    index, place = value.layer - 1, (value.sample, value.neuron)
    layer = trace.layers[index]
    match value.kind:
        case "activation":
            return _with_activation(trace, index, place, number)
        case "error" if layer.arriving is not None:
            return with_arriving(trace, index, _put(layer.arriving, place, -number))
        case "delta":
            return with_delta(trace, index, _put(layer.delta, place, number))
    return trace  # Nothing follows from a new weight or bias.


def with_arriving(trace: Trace, index: int, arriving: Matrix, slope: Matrix | None = None) -> Trace:
    layer = trace.layers[index]
    slope = layer.slope if slope is None else slope
    trace = _with_layer(trace, index, replace(layer, arriving=arriving, slope=slope))
    return with_delta(trace, index, arriving * slope)


def with_delta(trace: Trace, index: int, delta: Matrix) -> Trace:
    trace = _with_layer(trace, index, replace(trace.layers[index], delta=delta))
    trace = with_gradients(trace, index, delta.T @ entering(trace, index) / len(delta), delta.mean(axis=0))
    if index == 0:
        return trace
    return with_arriving(trace, index - 1, delta @ trace.layers[index].weights_before)


def with_gradients(trace: Trace, index: int, of_weights: Matrix, of_biases: Vector) -> Trace:
    layer, rate = trace.layers[index], trace.training.learning_rate
    # Momentum and regularisation do not depend on the gradient, so their share of the change stays.
    weight_change = layer.weight_change - rate * (of_weights - layer.weight_gradient)
    bias_change = layer.bias_change - rate * (of_biases - layer.bias_gradient) * trace.training.train_biases
    layer = replace(layer, weight_gradient=of_weights, bias_gradient=of_biases)
    return with_changes(_with_layer(trace, index, layer), index, weight_change, bias_change)


def with_changes(trace: Trace, index: int, of_weights: Matrix, of_biases: Vector) -> Trace:
    old = trace.layers[index]
    new = replace(
        old,
        weight_change=of_weights,
        bias_change=of_biases,
        weights=old.weights_before + of_weights,
        biases=old.biases_before + of_biases,
    )
    trace = _with_layer(trace, index, new)
    gradient = _flat([(layer.weight_gradient, layer.bias_gradient) for layer in trace.layers])
    parameters = _flat([(layer.weights, layer.biases) for layer in trace.layers])
    return replace(trace, gradient=gradient, parameters=parameters)


def _with_activation(trace: Trace, index: int, place: tuple[int, int], a: float) -> Trace:
    old, later = trace.layers[index], trace.layers[index + 1 :]
    # By hand, these two slopes are worked out from a.
    slope = {"sigmoid": a * (1 - a), "tanh": 1 - a * a}.get(old.activation, old.slope[place])
    new = replace(old, a=_put(old.a, place, a), slope=_put(old.slope, place, slope))
    trace = _with_layer(trace, index, new)
    if later:
        rest = Network(
            (new.a.shape[1], *(len(layer.biases) for layer in later)),
            tuple(layer.activation for layer in later),
            _flat([(layer.weights_before, layer.biases_before) for layer in later]),
        )
        previous = _flat([(layer.previous_weight_change, layer.previous_bias_change) for layer in later])
        step = trace_step(rest, previous, new.a, trace.targets, trace.training)
        trace = replace(trace, layers=trace.layers[: index + 1] + step.layers)
        return with_arriving(trace, index, step.input_error)
    miss = new.a - trace.targets
    if trace.training.cost == "cross_entropy":
        return with_delta(trace, index, miss)
    return with_arriving(trace, index, 2 * miss if trace.training.cost == "squared" else miss)


def _with_layer(trace: Trace, index: int, layer: LayerTrace) -> Trace:
    return replace(trace, layers=[*trace.layers[:index], layer, *trace.layers[index + 1 :]])


def _put(matrix: Matrix, place: tuple[int, int], number: float) -> Matrix:
    copy = matrix.copy()
    copy[place] = number
    return copy


def _flat(layers: list[tuple[Matrix, Vector]]) -> Vector:
    return np.concatenate([part.ravel() for layer in layers for part in layer])
