"""One learning step: forward, backward, and only then the update. Layer `depth` is the output."""

from bpengine import equations
from bpengine.compiled import compiled
from bpengine.layer import Settings
from bpengine.maths.activations import activate
from bpengine.maths.costs import CROSS_ENTROPY, cost_gradient
from bpengine.maths.optimisers import optimise
from bpengine.step.workspace import END, START, Layers, Workspace, layer_at, skip_at


@compiled
def forward(layers: Layers, depth: int, work: Workspace, is_thinned: bool) -> None:
    for number in range(1, depth + 1):
        layer = layer_at(layers, number)
        equations.weighted_sum(layer, layer_at(layers, number - 1))
        for skip in range(len(work.skips)):
            if work.skips[skip, END] == number:
                equations.skip_sum(skip_at(layers, work, skip))
        activate(layer)
        if is_thinned and work.dropout[number]:
            equations.drop_activations(layer)


@compiled
def backward(layers: Layers, depth: int, work: Workspace, cost: int) -> None:
    last, y = layer_at(layers, depth), layer_at(layers, depth + 1).a
    if cost == CROSS_ENTROPY:
        equations.cross_entropy_error(last, y)
    else:
        cost_gradient(cost, last, y)
        equations.output_error(last)
    for number in range(depth - 1, 0, -1):
        equations.hidden_error(layer_at(layers, number), layer_at(layers, number + 1))
        for skip in range(len(work.skips)):
            if work.skips[skip, START] == number:
                equations.skip_error(skip_at(layers, work, skip))
        if work.dropout[number]:
            equations.drop_errors(layer_at(layers, number))


@compiled
def descend(layers: Layers, depth: int, work: Workspace, settings: Settings) -> None:
    m = layer_at(layers, 0).a.shape[1] if settings.averages else 1
    for number in range(1, depth + 1):
        layer = layer_at(layers, number)
        equations.bias_gradient(layer, m)
        equations.weight_gradient(layer, layer_at(layers, number - 1), m)
    for skip in range(len(work.skips)):
        equations.skip_gradient(skip_at(layers, work, skip), m)
    optimise(settings.optimiser, (work.parameters, settings))
