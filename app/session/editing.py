"""The new runs that the set-up controls ask for. Whatever a change leaves unfitting follows it."""

from functools import cache
from typing import Any

from app.session.commands import AddLayer, AdjustData, AdjustInit, ChangeLayer, Reshape, Restart, StartAt
from bpengine import EXAMPLES, Experiment, InputError, Timeline, limits
from bpengine.data import Data, Dataset, InlineData, NamedData, SampleEdit
from bpengine.data.encoding import FEATURES
from bpengine.maths.activations import Activation
from bpengine.maths.costs import Cost
from bpengine.maths.optimisers import OPTIMISERS
from bpengine.runs import files
from bpengine.step.architecture import Init
from bpengine.step.set_up import Training


def first_edits(timeline: Timeline) -> list[SampleEdit]:
    return timeline.changes[min(timeline.changes)].edits


def at_start(timeline: Timeline) -> Experiment:
    """The present settings, with the weights and the samples as they were before the first step."""
    experiment = timeline.set_up(timeline.start)
    return experiment.replace(data=experiment.data.model_copy(update={"edits": first_edits(timeline)}))


def leaves_numbers_behind(former: Timeline, new: Timeline) -> bool:
    """Whether any that were typed after the first step are missing from the new run."""
    edits = first_edits(former)
    return any(
        change.parameters or (change.edits != edits and new.edits != former.edits)
        for step, change in former.changes.items()
        if step
    )


def configured(training: Training, changes: dict[str, Any]) -> Training:
    """Momentum goes with an optimiser that has none. Nesterov's would be plain descent without it."""
    if "optimizer" in changes and "momentum" not in changes:
        chosen = training.replace(optimizer=changes["optimizer"], momentum=0).optimizer
        momentum = training.momentum or 0.9 * (chosen == "nesterov")
        changes = changes | {"momentum": momentum * OPTIMISERS[chosen].has_momentum}
    return training.replace(**changes)


def restarted(timeline: Timeline, command: Restart) -> Timeline:
    experiment = at_start(timeline)
    seed = _after(experiment.seed) if command.next_seed else command.seed
    if seed is not None:
        experiment = experiment.redrawn(seed)
        # No seed makes anything new of weights that are all zero.
        if not experiment.network.init.scale:
            experiment = experiment.replace(network=experiment.network.replace(init=Init()))
    return Timeline(experiment, timeline.original_dataset)


def started_at(timeline: Timeline, command: StartAt) -> Timeline:
    parameters, wiring = timeline.network.parameters.copy(), timeline.network.wiring
    parameters[[wiring.index(place.parameter) for place in command.axes]] = command.values
    return Timeline(timeline.set_up(parameters), timeline.original_dataset)


def reshaped(timeline: Timeline, command: Reshape | ChangeLayer | AddLayer | AdjustInit) -> Timeline:
    """Keeps the starting weights where the sizes stay, so that the two runs can be compared."""
    shape = command if isinstance(command, Reshape) else _as_reshape(timeline, command)
    experiment = at_start(timeline)
    network = experiment.network
    hidden = network.layers[1:-1] if shape.hidden is None else shape.hidden
    layers = [network.layers[0], *hidden, network.layers[-1]]
    activations = shape.activations or network.activations
    changes = {"activations": activations} | shape.model_dump(include={"dropout"}, exclude_none=True)
    if layers != network.layers or shape.init:
        network = network.undrawn(layers, init=shape.init or network.init, **changes)
    experiment = experiment.replace(
        network=network.replace(**changes),
        training=experiment.training.replace(cost=shape.cost or experiment.training.cost),
    )
    return Timeline(experiment, timeline.original_dataset)


def hidden_after(timeline: Timeline, command: ChangeLayer | AddLayer) -> list[int]:
    return [size for size, *_ in _layers_after(timeline, command)[:-1]]


def with_data(timeline: Timeline, data: Data) -> Timeline:
    """Another data set. Settings that the user chose stay, and those that came with the last one go."""
    former, run = timeline.experiment, with_samples(timeline, data)
    if isinstance(data, NamedData) and isinstance(former.data, NamedData) and data.name == former.data.name:
        return run
    given = _settings_of_examples().get(former.title) or _suited_to(timeline)
    chosen = {key: value for key, value in run.training if value != getattr(given, key)}
    stops = {"epochs": None, "target_cost": None}
    run.edit(training=configured(_suited_to(run), chosen | stops))
    return run


