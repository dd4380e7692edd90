"""How messages travel to the page: JSON, with its arrays in binary behind it.

A frame is a row of parts. A part is two little-endian uint32 (the lengths of the JSON and of the arrays),
the JSON, and the arrays. Everything is padded to 8 bytes, so that the page reads the arrays in place.
A large array with many zeros, as of pictures, is a bit for each entry and then all but the zeros.
"""

import struct
from typing import Annotated, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, ConfigDict, PlainSerializer, SerializationInfo, SkipValidation, WithJsonSchema

SPARSE_FROM = 4096


def _carried_as(name: str, dtype: str) -> PlainSerializer:
    def attach(values: ArrayLike, info: SerializationInfo[bytearray]) -> dict[str, Any]:
        array, attached = np.asarray(values, dtype=dtype), info.context
        reference, pieces = {name: [len(attached), array.size]}, [array]
        if (
            name == "$floats"
            and array.size > SPARSE_FROM
            and np.count_nonzero(is_there := array != 0) < 0.8 * array.size
        ):
            reference, pieces = {"$sparse": reference[name]}, [np.packbits(is_there), array[is_there]]
        for piece in pieces:
            attached += piece.tobytes() + bytes(-piece.nbytes % 8)
        return reference

    return PlainSerializer(attach)


Floats: TypeAlias = Annotated[
    Any, SkipValidation, _carried_as("$floats", "<f8"), WithJsonSchema({"tsType": "Float64Array"})
]
Bytes: TypeAlias = Annotated[
    Any, SkipValidation, _carried_as("$bytes", "u1"), WithJsonSchema({"tsType": "Uint8Array"})
]


class Part(BaseModel):
    """One piece of what a page shows. A newer part replaces the older one of the same name."""

    model_config = ConfigDict(extra="forbid", json_schema_serialization_defaults_required=True)


def encode(name: str, part: Part | None) -> bytes:
    arrays = bytearray()
    body = "null" if part is None else part.model_dump_json(context=arrays)
    text = f'["{name}",{body}]'.encode()
    text += b" " * (-len(text) % 8)
    return struct.pack("<II", len(text), len(arrays)) + text + arrays
