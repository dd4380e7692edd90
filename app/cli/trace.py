"""`backflow trace`: the next learning step, every number of it."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

import typer

from app.cli.columns import Entry, columns
from app.cli.engine import DIVERGED, note, note_gaps, prepare_engine, quiet_interrupt
from app.cli.options import ExperimentArgument, JsonOption

if TYPE_CHECKING:
    from bpengine import Run, Trace
    from bpengine.maths.terms import Name

DIGITS = 9
NEURON_KEYS = ("z", "a", "slope", "delta")
RESULTS: tuple["Name", ...] = ("gradient", "change", "updated")


@quiet_interrupt()
def trace(experiment: ExperimentArgument, as_json: JsonOption = False) -> None:
    """Print the next learning step, every number of it."""
    import numpy as np

    from app.cli import formulas
    from bpengine import Formula, Run, load

    loaded = load(experiment)
    if isinstance(loaded, Formula):
        formulas.trace(loaded, as_json)
        return
    prepare_engine()
    run = Run(loaded)
    note_gaps(run.dataset)
    step = run.peek()
    # A run's z, δ and cost are always finite, so only the update can overflow.
    if not (np.isfinite(step.gradient).all() and np.isfinite(step.parameters).all()):
        if as_json:
            print(json.dumps({"stopped": "diverged"}))
        note("This step diverges: its update overflows. Try a smaller learning rate.")
        raise typer.Exit(DIVERGED)
    print(json.dumps(_document(run, step), allow_nan=False) if as_json else "\n\n".join(_sections(run, step)))


def _document(run: "Run", step: "Trace") -> dict[str, object]:
    from bpengine.step.trace import FIELDS

    wiring, layers = (
        step.wiring,
        [{key: getattr(layer, key).tolist() for key in NEURON_KEYS} for layer in step.layers],
    )
    for layer, own in zip(layers, step.layers, strict=True):
        if wiring.dropout and own is not step.layers[-1]:
            layer["kept"] = (own.a * 0 + 1 if own.mask is None else own.mask > 0).astype(int).tolist()
    for name in RESULTS:
        for layer, *pair in zip(layers, *wiring.as_lists(step.flat(name)), strict=True):
            layer.update(zip(FIELDS[name], pair, strict=True))
    of_skips = (step.skips[name].tolist() for name in RESULTS)
    return {
        "step": run.position.step + 1,
        "samples": run.batch.tolist(),
        "inputs": step.inputs.tolist(),
        "targets": step.targets.tolist(),
        "sample_costs": step.sample_costs.tolist(),
        "cost": step.cost,
        "input_gradient": step.input_error.tolist(),
        "layers": layers,
        "skips": [
            {
                "from": wiring.origin(edge),
                "to": edge[:2],
                "gradient": gradient,
                "change": change,
                "weight": weight,
            }
            for edge, gradient, change, weight in zip(wiring.skips, *of_skips, strict=True)
        ],
    }


def _sections(run: "Run", step: "Trace") -> Iterator[str]:
    rule = step.training
    extras = f", {rule.optimizer}" * (rule.optimizer != "sgd") + "".join(
        f", {key} {value}" for key in ("momentum", "l1", "l2") if (value := getattr(rule, key))
    )
    yield (
        f"Step {run.position.step + 1}: {rule.cost} cost {step.cost:.{DIGITS}g}, "
        f"batch of {len(step.inputs)}, learning rate {rule.learning_rate:g}{extras}"
        f"{'' if rule.train_biases else ', biases frozen'}"
    )
    for sample, row in enumerate(run.batch):
        yield f"Sample {row + 1}: cost {step.sample_costs[sample]:.{DIGITS}g}"
        header = ["layer", "neuron", "z", "a", "target", "dC/da", "slope", "delta"]
        header += ["dropout"] * bool(step.wiring.dropout)
        yield columns(header, (row[: len(header)] for row in _neurons(step, sample)), DIGITS)
    yield f"Update, from the {'mean' if rule.reduction == 'mean' else 'summed'} gradient of the batch"
    yield columns(["layer", "neuron", "from", "before", "gradient", "change", "after"], _update(step), DIGITS)


def _neurons(step: "Trace", sample: int) -> Iterator[list[Entry]]:
    for neuron, (x, error) in enumerate(zip(step.inputs[sample], step.input_error[sample], strict=True), 1):
        yield [0, neuron, None, x, None, error, None, None, None]
    for number, layer in enumerate(step.layers, 1):
        targets = step.targets if number == len(step.layers) else None
        # Under cross-entropy the output's δ is a − y: the slope cancels, and plays no part.
        slope = None if layer.arriving is None else layer.slope
        parts = (layer.z, layer.a, targets, layer.arriving, slope, layer.delta, layer.mask)
        for neuron in range(layer.z.shape[1]):
            yield [number, neuron + 1, *(None if part is None else part[sample, neuron] for part in parts)]


def _update(step: "Trace") -> Iterator[list[Entry]]:
    wiring, parts = step.wiring, [step.flat(name).tolist() for name in ("value", *RESULTS)]
    for layer, size in enumerate(wiring.sizes[1:], 1):
        for each in (each for neuron in range(size) for each in wiring.into(layer, neuron)):
            start, source = wiring.origin(each)
            name = (
                "bias"
                if each.source is None
                else source + 1
                if start == layer - 1
                else f"{source + 1} of layer {start}"
            )
            index = wiring.index(each)
            yield [layer, each.neuron + 1, name, *(part[index] for part in parts)]