def with_adjusted_data(timeline: Timeline, command: AdjustData) -> Timeline:
    data = timeline.experiment.data
    if not isinstance(data, NamedData | InlineData):
        raise InputError("Only built-in data and points can be adjusted here.")
    changes = command.model_dump(include={"size", "noise", "test_share"}, exclude_none=True)
    if command.next_seed:
        changes["seed"] = _after(getattr(data, "seed", 0))
    features = [name for name in FEATURES if (name in data.features) != (name == command.toggle_feature)]
    return with_samples(timeline, data.replace(**changes, features=features, edits=[]))


def with_samples(timeline: Timeline, data: Data) -> Timeline:
    """The same hidden layers, between an input and an output that fit the data."""
    dataset, former = data.build(), at_start(timeline)
    network = former.network
    layers = [dataset.inputs.shape[1], *network.layers[1:-1], dataset.targets.shape[1]]
    output, cost = network.activations[-1], former.training.cost
    if (dataset.task, layers[-1]) != (timeline.dataset.task, network.layers[-1]):
        output, cost = output_for(dataset)
    activations = [*network.activations[:-1], output]
    if layers != network.layers:
        network = network.undrawn(layers, activations=activations)
    experiment = former.replace(
        title=former.title if _name_of(data) == _name_of(former.data) is not None else "",
        network=network.replace(activations=activations),
        data=data,
        training=former.training.replace(cost=cost, epochs=None, target_cost=None),
    )
    return Timeline(experiment, dataset)


def output_for(dataset: Dataset) -> tuple[Activation, Cost]:
    if dataset.task == "quantities":
        return "linear", "quadratic"
    return ("softmax", "cross_entropy") if dataset.task == "classes" else ("sigmoid", "quadratic")


def training_for(dataset: Dataset, output: Activation, cost: Cost) -> Training:
    """Settings under which most networks learn these samples."""
    # A sigmoid's slope shortens the steps unless the cost cancels it. Other outputs need shorter ones.
    rate = 0.1 if cost == "cross_entropy" else 0.5 if output == "sigmoid" else 0.03
    # So do many inputs, which often move together. Most of a picture is blank.
    if not dataset.image_side:
        rate *= min(1, 20 / dataset.inputs.shape[1])
    batch_size = 1 if len(dataset) < 50 else 10 if len(dataset) < 5000 else 32
    return Training(cost=cost, learning_rate=float(f"{rate:.1g}"), batch_size=batch_size)


def _suited_to(run: Timeline) -> Training:
    return training_for(run.dataset, run.network.activations[-1], run.training.cost)


@cache
def _settings_of_examples() -> dict[str, Training]:
    """By title, which a run keeps through new layers, links and files."""
    return {example.title: example.training for example in map(files.example, EXAMPLES)}


def _name_of(data: Data) -> str | None:
    return data.name if isinstance(data, NamedData) else None


def _after(seed: int) -> int:
    return (seed + 1) % (limits.SEED + 1)


def _as_reshape(timeline: Timeline, command: ChangeLayer | AddLayer | AdjustInit) -> Reshape:
    if isinstance(command, AdjustInit):
        init = timeline.experiment.network.init
        scale = (init.scale or 1) if command.scale is None else command.scale
        return Reshape(type="reshape", init=init.replace(kind=command.kind or init.kind, scale=scale))
    if (command.layer or 0) > len(timeline.network.activations):
        raise InputError("There is no such layer in this network.")
    sizes, activations, dropout = zip(*_layers_after(timeline, command), strict=True)
    cost = timeline.training.cost
    if activations[-1] == "softmax":
        cost = "cross_entropy"
    elif cost == "cross_entropy" and activations[-1] != "sigmoid":
        cost = "quadratic"
    return Reshape(
        type="reshape",
        hidden=list(sizes[:-1]),
        activations=list(activations),
        cost=cost,
        dropout=list(dropout[:-1]),
    )


def _layers_after(timeline: Timeline, command: ChangeLayer | AddLayer) -> list[tuple[int, Activation, float]]:
    """The size, the activation and the dropout of each layer after the input."""
    network, depth = timeline.network, len(timeline.network.activations)
    layers = [
        (network.layers[n], name, network.wiring.dropout_of(n))
        for n, name in enumerate(network.activations, 1)
    ]
    if isinstance(command, AddLayer):
        index = min(command.layer or depth, depth) - 1
        layers.insert(index, layers[min(index, depth - 2)] if depth > 1 else (2, "sigmoid", 0.0))
        return layers
    for number, (size, activation, dropout) in enumerate(layers, 1):
        if number == command.layer or (command.layer is None and number < depth):
            wanted = (size if command.size is None else command.size) + command.by
            share = dropout if command.dropout is None else command.dropout
            layers[number - 1] = wanted if number < depth else size, command.activation or activation, share
    return [layer for layer in layers if layer[0] > 0]
