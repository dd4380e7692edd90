"""Random small runs for property tests, with every activation, cost, optimiser, setting and wiring."""

from itertools import product

import numpy as np
from hypothesis import strategies as st

from bpengine import Run, load
from bpengine.maths.activations import ACTIVATIONS
from bpengine.maths.costs import COSTS
from bpengine.maths.optimisers import OPTIMISERS

# Stack Overflow question 9662746, whose thresholds are 0.8, −0.1 and 0.3.
NUMBERED = {
    "network": {
        "layers": [2, 2, 1],
        "activations": ["sigmoid", "sigmoid"],
        "weights": [[[0.5, 0.4], [0.9, 1]], [[-1.2, 1.1]]],
        "biases": [[-0.8, 0.1], [-0.3]],
        "names": [["1", "2"], ["3", "4"], ["5"]],
    },
    "data": {"inputs": [[1, 1]], "targets": [[0]]},
    "training": {"learning_rate": 0.1, "batch_size": 1},
}
ODD_NAMES = [["a_b^{c|d}", "\\ž 100%"], ["<b>&", "wwwwwwwwwwww"], ["=$j,1"]]
ODDLY_NAMED = NUMBERED | {"network": NUMBERED["network"] | {"names": ODD_NAMES}}

WIRED = {
    "layers": [2, 2, 1],
    "activations": ["tanh", "sigmoid"],
    "weights": [[[0.5, None], [-1, 2]], [[1.5, -0.5]]],
    "biases": [[None, 0.25], [0.1]],
    "skips": [
        {"from": [0, 0], "to": [2, 0], "weight": 0.3},
        {"from": [0, 1], "to": [2, 0], "weight": -0.7, "frozen": True},
    ],
    "frozen": [{"layer": 1, "neuron": 1, "source": 0}, {"layer": 2, "neuron": 0}],
    "names": [["x", "y"], ["g", "h"], ["out"]],
}
# Layer 1 has no biases, and skip edges begin at an input and at a hidden neuron.
TANGLED = {
    "seed": 2,
    "network": {
        "layers": [2, 2, 2, 2],
        "activations": ["leaky_relu", "softplus", "tanh"],
        "init": {"kind": "uniform"},
        "skips": [
            {"from": [0, 1], "to": [2, 0]},
            {"from": [1, 0], "to": [3, 1]},
            {"from": [0, 0], "to": [3, 1]},
        ],
        "absent": [
            {"layer": 1, "neuron": 0},
            {"layer": 1, "neuron": 1},
            {"layer": 3, "neuron": 0, "source": 1},
        ],
        "frozen": [{"layer": 2, "neuron": 1, "source": 0}],
    },
    "data": {"inputs": [[0.5, -1.5], [2, 0.25], [-1, 1]], "targets": [[1, 0], [0, 1], [0.5, 0]]},
    "training": {"cost": "mean_squared", "batch_size": 2, "reduction": "sum", "shuffle": False},
}


def rewired(layers, random):
    """Some skip edges, and some weights and biases absent or frozen."""
    neurons = [[layer, neuron] for layer, size in enumerate(layers) for neuron in range(size)]
    places = [
        {"layer": layer, "neuron": neuron, "source": source}
        for layer, neuron in neurons[layers[0] :]
        for source in (*range(layers[layer - 1]), None)
    ]
    return {
        "skips": [
            {"from": start, "to": end, "frozen": bool(random.random() < 0.2)}
            for start, end in product(neurons, neurons)
            if end[0] - start[0] > 1 and random.random() < 0.25
        ],
        "absent": [place for place in places[1:] if random.random() < 0.2],
        "frozen": [place for place in places if random.random() < 0.15],
        "biases": None if random.random() < 0.7 else False,
    }


@st.composite
def runs(draw):
    """A few steps in, so that momentum has a previous change."""
    layers = draw(st.lists(st.integers(1, 5), min_size=2, max_size=5))
    hidden = [name for name in ACTIVATIONS if name != "softmax"]
    activations = [draw(st.sampled_from(hidden)) for _ in layers[1:]]
    cost = draw(st.sampled_from(list(COSTS)))
    if cost == "cross_entropy":
        activations[-1] = draw(st.sampled_from(["sigmoid", "softmax"][: layers[-1]]))
    seed = draw(st.integers(0, 1000))
    random = np.random.default_rng(seed)
    training = {
        "cost": cost,
        "learning_rate": 0.03,
        "batch_size": draw(st.integers(1, 4)),
        "reduction": draw(st.sampled_from(["mean", "sum"])),
        "train_biases": draw(st.booleans()),
        **{key: draw(st.sampled_from([0, 0.3])) for key in ("momentum", "l1", "l2")},
    }
    training["optimizer"] = draw(st.sampled_from(["sgd", *OPTIMISERS]))
    training["momentum"] *= OPTIMISERS[training["optimizer"]].has_momentum
    data = {
        "inputs": random.normal(size=(7, layers[0])).tolist(),
        "targets": random.dirichlet(np.ones(layers[-1]), 7).tolist(),
    }
    network = {"layers": layers, "activations": activations, "init": {"kind": "uniform"}}
    if draw(st.booleans()):
        network |= rewired(layers, random)
    if draw(st.booleans()):
        network["dropout"] = random.choice([0, 0.2, 0.5], len(layers) - 2).tolist()
    run = Run(load({"seed": seed, "network": network, "data": data, "training": training}))
    run.advance(draw(st.integers(0, 3)))
    return run
