"""A run: an experiment under way. It depends on the experiment and its seed alone."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from bpengine import limits
from bpengine.arrays import Indices, Matrix, Vector
from bpengine.compiled import HAS_NUMBA
from bpengine.data import Dataset, SampleEdit
from bpengine.data.encoding import Cell
from bpengine.errors import InputError
from bpengine.maths.optimisers import Memory
from bpengine.runs.experiment import Experiment, Progress
from bpengine.shown import Shown
from bpengine.step.learning import Position, learn, next_batch, trace_step, warm_up
from bpengine.step.network import Network
from bpengine.step.set_up import Training
from bpengine.step.trace import Trace
from bpengine.work import SLICE_WORK, Work, finish

Stop = Literal["epochs", "target_cost", "diverged"]

DEFAULT_EPOCHS = 1000
# `train` works in chunks of about this many multiplications, to report progress and to answer Ctrl+C.
CHUNK_WORK = 100_000_000
# A step takes as long as this many multiplications, however small its network.
STEP_OVERHEAD = 1000 if HAS_NUMBA else 50_000


class Goal(NamedTuple):
    """Where to stop: at this total of epochs, or when an epoch ends with the mean cost this low."""

    epochs: int | None = None
    cost: float | None = None


NO_GOAL = Goal()


class Score(NamedTuple):
    """Means over the training set and over the test set."""

    cost: float
    accuracy: float | None
    test_cost: float | None
    test_accuracy: float | None


@dataclass(frozen=True)
class Result:
    epochs: int
    stopped: Stop
    cost: float
    accuracy: float | None
    test_cost: float | None
    test_accuracy: float | None
    samples_per_second: float


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """All that the next steps depend on."""

    position: Position
    parameters: Vector
    memory: Memory
    training: Training
    edits: list[SampleEdit]


class Run(Shown):
    def __init__(self, experiment: Experiment, dataset: Dataset | None = None) -> None:
        """Runs that share their data can pass it in, so that it is built once."""
        self.experiment = experiment
        self._last_score: tuple[object, Score] | None = None
        self.network = Network.start(experiment.network, experiment.seed)
        self.start = self.network.parameters.copy()
        self.memory = Memory.empty(len(self.start))
        self.position = Position()
        self.original_dataset = dataset or experiment.data.build(self.network.layers[-1])
        self.dataset, self.edits = self.original_dataset, list[SampleEdit]()
        self.training = experiment.training
        self.configure(experiment.training, experiment.data.edits)
        if saved := experiment.progress:
            if saved.offset >= len(self.dataset):
                raise InputError("progress.offset lies beyond the end of the data.")
            if max(saved.step, saved.epoch) > limits.STEPS:
                raise InputError("{key} must be at most {limit}.", key="progress.step", limit=limits.STEPS)
            self.position = Position(saved.step, saved.epoch, saved.offset)
            self.start = np.array(saved.start)
            self.memory = Memory(saved.optimizer, np.array([saved.previous_change, *saved.memory]))
        self.check_finite()
        self._samples_learned, self._learning_seconds = 0, 0.0

    @property
    def weights(self) -> list[Matrix]:
        """Copies, per layer; row j holds the weights into neuron j."""
        return [w.copy() for w in self.network.weights]

    @property
    def biases(self) -> list[Vector]:
        return [b.copy() for b in self.network.biases]

    @property
    def epochs(self) -> float:
        """Epochs done, with the fraction of the one under way."""
        return self.position.epoch + self.position.offset / len(self.dataset)

    @property
    def batch(self) -> Indices:
        """The training samples that the next step learns from."""
        return next_batch(len(self.dataset), self.training, self.experiment.seed, self.position)

    @property
    def thinned(self) -> Network:
        """The network as the next step has it: without the neurons that dropout switches off."""
        return self.network.in_step(self.experiment.seed, self.position.step)

    @property
    def step_work(self) -> int:
        """About how many multiplications one step's forward pass takes."""
        return len(self.start) * min(self.training.batch_size, len(self.dataset))

    def peek(self) -> Trace:
        """The next step's trace, without taking the step."""
        rows = self.batch
        inputs, targets = self.dataset.inputs[rows], self.dataset.targets[rows]
        return trace_step(self.thinned, inputs, targets, self.training, self.memory)

    def trace_on(self, inputs: Matrix, targets: Matrix) -> Trace:
        """The step that these samples would cause now, in the whole network."""
        return trace_step(self.network, inputs, targets, self.training, self.memory)

    def step(self) -> Trace:
        """Takes one step, and returns its trace."""
        trace = self.peek()
        if self.advance(1) == "diverged":
            raise OverflowError("This step diverges, so it was not taken. Try a smaller learning rate.")
        return trace

    def advance(self, steps: int, goal: Goal = NO_GOAL) -> Stop | None:
        """Takes so many steps, or fewer for the reason that it returns."""
        if goal.epochs is not None:
            steps = min(steps, self.steps_until(goal.epochs))
        before = self.checkpoint()
        reached = self._learn(steps, goal.cost)
        if not self._is_finite():
            self._find_last_finite(before, self.position.step - before.position.step)
            return "diverged"
        if reached:
            return "target_cost"
        return "epochs" if goal.epochs is not None and self.position.epoch >= goal.epochs else None

    def train(self, epochs: int | None = None, report: Callable[[float], None] | None = None) -> Result:
        """Trains for `epochs` more, or else to the experiment's total. `report` gets the share done."""
        return finish(self.pursuing(self.goal(epochs), CHUNK_WORK), report)

    def pursuing(self, goal: Goal, work: int = SLICE_WORK) -> Work[Result]:
        """`train` in slices of about so many multiplications."""
        first, stopped = self.epochs, self.reached(goal)
        while stopped is None:
            stopped = self.advance(self.steps_in(work), goal)
            yield (self.epochs - first) / (goal.epochs - first) if goal.epochs else 0.0
        rate = self._samples_learned / self._learning_seconds if self._samples_learned else 0.0
        return Result(self.position.epoch, stopped, *self.score(), rate)

    def steps_in(self, work: int) -> int:
        """How many steps take about as long as so many multiplications."""
        return max(1, work // (self.step_work + STEP_OVERHEAD))

    def goal(self, epochs: int | None = None) -> Goal:
        if not 0 <= (epochs or 0) <= limits.EPOCHS:
            raise InputError("The number of epochs must be between 0 and {limit}.", limit=limits.EPOCHS)
        if epochs is None and self.training.epochs is not None:
            return Goal(self.training.epochs, self.training.target_cost)
        more = DEFAULT_EPOCHS if epochs is None else epochs
        return Goal(self.position.epoch + more, self.training.target_cost)

    def reached(self, goal: Goal) -> Stop | None:
        if goal.cost is not None and self.position.offset == 0 and self.score().cost <= goal.cost:
            return "target_cost"
        return "epochs" if goal.epochs is not None and self.position.epoch >= goal.epochs else None

    def steps_until(self, epoch: int) -> int:
        samples, size = len(self.dataset), self.training.batch_size
        this_epoch = math.ceil((samples - self.position.offset) / size)
        return max(0, this_epoch + (epoch - self.position.epoch - 1) * math.ceil(samples / size))

    def score(self) -> Score:
        """The last one is kept, as it takes a pass over all the data."""
        data, network = self.dataset, self.network
        basis = data, self.training.cost, network.parameters.tobytes()
        if (last := self._last_score) is None or last[0] != basis:
            tested = (
                self._score(data.test_inputs, data.test_targets) if len(data.test_inputs) else (None, None)
            )
            last = self._last_score = basis, Score(*self._score(data.inputs, data.targets), *tested)
        return last[1]

    def predict(self, rows: Sequence[Sequence[Cell]]) -> list[list[Cell]]:
        """Answers in the data's own units and class names, for rows in its own units."""
        encoding = self.dataset.encoding
        return encoding.decode(self.network.predict(encoding.encode(rows)))

    def configure(self, training: Training, edits: list[SampleEdit]) -> None:
        """Changes the settings and the edited samples, or refuses and changes nothing."""
        dataset = self.dataset if edits == self.edits else self.original_dataset.edited(edits)
        self.experiment.check_fit(dataset, training)
        self.dataset, self.training, self.edits = dataset, training, edits

    def name_neurons(self, names: list[list[str]] | None) -> None:
        architecture = self.experiment.network.replace(names=names)
        self.experiment = self.experiment.replace(network=architecture)
        self.network = replace(self.network, wiring=architecture.wiring)

    def checkpoint(self) -> Checkpoint:
        parameters, memory = self.network.parameters.copy(), self.memory.copy()
        return Checkpoint(self.position, parameters, memory, self.training, self.edits)

    def restore(self, checkpoint: Checkpoint) -> None:
        if (checkpoint.training, checkpoint.edits) != (self.training, self.edits):
            self.configure(checkpoint.training, checkpoint.edits)
        self.position = checkpoint.position
        self.network = self.network.with_parameters(checkpoint.parameters.copy())
        self.memory = checkpoint.memory.copy()

    def set_up(self, parameters: Vector | None = None) -> Experiment:
        """The present settings as a new experiment, which starts from these or the present parameters."""
        own = self.network if parameters is None else self.network.with_parameters(parameters)
        network = own.given_in(self.experiment.network)
        data = self.experiment.data.portable(self.original_dataset).model_copy(update={"edits": self.edits})
        return self.experiment.replace(network=network, data=data, training=self.training, progress=None)

    def saved(self) -> Experiment:
        """An experiment that continues this run exactly."""
        return self.set_up().replace(progress=self._progress())

    def outline(self) -> dict[str, Any]:
        """Its `progress`, without the lists that have a number for each parameter."""
        return {**self.position._asdict(), "optimizer": self.memory.optimiser}

    def check_finite(self) -> None:
        if not self._is_finite():
            raise InputError("These weights or data are so large that the cost overflows.")

    def _progress(self) -> Progress:
        change, *memory = self.memory.rows.tolist()
        return Progress(**self.outline(), previous_change=change, memory=memory, start=self.start.tolist())

    def _learn(self, steps: int, target_cost: float | None = None) -> bool:
        warm_up()
        before, began = self.position, time.perf_counter()
        if not steps:
            return False
        if self.memory.optimiser != self.training.optimizer:
            self.memory = self.memory.for_(self.training.optimizer)
        self.position, reached = learn(
            self.network,
            self.memory,
            self.dataset,
            self.training,
            self.experiment.seed,
            self.position,
            steps,
            target_cost,
        )
        self._learning_seconds += time.perf_counter() - began
        _, epoch, offset = self.position
        self._samples_learned += (epoch - before.epoch) * len(self.dataset) + offset - before.offset
        return reached

    def _score(self, inputs: Matrix, targets: Matrix) -> tuple[float, float | None]:
        costs, outputs = self.network.evaluate(inputs, targets, self.training.cost)
        return float(costs.mean()), self.dataset.accuracy(outputs, targets)

    def _is_finite(self) -> bool:
        """Whether the weights, the mean costs and the next step's z and δ are all finite."""
        largest = float(np.abs(self.network.parameters).max())
        if not (math.isfinite(largest) and np.isfinite(self.memory.rows[1:]).all()):
            return False
        # No layer can magnify a number by more than this, so a tame network needs no pass over the data.
        growth = math.log10(largest + 1) + math.log10(sum(self.network.layers))
        if growth * len(self.network.activations) + math.log10(self.dataset.largest + 1) < 140:
            return True
        with np.errstate(all="ignore"):
            score, layers = self.score(), self.peek().layers
        finite_step = all(np.isfinite(layer.z).all() and np.isfinite(layer.delta).all() for layer in layers)
        return finite_step and math.isfinite(score.cost) and math.isfinite(score.test_cost or 0)

    def _find_last_finite(self, good: Checkpoint, steps_to_bad: int) -> None:
        """Bisects, so that the compiled loop need not check every step."""
        while steps_to_bad > 1:
            half = steps_to_bad // 2
            self.restore(good)
            self._learn(half)
            if self._is_finite():
                good, steps_to_bad = self.checkpoint(), steps_to_bad - half
            else:
                steps_to_bad = half
        self.restore(good)
