"""What the page says about each built-in example, and the published figure that it reproduces."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

import numpy as np

from bpengine import Experiment, Run, Timeline, Trace
from bpengine.arrays import Vector
from bpengine.errors import N_
from bpengine.runs import files
from bpengine.runs.experiment import Change
from bpengine.runs.run import Score
from bpengine.step.learning import trace_step
from bpengine.step.network import Network
from bpengine.step.notations import NotationName

FIRST_STEPS = N_("First steps")
WORKED = N_("Worked examples")
LEARNING = N_("Learning from data")
CLASSICS = N_("Classic experiments")
BEYOND = N_("Beyond backpropagation")

LONGEST_SOLVING = 10_000


@dataclass(frozen=True)
class Published:
    what: str
    figure: float
    source: str
    measure: Callable[[Run, Score], float | None]
    """This run's counterpart, in the same unit. None while the run has none."""
    unit: Literal["", "%", "×"] = ""


@dataclass(frozen=True)
class Example:
    label: str
    group: str
    line: str
    """What to watch, in the one line that is always on show."""
    watch: str
    published: Published | None = None
    notation: NotationName | None = None
    """That of its source."""
    panel: Literal["prediction", "landscape"] = "prediction"


def first_panel(example: str | None) -> Literal["prediction", "landscape"]:
    return EXAMPLES[example].panel if example in EXAMPLES else "prediction"


def source_notation(example: str | None) -> NotationName | None:
    return EXAMPLES[example].notation if example in EXAMPLES else None


def is_altered(run: Run, name: str) -> bool:
    """Whether the run has left the example. Its goal does not count, nor the seed of drawn weights."""
    if name not in files.EXAMPLES:
        return True
    changes = run.changes.values() if isinstance(run, Timeline) else ()
    past = [change for change in changes if change.step <= run.position.step]
    settings = _example(name).training
    stops = {"epochs": settings.epochs, "target_cost": settings.target_cost}
    states: list[Run | Change] = [run, *past]
    return (
        any(change.step and change.parameters for change in past)
        or any(each.edits or each.training.model_copy(update=stops) != settings for each in states)
        or not np.array_equal(run.start, _start(name, run.experiment.seed))
    )


_example: Callable[[str], Experiment] = cache(files.example)


@lru_cache(maxsize=64)
def _start(name: str, seed: int) -> Vector:
    return Network.start(_example(name).network, seed).parameters


def _first_step(run: Run) -> Trace:
    """The first few samples, traced from the run's start, so that the figure stays as the run moves on."""
    network, data = run.network.with_parameters(run.start), run.dataset
    return trace_step(network, data.inputs[:10], data.targets[:10], run.training)


def _epochs_to_solve(run: Run, score: Score) -> float | None:
    if score.cost > (_example("symmetry").training.target_cost or 0) or is_altered(run, "symmetry"):
        return None
    return _solving_epoch(run.experiment.seed)


@lru_cache(maxsize=1024)
def _solving_epoch(seed: int) -> int | None:
    """Found on a run of its own, since the one on show may have trained on."""
    result = Run(_example("symmetry").replace(seed=seed)).train(LONGEST_SOLVING)
    return result.epochs if result.stopped == "target_cost" else None


def _last_over_first_hidden(run: Run, score: Score) -> float | None:
    hidden = [float(np.linalg.norm(layer.delta, axis=1).mean()) for layer in _first_step(run).layers[:-1]]
    ratio = hidden[-1] / hidden[0] if hidden and hidden[0] else math.inf
    return ratio if math.isfinite(ratio) else None


def _percent(share: float | None) -> float | None:
    return None if share is None else 100 * share


RUMELHART = "Rumelhart, Hinton, Williams 1986"
NIELSEN = "Nielsen, Neural Networks and Deep Learning"

