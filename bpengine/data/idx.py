"""Pictures and their labels in the four IDX files that MNIST comes in."""

import gzip
import math
import re
import struct
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bpengine import limits
from bpengine.arrays import Matrix
from bpengine.data.dataset import Dataset, Source
from bpengine.data.encoding import Column, Encoding, numbered_columns
from bpengine.data.paths import LocalPath
from bpengine.disk import reading
from bpengine.errors import InputError

Bytes = NDArray[np.uint8]

UNSIGNED_BYTES = 0x0800
GZIP_MARK = b"\x1f\x8b"


class IdxData(Source):
    idx: LocalPath

    def build(self, outputs: int | None = None) -> Dataset:
        return read_pictures(Path(self.idx))


def read_pictures(folder: Path) -> Dataset:
    """Pixels scaled to 0…1, and one output per label."""
    (pictures, labels), (test_pictures, test_labels) = (read_part(folder, part) for part in ("train", "t10k"))
    _, height, width = pictures.shape
    if test_pictures.shape[1:] != (height, width):
        raise InputError("data.idx: the training and the test pictures differ in size.")
    limits.check_data(len(labels) + len(test_labels), height * width)
    classes = np.union1d(labels, test_labels)
    label = Column(name="label", categories=[str(number) for number in classes])
    return Dataset(
        inputs=_pixels(pictures),
        targets=np.equal.outer(labels, classes).astype(np.float64),
        test_inputs=_pixels(test_pictures),
        test_targets=np.equal.outer(test_labels, classes).astype(np.float64),
        task="classes",
        encoding=Encoding(inputs=numbered_columns("x", height * width), targets=[label]),
        image_side=width if width == height else None,
    )


def read_part(folder: Path, part: str) -> tuple[Bytes, Bytes]:
    """The pictures and the labels of "train" or "t10k"."""
    pictures, labels = _read(_find(folder, part, "images", 3), 3), _read(_find(folder, part, "labels", 1), 1)
    if len(pictures) != len(labels):
        raise InputError(
            "data.idx: there are {pictures} pictures, but {labels} labels.",
            pictures=len(pictures),
            labels=len(labels),
        )
    return pictures, labels


def _pixels(pictures: Bytes) -> Matrix:
    return pictures.reshape(len(pictures), -1) / np.float64(255)


def _find(folder: Path, part: str, content: str, dimensions: int) -> Path:
    # Unpacking on Windows turns "-idx3" into ".idx3", and some sets say "test" for "t10k".
    word = "(t10k|test)" if part == "t10k" else part
    pattern = re.compile(rf"(.*[-_])?{word}[-_]{content}[-_.]idx{dimensions}[-_.]ubyte(\.gz)?", re.IGNORECASE)
    with reading(folder):
        found = sorted(path for path in folder.iterdir() if pattern.fullmatch(path.name) and path.is_file())
    if not found:
        name = f"{part}-{content}-idx{dimensions}-ubyte"
        raise InputError("data.idx: {name} is missing from {path}.", name=name, path=str(folder))
    return found[0]


def _read(path: Path, dimensions: int) -> Bytes:
    damage = suppress(gzip.BadGzipFile, EOFError, zlib.error, struct.error)
    with reading(path), path.open("rb") as stored, damage:
        # Browsers unpack a download and keep its ".gz", so the content decides.
        file = gzip.GzipFile(fileobj=stored) if stored.peek().startswith(GZIP_MARK) else stored
        mark, *shape = struct.unpack(f">{dimensions + 1}I", file.read(4 * (dimensions + 1)))
        if mark == UNSIGNED_BYTES + dimensions and 0 not in shape:
            limits.check_network([math.prod(shape[1:]), 1])
            limits.check_data(shape[0], math.prod(shape[1:]))
            content = file.read(math.prod(shape) + 1)
            if len(content) == math.prod(shape):
                return np.frombuffer(content, dtype=np.uint8).reshape(shape)
    raise InputError("data.idx: {name} is damaged, or is not an IDX file of bytes.", name=path.name)
