"""The new runs that the set-up controls ask for. Whatever a change leaves unfitting follows it."""

from app.live.commands import Reshape, Restart
from bpengine import Timeline
from bpengine.data import Data, Dataset
from bpengine.experiment import Activation, Cost, Init


def restarted(timeline: Timeline, command: Restart) -> Timeline:
    experiment = timeline.set_up(timeline.start)
    if command.seed is not None:
        experiment = experiment.redrawn(command.seed)
        # No seed makes anything new of weights that are all zero.
        if not experiment.network.init.scale:
            experiment = experiment.replace(network=experiment.network.replace(init=Init()))
    return Timeline(experiment, timeline.original_dataset)


def reshaped(timeline: Timeline, command: Reshape) -> Timeline:
    """Keeps the starting weights where the sizes stay, so that the two runs can be compared."""
    experiment = timeline.set_up(timeline.start)
    network = experiment.network
    hidden = network.layers[1:-1] if command.hidden is None else command.hidden
    layers = [network.layers[0], *hidden, network.layers[-1]]
    activations = command.activations or network.activations
    redraw = layers != network.layers or command.init is not None
    drawn = {"weights": None, "biases": None, "init": command.init or network.init} if redraw else {}
    experiment = experiment.replace(
        network=network.replace(layers=layers, activations=activations, **drawn),
        training=experiment.training.replace(cost=command.cost or experiment.training.cost),
    )
    return Timeline(experiment, timeline.original_dataset)


def with_data(timeline: Timeline, data: Data, title: str = "") -> Timeline:
    """The same hidden layers, between an input and an output that fit the data."""
    dataset, former = data.build(), timeline.set_up(timeline.start)
    network = former.network
    layers = [dataset.inputs.shape[1], *network.layers[1:-1], dataset.targets.shape[1]]
    output, cost = network.activations[-1], former.training.cost
    if (dataset.task, layers[-1]) != (timeline.dataset.task, network.layers[-1]):
        output, cost = output_for(dataset)
    drawn = {} if layers == network.layers else {"weights": None, "biases": None}
    experiment = former.replace(
        title=title,
        network=network.replace(layers=layers, activations=[*network.activations[:-1], output], **drawn),
        data=data,
        training=former.training.replace(cost=cost, epochs=None, target_cost=None),
    )
    return Timeline(experiment, dataset)


def output_for(dataset: Dataset) -> tuple[Activation, Cost]:
    if dataset.task == "quantities":
        return "linear", "quadratic"
    return ("softmax", "cross_entropy") if dataset.task == "classes" else ("sigmoid", "quadratic")
