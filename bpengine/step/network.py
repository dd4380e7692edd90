"""A network: its shape, and all its weights and biases in one flat vector."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

import numpy as np

from bpengine.arrays import Matrix, Vector
from bpengine.errors import InputError
from bpengine.layer import Parameters
from bpengine.maths.activations import Activation
from bpengine.maths.costs import COSTS, Cost
from bpengine.maths.optimisers import Memory
from bpengine.maths.starts import STARTS
from bpengine.step import loops
from bpengine.step.architecture import Architecture, Skip, as_places
from bpengine.step.set_up import Training
from bpengine.step.wiring import Wiring
from bpengine.step.workspace import Workspace, make_plan, make_workspace


@dataclass(frozen=True, eq=False)
class Network:
    wiring: Wiring
    activations: tuple[Activation, ...]
    parameters: Vector
    lot: loops.Lot = loops.WHOLE

    @classmethod
    def start(cls, architecture: Architecture, seed: int) -> "Network":
        """Takes the weights that the architecture gives, or else draws them."""
        wiring, init, start = architecture.wiring, architecture.init, STARTS[architecture.init.kind]
        parameters = np.zeros(wiring.count)
        network = cls(wiring, tuple(architecture.activations), parameters)
        # RandomState's numbers are the same in every NumPy version, so a seed keeps its meaning.
        random = np.random.RandomState(seed)

        def drawn(layer: int, count: int) -> Vector:
            inputs, outputs = wiring.sizes[layer - 1 : layer + 1]
            width = init.scale * np.sqrt(start.square(inputs, outputs, network.activations[layer - 1]))
            return (
                random.uniform(-width, width, count) if start.is_uniform else random.normal(0, width, count)
            )

        for layer, (w, b) in enumerate(zip(network.weights, network.biases, strict=True), 1):
            if architecture.weights is None:
                w += drawn(layer, w.size).reshape(w.shape)
                b += drawn(layer, b.size) if start.draws_biases else 0
            else:
                w[:] = architecture.weights[layer - 1]
            if architecture.biases:
                b[:] = architecture.biases[layer - 1]
        for number, skip in enumerate(architecture.skips):
            network.skips[number] = drawn(skip.to[0], 1)[0] + 0.0 if skip.weight is None else skip.weight
        parameters[wiring.marks().exists == 0] = 0
        return network

    @property
    def layers(self) -> tuple[int, ...]:
        return self.wiring.sizes

    @property
    def weights(self) -> list[Matrix]:
        """Per layer; row j holds the weights into neuron j."""
        return self.wiring.unflatten(self.parameters)[0]

    @property
    def biases(self) -> list[Vector]:
        return self.wiring.unflatten(self.parameters)[1]

    @property
    def skips(self) -> Vector:
        return self.wiring.of_skips(self.parameters)

    def with_parameters(self, parameters: Vector) -> "Network":
        return replace(self, parameters=parameters)

    def in_step(self, seed: int, step: int) -> "Network":
        """Without the neurons that dropout switches off in this step. Any other network answers whole."""
        return replace(self, lot=loops.Lot(int(seed), step)) if self.wiring.dropout else self

    def rewired(self, wiring: Wiring) -> "Network":
        """For the same sizes. What is new begins at 0, so the network answers as before."""
        skips = dict(zip(self.wiring.skips, self.skips, strict=True))
        parameters = np.append(
            self.parameters[: wiring.starts[-1]], [skips.get(edge, 0) for edge in wiring.skips]
        )
        return Network(wiring, self.activations, np.where(wiring.marks().exists, parameters, 0))

    def given_in(self, architecture: Architecture) -> Architecture:
        """The opposite of `start`."""
        wiring = self.wiring
        weights, biases = wiring.as_lists(self.parameters)
        return architecture.replace(
            weights=weights,
            biases=wiring.has_biases() and biases,
            skips=[
                Skip(origin=wiring.origin(edge), to=edge[:2], weight=w, frozen=edge in wiring.frozen)
                for edge, w in zip(wiring.skips, self.skips.tolist(), strict=True)
            ],
            absent=[],
            dropout=[*wiring.dropout] or None,
            frozen=as_places(filter(wiring.is_ordinary, wiring.frozen)),
        )

    def respond(self, inputs: Matrix) -> list[Matrix]:
        """Every layer's activations, the input first, with one row per sample."""
        return [inputs, *self._answer(inputs, first_layer=1)[1]]

    def predict(self, inputs: Matrix) -> Matrix:
        return self._answer(inputs, first_layer=len(self.activations))[1][0]

    def evaluate(self, inputs: Matrix, targets: Matrix, cost: Cost) -> tuple[Vector, Matrix]:
        """Each sample's cost, and its outputs."""
        costs, (outputs,) = self._answer(inputs, len(self.activations), targets, cost)
        return costs, outputs

    def batch_cost(self, inputs: Matrix, targets: Matrix, training: Training) -> float:
        """The samples' mean or sum, whose gradient a step follows. It may have overflowed."""
        costs, _ = self.evaluate(inputs, targets, training.cost)
        return float((costs / training.divisor(len(costs))).sum())

    def costing(self, inputs: Matrix, targets: Matrix, cost: Cost) -> Callable[[], float]:
        """For many tries in a row: gives the mean cost with the parameters as they then are."""
        (x, y), work = self.checked(inputs, targets), self.workspace(min(len(inputs), loops.GROUP))
        costs, number = np.empty(len(x)), list(COSTS).index(cost)

        def mean() -> float:
            loops.answer(work, self.lot, x, y, number, costs, len(self.layers), costs)
            return float((costs / len(costs)).sum())

        return mean

    def workspace(self, samples: int, memory: Memory | None = None, train_biases: bool = True) -> Workspace:
        """Room for so many samples. With a memory it is for a step, which changes that and the parameters."""
        w, count, marks = self.parameters, self.wiring.count, self.wiring.marks(train_biases)
        if memory is None:
            w = np.require(w, np.float64, ["C", "W"])
        rows = w[None] if memory is None else memory.rows
        if not all(v.shape[-1:] == (count,) and v.dtype == np.float64 and v.flags.carray for v in (w, rows)):
            raise ValueError(f"Parameters and their memory must be writable float64 rows of {count}.")
        every = Parameters(w, np.empty(count), rows[0], marks.is_weight, marks.learns, rows[1:])
        return make_workspace(make_plan(self.wiring, self.activations), every, samples)

    def checked(self, inputs: Matrix, targets: Matrix | None) -> tuple[Matrix, Matrix]:
        """The samples as compiled code takes them. It checks no index, so their shapes are checked here."""
        x, y = _read_only(inputs), _read_only(np.empty((0, 0)) if targets is None else targets)
        if x.shape[1:] != (self.layers[0],) or (targets is not None and y.shape != (len(x), self.layers[-1])):
            raise InputError(
                "This network needs {inputs} inputs and {outputs} targets for each sample.",
                inputs=self.layers[0],
                outputs=self.layers[-1],
            )
        return x, y

    def _answer(
        self, inputs: Matrix, first_layer: int, targets: Matrix | None = None, cost: Cost = "quadratic"
    ) -> tuple[Vector, list[Matrix]]:
        x, y = self.checked(inputs, targets)
        work = self.workspace(min(len(x), loops.GROUP))
        sizes = self.layers[first_layer:]
        costs, answers = np.empty(len(y)), np.empty(len(x) * sum(sizes))
        loops.answer(work, self.lot, x, y, list(COSTS).index(cost), costs, first_layer, answers)
        bounds = pairwise(accumulate((len(x) * size for size in sizes), initial=0))
        return costs, [answers[a:b].reshape(-1, size) for (a, b), size in zip(bounds, sizes, strict=True)]


def _read_only(matrix: Matrix) -> Matrix:
    """Every kind of array becomes the same kind, which is compiled for once."""
    alias = np.ascontiguousarray(matrix, np.float64).view()
    alias.flags.writeable = False
    return alias
