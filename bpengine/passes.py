"""One learning step: forward, backward, and only then the update."""

from typing import NamedTuple

from bpengine import equations
from bpengine.activations import activate
from bpengine.compiled import compiled_once
from bpengine.costs import CROSS_ENTROPY, cost_gradient
from bpengine.layers import Workspace, layer_at, output_and_targets


class Rule(NamedTuple):
    cost: int
    eta: float
    momentum: float
    l1: float
    l2: float
    train_biases: bool


@compiled_once
def forward(work: Workspace) -> None:
    for number in range(1, len(work.plan)):
        layer = layer_at(work, number)
        equations.weighted_sum(layer, layer_at(work, number - 1))
        activate(layer)


@compiled_once
def backward(work: Workspace, cost: int) -> None:
    last, y = output_and_targets(work)
    if cost == CROSS_ENTROPY:
        equations.cross_entropy_error(last, y)
    else:
        cost_gradient(cost, last, y)
        equations.output_error(last)
    for number in range(len(work.plan) - 2, 0, -1):
        equations.hidden_error(layer_at(work, number), layer_at(work, number + 1))


@compiled_once
def descend(work: Workspace, rule: Rule) -> None:
    for number in range(1, len(work.plan)):
        layer = layer_at(work, number)
        equations.bias_gradient(layer)
        equations.weight_gradient(layer, layer_at(work, number - 1))
        layer.w[:], layer.w_change[:] = equations.update(
            layer.w, layer.w_gradient, layer.w_change, rule.eta, rule.momentum, rule.l1, rule.l2
        )
        if rule.train_biases:
            layer.b[:], layer.b_change[:] = equations.update(
                layer.b, layer.b_gradient, layer.b_change, rule.eta, rule.momentum, l1=0.0, l2=0.0
            )
        else:
            layer.b_change[:] = 0.0
