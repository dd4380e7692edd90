"""One step as a PyTorch script, written out layer by layer. Autograd finds its gradients."""

from collections.abc import Iterator

import numpy as np

from bpengine.arrays import Vector
from bpengine.errors import InputError
from bpengine.export.scripts import literal
from bpengine.maths.activations import ACTIVATIONS
from bpengine.maths.costs import COSTS
from bpengine.maths.optimisers import OPTIMISERS, before
from bpengine.step.trace import Trace
from bpengine.step.wiring import Wiring

MOST_INPUTS = 1_000_000

SCRIPT = '''\
"""One learning step from Backflow, taken with autograd. With --json it prints what `backflow check` takes."""

import json
import sys

import torch
from torch import nn

torch.set_default_dtype(torch.float64)

TITLE = {title!r}

# The batch, as the network gets it: a row for each sample.
x = torch.tensor({inputs}, requires_grad=True)
y = torch.tensor({targets})

# Row j holds the weights into neuron j.
{parameters}

{forward}
costs = {costs}
cost = costs.{reduction}()

for z in [{sums}]:
    z.retain_grad()
cost.backward()

# An error is of one sample's own cost{divided}.
numbers = {{
    "cost": cost.item(),
    "input_gradient": (x.grad{times}).tolist(),
    "layers": [
{layers}
    ],
    "skips": [{skips}],
}}

{update}

if __name__ == "__main__":
    if "--json" in sys.argv:
        print(json.dumps(numbers))
    else:
        print("cost", numbers["cost"])
        print("input_gradient", numbers["input_gradient"])
        for kind in ("layers", "skips"):
            for index, part in enumerate(numbers[kind]):
                for name, values in part.items():
                    print(f"{{kind}}[{{index}}].{{name}}", values)
'''


def autograd_script(trace: Trace, title: str) -> bytes:
    if trace.inputs.size > MOST_INPUTS:
        raise InputError("This step has too many numbers for a script. Use a smaller batch.")
    wiring, training, depth = trace.wiring, trace.training, len(trace.layers)
    values, exists = _named(trace.flat("value"), wiring), _named(wiring.marks().exists, wiring)
    divisor = training.divisor(len(trace.inputs))
    times = f" * {divisor}" * (divisor > 1)
    parameters = [f"{name} = nn.Parameter(torch.tensor({literal(each)}))" for name, each in values.items()]
    parameters += [
        f"has_{name} = torch.tensor({literal(each)})  # 0: there is no such edge or bias"
        for name, each in exists.items()
        if not each.all()
    ]

    def used(name: str) -> str:
        return name if exists[name].all() else f"({name} * has_{name})"

    def forward() -> Iterator[str]:
        for number, layer in enumerate(trace.layers, 1):
            bias = f" + {used(f'b{number}')}" if f"b{number}" in values else ""
            yield f"z{number} = {_output(number - 1)} @ {used(f'w{number}')}.T{bias}"
            for index, edge in enumerate(wiring.skips, 1):
                if edge.layer == number:
                    start, source = wiring.origin(edge)
                    yield f"z{number}[:, {edge.neuron}] += skip{index} * {_output(start)}[:, {source}]"
            if layer.mask is not None:
                yield f"r{number} = torch.tensor({literal(layer.mask)})  # Dropout. 0: the neuron is off"
            thinned = f"r{number} * " * (layer.mask is not None)
            yield f"a{number} = {thinned}{ACTIVATIONS[layer.activation].torch}(z{number})"

    def results(number: int) -> str:
        found = {
            "z": f"z{number}",
            "a": f"a{number}",
            "delta": f"(z{number}.grad{times})" if times else f"z{number}.grad",
        }
        found["weight_gradient"] = f"w{number}.grad"
        found |= {"bias_gradient": f"b{number}.grad"} if f"b{number}" in values else {}
        lines = "".join(f'            "{key}": {code}.tolist(),\n' for key, code in found.items())
        return f"        {{\n{lines}        }},"

    return SCRIPT.format(
        title=title,
        inputs=literal(trace.inputs),
        targets=literal(trace.targets),
        parameters="\n".join(parameters),
        forward="\n".join(forward()),
        costs=COSTS[training.cost].torch(f"z{depth}", f"a{depth}", trace.layers[-1].activation),
        reduction=training.reduction,
        sums=", ".join(f"z{number}" for number in range(1, depth + 1)),
        divided=", which the mean has divided" * bool(times),
        times=times,
        layers="\n".join(map(results, range(1, depth + 1))),
        skips=", ".join(f'{{"gradient": {name}.grad.item()}}' for name in values if name.startswith("skip")),
        update="\n".join(_update(trace, [*values])),
    ).encode()


def _update(trace: Trace, names: list[str]) -> Iterator[str]:
    wiring, training, entry = trace.wiring, trace.training, OPTIMISERS[trace.training.optimizer]
    if training.l1 or training.l2:
        yield f"for w in [{', '.join(name for name in names if name[0] != 'b')}]:"
        yield f"    w.grad += {training.l2!r} * w.detach() + {training.l1!r} * w.detach().sign()"
    settings = f"lr={training.learning_rate!r}"
    if training.momentum:
        settings += f", momentum={training.momentum!r}" + ", nesterov=True" * (
            training.optimizer == "nesterov"
        )
    kind, *kept = entry.torch
    yield f"optimizer = torch.optim.{kind}([{', '.join(names)}], {settings})"

    state = {
        key: trace.flat(before(name)) * wiring.marks().exists
        for key, name in zip(kept, entry.remembers, strict=True)
    }
    if training.momentum and not state:
        state = {"momentum_buffer": trace.flat("previous") / -training.learning_rate}
    if any(flat.any() for flat in state.values()):
        steps = state.get("step", np.zeros(1)).max()
        yield "# What it remembers of the steps before."
        parts = {key: _named(flat, wiring) for key, flat in {"step": 0 * trace.gradient, **state}.items()}
        for name in names:
            for key, part in parts.items():
                numbers = steps if key == "step" else part[name]
                yield f'optimizer.state[{name}]["{key}"] = torch.tensor({literal(numbers)})'

    learns = _named(wiring.marks(training.train_biases).learns, wiring)
    exists = _named(wiring.marks().exists, wiring)
    frozen = [name for name in names if (learns[name] != exists[name]).any()]
    yield from (f"old_{name} = {name}.detach().clone()" for name in frozen)
    yield "optimizer.step()"
    for name in frozen:
        yield f"learns = torch.tensor({literal(learns[name])})  # 0: it is frozen"
        yield f"{name}.data = torch.where(learns > 0, {name}, old_{name})"
    for name in names:
        kind, key = {"w": ("layers", "weights"), "b": ("layers", "biases"), "s": ("skips", "weight")}[name[0]]
        yield f'numbers["{kind}"][{int(name.lstrip("wbskip")) - 1}]["{key}"] = {name}.tolist()'


def _named(flat: Vector, wiring: Wiring) -> dict[str, Vector]:
    """By the script's names. A layer without biases has no vector of them."""
    named: dict[str, Vector] = {}
    for layer, (weights, biases) in enumerate(zip(*wiring.unflatten(flat), strict=True), 1):
        named |= {f"w{layer}": weights} | ({f"b{layer}": biases} if wiring.has_biases(layer) else {})
    return named | {f"skip{index}": each for index, each in enumerate(wiring.of_skips(flat), 1)}


def _output(layer: int) -> str:
    return f"a{layer}" if layer else "x"
