"""Writes the shipped MNIST subset from the full set: python scripts/mnist_subset.py FOLDER"""

import gzip
import struct
import sys
from pathlib import Path

from bpengine.data.idx import UNSIGNED_BYTES, Bytes, read_part
from bpengine.data.named import SHIPPED

# An even spread over each file, as much as fits in 2 MB.
EVERY = {"train": 6, "t10k": 5}


def write(name: str, values: Bytes) -> None:
    header = struct.pack(f">{values.ndim + 1}I", UNSIGNED_BYTES + values.ndim, *values.shape)
    path = SHIPPED / "mnist" / f"{name}-idx{values.ndim}-ubyte.gz"
    path.write_bytes(gzip.compress(header + values.tobytes(), mtime=0))


if __name__ == "__main__":
    for part, every in EVERY.items():
        pictures, labels = read_part(Path(sys.argv[1]), part)
        write(f"{part}-images", pictures[::every])
        write(f"{part}-labels", labels[::every])
