"""The `network` section of an experiment."""

from collections.abc import Iterable, Sequence, Sized
from itertools import chain, count, islice
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, StrictBool, StringConstraints, model_validator

from bpengine import limits
from bpengine.errors import InputError
from bpengine.maths.activations import Activation
from bpengine.maths.starts import InitKind
from bpengine.schema import Count, Model, Number, Positive, check_length
from bpengine.step.wiring import Neuron, Parameter, Wiring

Share = Annotated[Number, Field(ge=0, lt=1)]
# Where a row has null, there is no such edge or bias.
SparseRow = Annotated[list[Number | None], Field(fail_fast=True)]
SparseRows = Annotated[list[SparseRow], Field(fail_fast=True)]
NeuronName = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=limits.NAME_CHARACTERS),
    Field(coerce_numbers_to_str=True),
]


class Init(Model):
    kind: InitKind = "scaled"
    scale: Number = Field(default=1.0, ge=0, le=1e6)


class Place(Model):
    """A neuron, which also stands for its bias, or with a source the weight into it."""

    layer: Count
    neuron: Count
    source: Count | None = None

    @classmethod
    def of(cls, parameter: Parameter) -> "Place":
        return Place(**parameter._asdict())

    @property
    def parameter(self) -> Parameter:
        return Parameter(self.layer, self.neuron, self.source)


class Skip(Model):
    """An edge that jumps over layers. Without a weight, one is drawn."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    origin: tuple[Count, Count] = Field(alias="from")
    to: tuple[Count, Count]
    weight: Number | None = None
    frozen: StrictBool = False


class Architecture(Model):
    layers: list[Positive] = Field(min_length=2)
    activations: list[Activation]
    weights: list[SparseRows] | None = None
    biases: SparseRows | Literal[False] | None = None
    skips: list[Skip] = Field(default=[], max_length=limits.SKIPS)
    absent: list[Place] = Field(default=[], max_length=limits.ABSENT, fail_fast=True)
    """Like a null among the weights or biases, for a network whose numbers are drawn."""
    frozen: list[Place] = Field(default=[], max_length=limits.FROZEN, fail_fast=True)
    names: list[Annotated[list[NeuronName], Field(fail_fast=True)]] | None = None
    init: Init = Init()
    dropout: Annotated[list[Share], Field(fail_fast=True)] | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        limits.check_network(self.layers)
        depth = len(self.layers) - 1
        check_length("network.activations", self.activations, depth)
        if self.dropout is not None:
            check_length("network.dropout", self.dropout, depth - 1)
        if "softmax" in self.activations[:-1] or (self.activations[-1], self.layers[-1]) == ("softmax", 1):
            raise InputError("network.activations: softmax fits only a last layer of two or more neurons.")
        parts: dict[str, Sequence[Sized] | None] = {
            "weights": self.weights,
            "biases": None if self.biases is False else self.biases,
            "names": self.names,
        }
        for key, given in parts.items():
            if given is not None:
                sizes = self.layers if key == "names" else self.layers[1:]
                check_length(f"network.{key}", given, len(sizes))
                for layer, neurons in enumerate(given):
                    check_length(f"network.{key}[{layer}]", neurons, sizes[layer])
        for layer, matrix in enumerate(self.weights or []):
            for neuron, row in enumerate(matrix):
                check_length(f"network.weights[{layer}][{neuron}]", row, self.layers[layer])
        self._check_wiring()
        return self

    def _check_wiring(self) -> None:
        rows = chain(*self.weights or [], self.biases or [])
        if len(self.absent) + sum(row.count(None) for row in rows) > limits.ABSENT:
            raise InputError("At most {limit} weights and biases can be absent.", limit=limits.ABSENT)
        for number, skip in enumerate(self.skips):
            key = f"network.skips[{number}]"
            if not (_lies_in(skip.origin, self.layers) and _lies_in(skip.to, self.layers)):
                raise InputError("{key}: there is no such neuron. Layers and neurons count from 0.", key=key)
            if skip.to[0] - skip.origin[0] < 2:
                raise InputError("{key}: a skip edge leads forward, over at least one layer.", key=key)
            if any((skip.origin, skip.to) == (other.origin, other.to) for other in self.skips[:number]):
                raise InputError("{key}: these two neurons are joined already.", key=key)
        whole = Wiring(tuple(self.layers))
        for name, places in (("absent", self.absent), ("frozen", self.frozen)):
            for number, place in enumerate(places):
                if not whole.has(place.parameter):
                    raise InputError(
                        "{key}: there is no such weight or bias.", key=f"network.{name}[{number}]"
                    )
        if len((wiring := self.wiring).absent) == wiring.count:
            raise InputError("The network needs at least one weight or bias.")

    @property
    def wiring(self) -> Wiring:
        absent = {place.parameter for place in self.absent}
        for layer, matrix in enumerate(self.weights or [], 1):
            rows = ((j, row) for j, row in enumerate(matrix) if None in row)
            absent |= {Parameter(layer, j, k) for j, row in rows for k, w in enumerate(row) if w is None}
        no_biases: SparseRows = [[None] * size for size in self.layers[1:]] if self.biases is False else []
        for layer, biases in enumerate(self.biases or no_biases, 1):
            absent |= {Parameter(layer, j) for j, b in enumerate(biases) if b is None}
        sizes = tuple(self.layers)
        skips = tuple(Wiring(sizes).edge(skip.origin, skip.to) for skip in self.skips)
        frozen = {place.parameter for place in self.frozen}
        frozen |= {edge for edge, skip in zip(skips, self.skips, strict=True) if skip.frozen}
        names = tuple(map(tuple, self.names or ()))
        dropout = tuple(self.dropout) if self.dropout and any(self.dropout) else ()
        return Wiring(sizes, skips, frozenset(absent), frozenset(frozen - absent), names, dropout)

    def undrawn(self, layers: Sequence[int] | None = None, **changes: Any) -> "Architecture":
        """The same wiring without its numbers. With other sizes, as much of it as still has a place."""
        wiring, sizes = self.wiring, list(layers or self.layers)
        has_biases = wiring.has_biases()
        # With another depth, nobody knows which layer became which.
        room = Wiring(tuple(sizes) if len(sizes) == len(self.layers) else ())
        absent = (
            each for each in wiring.absent if room.has(each) and (has_biases or each.source is not None)
        )
        hidden = len(sizes) - 2
        dropout = [*wiring.dropout, *wiring.dropout[-1:] * hidden][:hidden] or None
        return self.replace(
            layers=sizes,
            weights=None,
            biases=None if has_biases else False,
            skips=[
                skip if skip.frozen else skip.replace(weight=None)
                for skip in self.skips
                if _lies_in(skip.origin, room.sizes) and _lies_in(skip.to, room.sizes)
            ],
            absent=as_places(absent),
            frozen=[place for place in self.frozen if room.has(place.parameter)],
            names=_fitted(self.names, sizes) if self.names and room.sizes else None,
            **{"dropout": dropout} | changes,
        )


def as_places(parameters: Iterable[Parameter]) -> list[Place]:
    return [*map(Place.of, sorted(parameters, key=str))]


def _lies_in(neuron: Neuron, sizes: Sequence[int]) -> bool:
    return neuron[0] < len(sizes) and neuron[1] < sizes[neuron[0]]


def _fitted(names: list[list[str]], sizes: Sequence[int]) -> list[list[str]]:
    """A new neuron is called by the first number that is free."""
    taken = set(chain(*names))
    free = (name for name in map(str, count(1)) if name not in taken)
    return [[*islice(chain(own, free), size)] for own, size in zip(names, sizes, strict=True)]
