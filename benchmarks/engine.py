"""Samples per second of Backflow's engine beside other libraries: `python -m benchmarks.engine`.

All start from the same weights and learn the same batches in float64 on one thread, and must end with the
same weights. They take turns, and each one's best CPU time counts. Install the `peers` group first.
"""

import inspect
import time
from dataclasses import replace
from itertools import pairwise
from typing import Annotated
from unittest.mock import patch

import numba
import numpy as np
import typer
from rich import box
from rich.console import Console
from rich.table import Table
from threadpoolctl import threadpool_info, threadpool_limits

from benchmarks.peers import PEERS, Learner, Problem
from bpengine.arrays import Matrix, Vector
from bpengine.data import InlineData
from bpengine.maths.optimisers import Memory
from bpengine.runs.files import load_network
from bpengine.step import loops
from bpengine.step.architecture import Architecture
from bpengine.step.learning import Position, learn, warm_up
from bpengine.step.network import Network
from bpengine.step.set_up import Training

SECONDS_A_TURN = 0.1
XOR = InlineData(inputs=[[0, 0], [0, 1], [1, 0], [1, 1]], targets=[[0], [1], [1], [0]]).build()
# Name, layers, hidden activation, samples, batch size, seeds.
CASES = [
    ("2-4-2-1", [2, 4, 2, 1], "sigmoid", 250, 10, 1),
    ("2-8×6-1", [2, *[8] * 6, 1], "sigmoid", 250, 10, 1),
    ("2-16-16-1", [2, 16, 16, 1], "sigmoid", 250, 10, 1),
    ("64-30-10", [64, 30, 10], "sigmoid", 1000, 10, 1),
    ("600-40-10", [600, 40, 10], "sigmoid", 1000, 10, 1),
    ("784-30-10", [784, 30, 10], "sigmoid", 1000, 10, 1),
    ("`mnist`", [784, 30, 10], "sigmoid", 2000, 10, 1),
    ("4-7-3", [4, 7, 3], "tanh", 120, 5, 1),
    ("7-13-9-5-2", [7, 13, 9, 5, 2], "relu", 340, 17, 1),
    ("450-64-7", [450, 64, 7], "tanh", 960, 8, 1),
    ("1000-25-25-4", [1000, 25, 25, 4], "relu", 960, 12, 1),
    ("2-12-12-1", [2, 12, 12, 1], "tanh", 300, 300, 1),
    ("196-100-10", [196, 100, 10], "relu", 1280, 64, 1),
    ("XOR 2-2-1", [2, 2, 1], "sigmoid", 4, 1, 1),
    ("XOR, 100 seeds", [2, 2, 1], "sigmoid", 4, 1, 100),
]


def make_problem(layers: list[int], hidden: str, samples: int, batch_size: int, seeds: int) -> Problem:
    random = np.random.default_rng(0)
    x, y = XOR.inputs, XOR.targets
    if samples != len(XOR):
        x = random.random((samples, layers[0]))
        y = np.heaviside((x - 0.5) @ random.normal(size=(layers[0], layers[-1])), 0)
    activations = [hidden] * (len(layers) - 2) + ["sigmoid"]
    architecture = Architecture.model_validate({"layers": layers, "activations": activations})
    networks = [Network.start(architecture, seed) for seed in range(seeds)]
    return Problem(networks, x.copy(), y.copy(), batch_size, learning_rate=0.05, l2=0)


def with_digits(problem: Problem) -> Problem:
    """The example's own pictures and its L2 penalty."""
    example, count = load_network("mnist"), len(problem.x)
    digits = example.data.build()
    return problem._replace(
        x=digits.inputs[:count].copy(), y=digits.targets[:count].copy(), l2=example.training.l2
    )


