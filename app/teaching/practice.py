"""Which values of a step someone who works alone can be asked for."""

from collections.abc import Mapping

from app.teaching.answers import Problem
from app.teaching.exercises import questioned
from app.teaching.gate_questions import GateProblem
from app.teaching.gate_questions import practised as practised_gates
from app.teaching.questions import AnyValue, GateValue, Value
from bpengine import Formula, InputError, Trace
from bpengine.formula.writing import derivative, symbols
from bpengine.step.explanations import Book
from bpengine.step.notation import Notation
from bpengine.step.notations import NotationName
from bpengine.step.phases import phase_of

Subject = Formula | Trace


def problem_of(
    subject: Subject, value: AnyValue, notations: Mapping[NotationName, Notation]
) -> Problem | GateProblem:
    if isinstance(subject, Formula) and isinstance(value, GateValue):
        return GateProblem(subject, value)
    if isinstance(subject, Trace) and isinstance(value, Value):
        return Problem(subject, value, notations)
    raise InputError("There is no such value in this step.")


def phase_in(subject: Subject, value: AnyValue) -> int:
    """The one that computes it."""
    if isinstance(value, GateValue):
        assert isinstance(subject, Formula)
        return value.phase(subject.graph)
    assert isinstance(subject, Trace)
    return phase_of(value.quantity, len(subject.layers))


def practised(subject: Subject, notations: Mapping[NotationName, Notation]) -> list[AnyValue]:
    """One of each kind, in the order of the step."""
    if isinstance(subject, Formula):
        return practised_gates(subject)
    errors = [error for error in _errors(subject, notations) if error.neuron == 0]
    parameters = [value for value in questioned(subject) if value.kind in ("weight", "bias")]
    return _fair(subject, [Value(kind="activation", layer=1, neuron=0), *errors, *parameters], notations)


def askable(subject: Subject, notations: Mapping[NotationName, Notation]) -> list[AnyValue]:
    """All of them, in the order of the step. Of a batch, those of its first sample."""
    values: list[AnyValue]
    if isinstance(subject, Formula):
        graph = subject.graph
        sources = {edge.source for edge in graph.edges if graph.nodes[edge.source].number is None}
        values = [GateValue(kind="value", node=gate) for gate in graph.gates]
        values += [GateValue(kind="gradient", node=node) for node in sorted(sources)]
    else:
        wiring = subject.wiring
        neurons = [(layer, j) for layer, size in enumerate(wiring.sizes) if layer for j in range(size)]
        values = [Value(kind="activation", layer=layer, neuron=j) for layer, j in neurons]
        values += _errors(subject, notations)
        for layer, j in neurons:
            for parameter in wiring.into(layer, j):
                if parameter.source is None:
                    values.append(Value(kind="bias", layer=layer, neuron=j))
                else:
                    start, k = wiring.origin(parameter)
                    values.append(Value(kind="weight", layer=layer, neuron=j, source=k, back=layer - start))
    return sorted(_fair(subject, values, notations), key=lambda value: phase_in(subject, value))


def symbol_of(subject: Subject, value: AnyValue, notation: Notation, language: str) -> str:
    """In shorthand."""
    if isinstance(value, GateValue):
        assert isinstance(subject, Formula)
        name = symbols(subject.graph)[value.within(subject.graph)]
        return name if value.kind == "value" else derivative(subject.cost_symbol, name)
    return notation.symbol(value.quantity).replace("$b", notation.bias(language))


def _errors(trace: Trace, notations: Mapping[NotationName, Notation]) -> list[Value]:
    book = Book.of(trace, next(iter(notations.values())))
    return [
        Value(kind="delta" if book.error(layer).name == "delta" else "error", layer=layer, neuron=neuron)
        for layer in range(len(trace.layers), 0, -1)
        for neuron in range(trace.wiring.sizes[layer])
    ]


def _fair(
    subject: Subject, values: list[AnyValue], notations: Mapping[NotationName, Notation]
) -> list[AnyValue]:
    return [value for value in values if not problem_of(subject, value, notations).objection]