EXAMPLES = {
    "three-penguins": Example(
        N_("Kinds of penguin"),
        FIRST_STEPS,
        N_("Watch the purple errors flow back, and the map sort the penguins."),
        N_(
            "Real penguins from the Palmer Archipelago, each measured at the bill and the flipper. "
            "A few of them overlap, so no network gets them all."
        ),
    ),
    "xor": Example(
        N_("XOR"),
        FIRST_STEPS,
        N_("Follow the error back to both hidden neurons. In training, each of them draws one line."),
        N_(
            "Step through one sample, and follow its error back to both hidden neurons. "
            "Then play: each of them draws a line, and the output combines the two."
        ),
    ),
    "by-hand": Example(
        N_("By hand"),
        FIRST_STEPS,
        N_("Every activation is 0.5 and every slope 0.25: work out each error before it appears."),
        N_(
            "Every z is 0, so every activation is 0.5 and every slope 0.25. "
            "Work out each error before it appears."
        ),
    ),
    "delta-rule": Example(
        N_("One neuron: AND"),
        FIRST_STEPS,
        N_("Watch one straight line move until it cuts off the corner (1, 1)."),
        N_(
            "With a single neuron, backpropagation is just the δ rule. "
            "Watch its one straight line move until it cuts off the corner (1, 1)."
        ),
    ),
    "delta-rule-xor": Example(
        N_("One neuron: XOR"),
        FIRST_STEPS,
        N_("Watch it fail: no straight line separates these two classes."),
        N_(
            "No straight line separates these two classes. "
            "The neuron ends up answering about 0.5 to everything, however long it trains."
        ),
    ),
    "mazur": Example(
        N_("Mazur"),
        WORKED,
        N_("Hold each number against Matt Mazur’s step-by-step example."),
        N_(
            "These are the numbers of Matt Mazur’s step-by-step example. "
            "The biases stay frozen, as they do there."
        ),
        Published(
            N_("Cost before the first step"),
            0.298371109,
            "Mazur, A Step by Step Backpropagation Example",
            lambda run, score: _first_step(run).cost,
        ),
        notation="partials",
    ),
    "han-kamber": Example(
        N_("Han and Kamber"),
        WORKED,
        N_("Hold each number against the book Data Mining."),
        N_(
            "This is the worked example of the book Data Mining. The neurons have its numbers as their names."
        ),
        Published(
            N_("Output error in the first step"),
            0.1311,
            "Han, Kamber, Data Mining",
            lambda run, score: -float(_first_step(run).layers[-1].delta[0, 0]),
        ),
        notation="classic",
    ),
    "hagan": Example(
        N_("Hagan"),
        WORKED,
        N_("Hold each number against Neural Network Design. What it calls a sensitivity is δ."),
        N_("The output is linear, and the cost has no ½. What the book calls a sensitivity is δ."),
        Published(
            N_("Output δ in the first step"),
            -2.522,
            "Hagan et al., Neural Network Design",
            lambda run, score: float(_first_step(run).layers[-1].delta[0, 0]),
        ),
        notation="layers",
    ),
    "iris": Example(
        N_("Iris flowers"),
        LEARNING,
        N_("Watch the table: one species is learned almost at once, and two take longer."),
        N_(
            "Four measurements of a flower tell its species. "
            "One species is learned almost at once, while the other two overlap and take longer."
        ),
    ),
    "circle": Example(
        N_("Circle"),
        LEARNING,
        N_("Watch the first layer learn straight edges, and the next join them into a closed shape."),
        N_(
            "Each neuron of the first layer learns one straight edge. "
            "The next layer joins those edges into a closed shape."
        ),
    ),
    "spiral": Example(
        N_("Two spirals"),
        LEARNING,
        N_("The cost hardly falls at first. Then watch the boundary wind along the arms."),
        N_(
            "The cost hardly falls at first, and then the boundary winds along the arms. "
            "Try fewer neurons, or other input features."
        ),
    ),
    "sine": Example(
        N_("Sine wave"),
        LEARNING,
        N_("Watch each hidden neuron add one S-shaped piece to the curve."),
        N_(
            "Here the output is a quantity, not a class. "
            "Each hidden neuron adds one S-shaped piece to the curve."
        ),
    ),
    "penguins": Example(
        N_("Penguins"),
        LEARNING,
        N_("Watch the mistakes in the table move onto its diagonal."),
        N_(
            "Bill, flipper and weight tell three species of penguin apart. "
            "Watch the mistakes in the table move onto its diagonal."
        ),
    ),
    "local-minimum": Example(
        N_("Local minimum"),
        CLASSICS,
        N_("Watch the cost settle at 0.12, while the curve misses the dip."),
        N_(
            "Steps on the whole set settle at a cost of 0.12, with a curve that misses the dip. "
            "Restart with a batch size of 1, or a learning rate of 1, and the same start finds it."
        ),
    ),
    "symmetry": Example(
        N_("Symmetry"),
        CLASSICS,
        N_("After a long plateau, two hidden neurons find mirrored weights."),
        N_(
            "Two hidden neurons learn whether six bits read the same backwards. "
            "Their weights end up mirrored with opposite signs, and roughly in the ratio 1 : 2 : 4."
        ),
        Published(N_("Epochs until it is solved"), 1425, RUMELHART, _epochs_to_solve),
        notation="classic",
    ),
    "encoder": Example(
        N_("Encoder"),
        CLASSICS,
        N_("Watch three hidden neurons invent a code for eight patterns."),
        N_(
            "Eight patterns have to pass through three hidden neurons and come out unchanged. "
            "The network invents a code for them, which is often not quite binary."
        ),
        Published(
            N_("Patterns reproduced"), 100, RUMELHART, lambda run, score: _percent(score.accuracy), "%"
        ),
        notation="classic",
    ),
    "saturation": Example(
        N_("Saturation"),
        CLASSICS,
        N_("It is badly wrong, yet learns slowly at first: its slope is almost 0."),
        N_(
            "The neuron starts badly wrong, yet learns slowly, because its slope is almost 0. "
            "Restart with the cross-entropy cost, which cancels that slope."
        ),
        Published(
            N_("Output, published after 300 epochs"),
            0.20,
            NIELSEN,
            lambda run, score: float(run.network.predict(run.dataset.inputs[:1])[0, 0]),
        ),
        notation="layers",
    ),
    "vanishing": Example(
        N_("Vanishing gradient"),
        CLASSICS,
        N_("Watch the error shrink about fourfold in every sigmoid layer."),
        N_(
            "On its way back, the error shrinks about fourfold in every sigmoid layer. "
            "So the first hidden layer starts out learning far more slowly than the last."
        ),
        Published(
            N_("Last hidden δ over the first, at the start"),
            95,  # 0.285 / 0.003
            NIELSEN,
            _last_over_first_hidden,
            "×",
        ),
        notation="layers",
    ),
    "mnist": Example(
        N_("Digits (MNIST)"),
        CLASSICS,
        N_("Watch the error of one digit flow back to its very pixels."),
        N_(
            "Each hidden neuron’s weights form a picture, in which a small L2 penalty leaves only strokes. "
            "This run has a sixth of the training digits, so it stays some points below the published figure."
        ),
        Published(
            N_("Test accuracy, published for all 60,000 digits"),
            95.42,
            NIELSEN,
            lambda run, score: _percent(score.test_accuracy),
            "%",
        ),
        notation="layers",
    ),
    "xor-skip": Example(
        N_("XOR with skips"),
        CLASSICS,
        N_("One hidden neuron is enough, as the inputs also reach the output directly."),
        N_(
            "Two skip edges lead from the inputs straight to the output, which alone can draw one line. "
            "The hidden neuron learns to single out the corner that this line gets wrong."
        ),
    ),
    "deep-skips": Example(
        N_("Deep, with skips"),
        CLASSICS,
        N_("The error takes the skip edges, and reaches the first of five sigmoid layers."),
        N_(
            "Each skip edge spares the error one layer’s slope, so the first layer still learns. "
            "Choose Back to plain layers under Set up before you train: the error then dries up on its way."
        ),
    ),
    "valley": Example(
        N_("Narrow valley"),
        BEYOND,
        N_("Watch the steps zigzag across the valley, and creep along it."),
        N_(
            "One input is far larger than the other, so the cost is steep along one weight "
            "and flat along the other. "
            "Race the optimisers under Compare, and click the landscape to start elsewhere."
        ),
        panel="landscape",
    ),
    "overfitting": Example(
        N_("Overfitting"),
        BEYOND,
        N_("Watch the test cost turn and rise, while the training cost keeps falling."),
        N_(
            "A large network learns a few noisy points by heart. "
            "Pin the run, and try it again with an L2 penalty or with dropout."
        ),
    ),
}
