"""The runs that come of removing, freezing and drawing edges. Each starts from the present weights."""

from dataclasses import replace
from itertools import count, islice

from app.session.commands import NameNeuron, Rewire, ToggleNames, Wire
from bpengine import InputError, Parameter, Timeline
from bpengine.step.wiring import Wiring


def rewired(timeline: Timeline, command: Wire | Rewire) -> Timeline:
    wiring = timeline.network.wiring
    biases = {Parameter(layer, j) for layer, size in enumerate(wiring.sizes) for j in range(size) if layer}
    match command:
        case Wire(place=place, state=state):
            wiring = _wired(wiring, place.parameter, is_there=state != "absent", is_frozen=state == "frozen")
        case Rewire(change="biases"):
            wiring = replace(
                wiring, absent=wiring.absent | biases if wiring.has_biases() else wiring.absent - biases
            )
        case Rewire(change="plain"):
            absent = frozenset(() if wiring.has_biases() else biases)
            wiring = replace(wiring, skips=(), absent=absent, frozen=frozenset())
    experiment, network = timeline.set_up(), timeline.network.rewired(wiring)
    return Timeline(
        experiment.replace(network=network.given_in(experiment.network)), timeline.original_dataset
    )


def renamed(timeline: Timeline, command: NameNeuron | ToggleNames) -> Timeline:
    """The same run, with its past."""
    wiring, numbers, twin = timeline.network.wiring, map(str, count(1)), timeline.fork()
    names = [[*own] for own in wiring.names] or [[*islice(numbers, size)] for size in wiring.sizes]
    if isinstance(command, NameNeuron):
        if command.layer >= len(names) or command.neuron >= len(names[command.layer]):
            raise InputError("There is no such neuron in this network.")
        names[command.layer][command.neuron] = command.name
    twin.name_neurons(None if isinstance(command, ToggleNames) and wiring.names else names)
    return twin


def _wired(wiring: Wiring, parameter: Parameter, *, is_there: bool, is_frozen: bool) -> Wiring:
    frozen = wiring.frozen | {parameter} if is_frozen else wiring.frozen - {parameter}
    if wiring.is_ordinary(parameter):
        return replace(
            wiring,
            absent=wiring.absent - {parameter} if is_there else wiring.absent | {parameter},
            frozen=frozen,
        )
    layer, neuron, source = parameter
    if not (wiring.is_ordinary(Parameter(layer, neuron)) and (source or 0) < sum(wiring.sizes[:layer])):
        raise InputError("There is no such neuron in this network.")
    skips = (skip for skip in dict.fromkeys([*wiring.skips, parameter]) if is_there or skip != parameter)
    return replace(wiring, skips=tuple(skips), frozen=frozen)
