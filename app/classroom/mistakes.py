"""The eight usual mistakes, and the numbers that each of them makes of a real step."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from app.classroom import rework
from app.classroom.questions import Value
from app.i18n import N_
from bpengine import InputError, LayerTrace, Trace
from bpengine.arrays import Matrix, Vector
from bpengine.experiment import Training
from bpengine.network import Network
from bpengine.training import trace_step

Mistake = Literal["sign", "no_slope", "twice", "one_path", "transpose", "too_early", "factor", "bias"]


class Description(NamedTuple):
    """In English: pass both through `t`."""

    name: str
    hint: str


MISTAKES: dict[Mistake, Description] = {
    "sign": Description(N_("Mixed signs"), N_("Which way is downhill?")),
    "no_slope": Description(N_("Slope omitted"), N_("Pass through the neuron too.")),
    "twice": Description(N_("Activation function applied twice"), N_("Evaluate the slope at z.")),
    "one_path": Description(N_("Only one path"), N_("More than one neuron depends on this one.")),
    "transpose": Description(N_("Transpose misunderstood"), N_("Multiply along the outgoing edges.")),
    "too_early": Description(N_("Updating too early"), N_("All deltas first, then the new weights.")),
    "factor": Description(N_("Wrong gradient factor"), N_("What entered this edge?")),
    "bias": Description(N_("Bias never learns"), N_("A bias learns too: its input is 1.")),
}

# In a wide layer, only so many of a neuron's outgoing edges are tried as the one path.
PATHS = 8
# Numbers that differ by this share differ within the four digits on screen.
VISIBLE = 0.002


class Candidate(NamedTuple):
    mistake: Mistake
    number: float


class Slip(NamedTuple):
    """One way to make a mistake, and the step that comes of it."""

    mistake: Mistake
    trace: Trace


def candidates(trace: Trace, value: Value) -> list[Candidate]:
    """The wrong numbers that the mistakes make of this value. A mistake may make several, or none."""
    right = value.of(trace)
    found: list[Candidate] = []
    with np.errstate(all="ignore"):
        for mistake, slipped in _slips(trace, value.layer - 1):
            number = value.of(slipped)
            known = [right, *(other.number for other in found if other.mistake == mistake)]
            if math.isfinite(number) and not any(math.isclose(number, other) for other in known):
                found.append(Candidate(mistake, number))
    return found


def far_apart(trace: Trace, values: Sequence[Value], gap: float) -> bool:
    """Whether, for each of these values of the first layer, the right number and every mistake's differ."""
    seen: list[tuple[Mistake | None, Value, float]] = [(None, value, value.of(trace)) for value in values]
    for mistake, slipped in _slips(trace, 0):
        for value in values:
            number = value.of(slipped)
            if _touches(mistake, value, trace, slipped):
                others = (old for cause, asked, old in seen if asked is value and cause != mistake)
                if any(abs(number - other) < gap for other in others):
                    return False
                seen.append((mistake, value, number))
    return True


def distinguishable(trace: Trace) -> list[Mistake]:
    """The mistakes that `faulty` can plant in this step so that a class can tell which one it is."""
    return list(dict.fromkeys(slip.mistake for slip in _telling_slips(trace)))


def faulty(trace: Trace, mistake: Mistake) -> Trace:
    """The step worked with this one mistake. The real trace stays as it is."""
    for slip in _telling_slips(trace):
        if slip.mistake == mistake:
            return slip.trace
    raise InputError("In this step that mistake cannot be told from the right working or from another one.")


def _slips(trace: Trace, index: int) -> Iterator[Slip]:
    """Every way in which a single mistake can reach the layer with this index."""
    layers, last = trace.layers, len(trace.layers) - 1
    if (miss := layers[last].arriving) is None:
        yield Slip("sign", rework.with_delta(trace, last, -layers[last].delta))
    else:
        yield Slip("sign", rework.with_arriving(trace, last, -miss))

    for at, layer in enumerate(layers[index:], index):
        if layer.arriving is not None and layer.activation != "linear":
            yield Slip("no_slope", rework.with_arriving(trace, at, layer.arriving, np.ones_like(layer.slope)))
            if layer.activation != "relu":
                yield Slip("twice", rework.with_arriving(trace, at, layer.arriving, _slope_at_a(layer)))

    if index < last:
        for mistake, weights in _wrong_ways_back(layers[index + 1]):
            yield Slip(mistake, rework.with_arriving(trace, index, layers[index + 1].delta @ weights))

    no_input = own_output = still_bias = trace
    for at, layer in enumerate(layers):
        across, of_biases = np.ones(layer.weights.shape[1]), layer.bias_gradient
        times_own = (layer.delta * layer.a).mean(axis=0)
        no_input = rework.with_gradients(no_input, at, np.outer(of_biases, across), of_biases)
        own_output = rework.with_gradients(own_output, at, np.outer(times_own, across), of_biases)
        still_bias = rework.with_changes(still_bias, at, layer.weight_change, np.zeros_like(of_biases))
    yield from (Slip("factor", no_input), Slip("factor", own_output), Slip("bias", still_bias))


def _wrong_ways_back(following: LayerTrace) -> Iterator[tuple[Mistake, Matrix]]:
    """The matrices that pupils carry the following layer's δ back through, in place of its weights."""
    w = following.weights_before
    if len(w) > 1:
        for path in range(min(len(w), PATHS)):
            yield "one_path", np.where(np.arange(len(w))[:, None] == path, w, 0.0)
        if w.shape[0] == w.shape[1]:
            yield "transpose", w.T
    yield "transpose", 1 / w
    yield "too_early", following.weights


def _slope_at_a(layer: LayerTrace) -> Matrix:
    """σ′(a), from the engine: a single neuron with weight 1 has its input for z."""
    neuron = Network((1, 1), (layer.activation,), np.array([1.0, 0.0]))
    z = layer.a.reshape(-1, 1).copy()
    return trace_step(neuron, np.zeros(2), z, z, Training()).layers[0].slope.reshape(layer.a.shape)


def _touches(mistake: Mistake, value: Value, trace: Trace, slipped: Trace) -> bool:
    """Whether a slip has any part in this value of the first layer, even if the number comes out right."""
    if mistake in ("factor", "bias"):
        return value.kind == ("weight" if mistake == "factor" else "bias")
    if mistake in ("no_slope", "twice"):
        # A ReLU that is switched on has the slope 1, and a neuron's own slope comes after its e.
        later = zip(trace.layers[1:], slipped.layers[1:], strict=True)
        place = (value.sample, value.neuron)
        own = value.kind != "error" and trace.layers[0].slope[place] != slipped.layers[0].slope[place]
        return own or any((right.slope != wrong.slope).any() for right, wrong in later)
    return True


def _telling_slips(trace: Trace) -> list[Slip]:
    with np.errstate(all="ignore"):
        slips = [slip for slip in _slips(trace, 0) if np.isfinite(_on_screen(slip.trace)).all()]
    looks = [(slip.mistake, _on_screen(slip.trace)) for slip in slips] + [(None, _on_screen(trace))]
    confusing: set[int] = set()
    for (i, (mistake, look)), (j, (other, other_look)) in combinations(enumerate(looks), 2):
        if mistake != other and np.allclose(look, other_look, rtol=VISIBLE, atol=1e-12):
            confusing |= {i, j}
    return [slip for i, slip in enumerate(slips) if i not in confusing]


def _on_screen(trace: Trace) -> Vector:
    return np.concatenate([*(layer.delta[0] for layer in trace.layers), trace.parameters])
