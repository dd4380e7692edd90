"""The network's shape, its data and its settings."""

from typing import Literal, TypeAlias

from app.session.digests import digest, digest_of_samples
from app.session.drawn_points import is_drawn
from app.session.wire import Part
from bpengine import Timeline, limits
from bpengine.data import InlineData, NamedData
from bpengine.data.dataset import Task
from bpengine.data.encoding import Encoding
from bpengine.maths.activations import Activation
from bpengine.step.architecture import Init
from bpengine.step.phases import Phase, phases
from bpengine.step.set_up import Training

Listed: TypeAlias = tuple[int, int, int | None]


class Wired(Part):
    """Each parameter is its layer, its neuron and its source."""

    skips: list[Listed]
    absent: list[Listed]
    frozen: list[Listed]
    has_biases: bool
    names: list[list[str]]


class Setup(Part):
    edition: int
    title: str
    example: str | None
    seed: int
    layers: list[int]
    activations: list[Activation]
    wiring: Wired
    phases: list[Phase]
    init: Init
    dropout: list[float]
    """Of each hidden layer."""
    training: Training
    largest_batch: int
    source: Literal["named", "inline", "table"]
    named: NamedData | None
    drawn: bool
    """Whether points can be clicked into the data."""
    samples_digest: str
    task: Task
    encoding: Encoding
    input_names: list[str]
    output_names: list[str]
    samples: int
    test_samples: int
    rows_with_gaps: int
    image_side: int | None
    fits_probabilities: bool
    """Whether all targets lie between 0 and 1, as cross-entropy needs."""


def describe_setup(timeline: Timeline, example: str | None, edition: int) -> Setup:
    experiment, dataset, network = timeline.experiment, timeline.dataset, timeline.network
    data, wiring = experiment.data, network.wiring
    return Setup(
        edition=edition,
        title=experiment.title,
        example=example,
        seed=experiment.seed,
        layers=list(network.layers),
        activations=list(network.activations),
        wiring=Wired(
            skips=[*wiring.skips],
            absent=[*wiring.absent],
            frozen=[*wiring.frozen],
            has_biases=wiring.has_biases(),
            names=[*map(list, wiring.names)],
        ),
        phases=phases(len(network.activations)),
        dropout=[*map(wiring.dropout_of, range(1, len(network.activations)))],
        init=experiment.network.init,
        training=timeline.training,
        largest_batch=min(len(dataset), limits.largest_batch(network.layers)),
        source="named"
        if isinstance(data, NamedData)
        else "inline"
        if isinstance(data, InlineData)
        else "table",
        named=data if isinstance(data, NamedData) else None,
        drawn=is_drawn(timeline),
        samples_digest=digest(digest_of_samples(timeline), timeline.edits),
        task=dataset.task,
        encoding=dataset.encoding,
        input_names=dataset.encoding.input_names,
        output_names=dataset.encoding.output_names,
        samples=len(dataset),
        test_samples=len(dataset.test_inputs),
        rows_with_gaps=dataset.rows_with_gaps,
        image_side=dataset.image_side,
        fits_probabilities=bool(0 <= dataset.targets.min() <= dataset.targets.max() <= 1),
    )
