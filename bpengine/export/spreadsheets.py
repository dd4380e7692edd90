"""A step's trace and a run's curves as CSV, written as the user's spreadsheet expects it."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, product

from bpengine.arrays import Matrix
from bpengine.data.encoding import Encoding
from bpengine.errors import InputError
from bpengine.maths.terms import Name, Quantity
from bpengine.runs.experiment import Measurement
from bpengine.step.notation import Notation
from bpengine.step.notations import default_notation, notation_of
from bpengine.step.trace import FIELDS, Trace
from bpengine.step.wiring import Parameter
from bpengine.step.working import without_noise

Line = Sequence[str | float | None]

DECIMAL_COMMA_LANGUAGES = ("de", "cs")
SPREADSHEET_ROWS = 2**20
FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def trace_csv(
    trace: Trace,
    encoding: Encoding,
    language: str = "en",
    notation: str | None = None,
    thresholds: bool = False,
) -> bytes:
    """One number a line, so that it can be filtered. Everything is counted from 1; the input is layer 0."""
    written = notation_of(notation or default_notation(language), thresholds)
    lines = _trace_lines(without_noise(trace), encoding, written)
    neurons = sum(layer.a.size for layer in trace.layers)
    if (
        2 * trace.inputs.size + 9 * neurons + len(trace.layers[0].of_parameters) * len(trace.parameters)
        >= SPREADSHEET_ROWS
    ):
        raise InputError("This step has more numbers than a spreadsheet has rows. Use a smaller batch.")
    header = ("quantity", "layer", "sample", "neuron", "from", "value")
    return as_csv(chain([header], lines), language)


def history_csv(measurements: Iterable[Measurement], language: str = "en") -> bytes:
    points = sorted(measurements, key=lambda point: point.step)
    layers = range(1, len(points[0].delta_sizes) + 1) if points else ()
    header = ["step", "epoch", "cost", "test_cost"]
    header += [f"{name}_{layer}" for name in ("delta_size", "change_size") for layer in layers]
    lines = [[p.step, p.epoch, p.cost, p.test_cost, *p.delta_sizes, *p.change_sizes] for p in points]
    return as_csv([header, *lines], language)


def _trace_lines(trace: Trace, encoding: Encoding, notation: Notation) -> Iterator[Line]:
    wiring, hidden = trace.wiring, [range(1, len(layer.biases) + 1) for layer in trace.layers[:-1]]
    names: Sequence[Sequence[str | int]] = wiring.names or [
        encoding.input_names,
        *hidden,
        encoding.output_names,
    ]
    flats = {
        name: trace.flat(name).tolist()
        for name in trace.skips
        if name != "previous" or (trace.training.momentum and not trace.layers[0].memory)
    }

    def source_of(weight: Parameter) -> str | int:
        layer, neuron = wiring.origin(weight)
        return (
            names[layer][neuron] if layer == weight.layer - 1 else f"{names[layer][neuron]} (layer {layer})"
        )

    def per_sample(quantity: str, number: int, values: Matrix | None) -> Iterator[Line]:
        for sample, row in enumerate([] if values is None else values.tolist(), 1):
            for neuron, value in zip(names[number], row, strict=True):
                yield quantity, number, sample, neuron, None, value

    yield from per_sample("input", 0, trace.inputs)
    yield from per_sample("target", len(trace.layers), trace.targets)
    for sample, cost in enumerate(trace.sample_costs.tolist(), 1):
        yield "cost", None, sample, None, None, cost
    yield from per_sample("input_gradient", 0, trace.input_error)
    for number, layer in enumerate(trace.layers, 1):
        for key, name, sign in _of_neurons(notation):
            if (values := getattr(layer, name)) is not None:
                yield from per_sample(key, number, sign * values)
        own = (each for neuron in range(wiring.sizes[number]) for each in wiring.into(number, neuron))
        places = [
            (wiring.index(each), names[number][each.neuron], None if each.source is None else source_of(each))
            for each in own
        ]
        for of_biases, (name, flat) in product((False, True), flats.items()):
            key = FIELDS.get(name, (name, name))[of_biases]
            sign = notation.sign(Quantity(name)) if of_biases else 1
            if of_biases and notation.thresholds:
                key = key.replace("biases", "thresholds").replace("bias", "threshold")
            for index, neuron, source in places:
                if (source is None) == of_biases:
                    yield key, number, None, neuron, source, sign * flat[index]


def _of_neurons(notation: Notation) -> Iterator[tuple[str, Name, int]]:
    """What each quantity is called in the table, and its sign."""
    yield from (("z", "z", 1), ("dropout_factor", "mask", 1), ("a", "a", 1), ("slope", "slope", 1))
    if not notation.meanings:
        yield from (("dL/da", "arriving", 1), ("dL/dz", "delta", 1))
        return
    # Where the book has e, what arrives has its sign, and is not listed again with the other.
    if "arriving" not in notation.negated:
        yield "arriving", "arriving", 1
    yield "delta", "delta", 1 if notation.borrowed == "delta" else notation.sign(Quantity("delta"))
    yield "e", "arriving", -1


def as_csv(lines: Iterable[Line], language: str) -> bytes:
    separator, decimal = (";", ",") if language in DECIMAL_COMMA_LANGUAGES else (",", ".")
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows([_cell(cell, decimal) for cell in line] for line in lines)
    # Without the byte-order mark, Excel takes UTF-8 for a Windows code page.
    return file.getvalue().encode("utf-8-sig")


def _cell(value: str | float | None, decimal: str) -> str:
    if isinstance(value, str):
        return "'" * value.lstrip().startswith(FORMULA_STARTS) + value
    return "" if value is None else repr(value + 0).replace(".", decimal)