def backflow(problem: Problem) -> Learner:
    dataset = replace(XOR, inputs=problem.x, targets=problem.y)
    training = Training(
        cost="cross_entropy",
        learning_rate=problem.learning_rate,
        batch_size=problem.batch_size,
        l2=problem.l2,
        shuffle=False,
    )

    def train(start: Network, epochs: int) -> Vector:
        network, steps = start.with_parameters(start.parameters.copy()), epochs * problem.batches
        learn(network, Memory.empty(len(start.parameters)), dataset, training, 0, Position(), steps)
        return network.parameters

    return lambda epochs: np.array([train(network, epochs) for network in problem.networks])


def without_numba(problem: Problem) -> Learner:
    """The same equations as plain NumPy."""
    learner = backflow(problem)

    def train(epochs: int) -> Matrix:
        with patch.object(loops, "take_steps", inspect.unwrap(loops.take_steps)):
            return learner(epochs)

    return train


@numba.njit()
def multiply(layers: tuple[tuple[Matrix, ...], ...], steps: int) -> None:
    for _ in range(steps):
        for number, (w, gradient, before, z, arriving) in enumerate(layers):
            np.dot(before, w.T, z)
            np.dot(z.T, before, gradient)
            if number:
                np.dot(z, w, arriving)


def bare_products(problem: Problem) -> Learner:
    """Only a step's matrix products, by BLAS from compiled code. It learns nothing."""
    size, random = problem.batch_size, np.random.default_rng(0)
    layers = tuple(
        tuple(random.random(shape) for shape in [(m, n), (m, n), (size, n), (size, m), (size, n)])
        for n, m in pairwise(problem.networks[0].layers)
    )

    def run(epochs: int) -> Matrix:
        multiply(layers, epochs * problem.batches * len(problem.networks))
        return np.empty(0)

    run(1)
    return run


OURS = {"Backflow": backflow, "Without Numba": without_numba}


def seconds(learner: Learner, epochs: int) -> float:
    began = time.process_time()
    learner(epochs)
    return time.process_time() - began


def epochs_a_turn(learner: Learner) -> int:
    epochs = 4
    while seconds(learner, epochs) < SECONDS_A_TURN:
        epochs *= 2
    return epochs


def compare(problem: Problem, rounds: int) -> tuple[dict[str, float], float]:
    """Each one's samples per second, and the largest difference between their weights after two epochs."""
    learners = {name: make(problem) for name, make in (OURS | PEERS).items()}
    ours, *theirs = (learner(2) for learner in learners.values())
    difference = float(np.abs(np.array(theirs) - ours).max())
    if not difference < 1e-12:
        raise SystemExit(f"The weights differ by {difference}.")
    learners["bare products"] = bare_products(problem)
    epochs = {name: epochs_a_turn(learner) for name, learner in learners.items()}
    turns = [{name: seconds(learners[name], epochs[name]) for name in learners} for _ in range(rounds)]
    samples = len(problem.x) * len(problem.networks)
    return {name: epochs[name] * samples / min(turn[name] for turn in turns) for name in learners}, difference


def main(rounds: int = 5, only: Annotated[str, typer.Option(help="Part of a network's name.")] = "") -> None:
    warm_up()
    threadpool_limits(1)
    headings = ["Network", "Hidden", "Batch", *OURS, *PEERS, "Bare products", "× JAX", "Difference"]
    table = Table(*headings, box=box.MARKDOWN)
    for name, layers, hidden, samples, batch_size, seeds in CASES:
        if only in name:
            problem = make_problem(layers, hidden, samples, batch_size, seeds)
            rates, difference = compare(with_digits(problem) if "mnist" in name else problem, rounds)
            cells = [f"{rate / 1000:,.{0 if rate > 1e4 else 1}f}" for rate in rates.values()]
            ratio = rates["Backflow"] / rates["JAX"]
            table.add_row(name, hidden, str(batch_size), *cells, f"{ratio:.1f}", f"{difference:.0e}")
    kernels = {pool["architecture"] for pool in threadpool_info() if "architecture" in pool}
    Console(width=200).print(f"Thousands of samples per second. BLAS kernel: {', '.join(kernels)}.", table)


if __name__ == "__main__":
    typer.run(main)
