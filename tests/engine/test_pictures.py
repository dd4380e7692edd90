"""IDX files, and drawn digits."""

import gzip
import struct

import numpy as np
import pytest
from scipy.ndimage import center_of_mass

from bpengine import InputError
from bpengine.data import NamedData
from bpengine.data.digit import centre_digit
from bpengine.data.idx import read_pictures

PICTURES = np.arange(12, dtype=np.uint8).reshape(3, 2, 2) * 20
LABELS = np.array([7, 1, 7], dtype=np.uint8)


def idx(values):
    return bytes([0, 0, 8, values.ndim]) + struct.pack(f">{values.ndim}I", *values.shape) + values.tobytes()


def write_set(folder, name="{}-{}-idx{}-ubyte", pack=bytes):
    for part in ("train", "t10k"):
        for content, values in (("images", PICTURES), ("labels", LABELS)):
            (folder / name.format(part, content, values.ndim)).write_bytes(pack(idx(values)))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("name", ["{}-{}-idx{}-ubyte", "{}-{}-idx{}-ubyte.gz", "{}-{}.idx{}-ubyte"])
def test_reads_the_four_files_however_they_were_saved(tmp_path, name, pack):
    write_set(tmp_path, name, pack)
    dataset = read_pictures(tmp_path)
    assert dataset.inputs[1].tolist() == [80 / 255, 100 / 255, 120 / 255, 140 / 255]
    assert dataset.encoding.decode(dataset.test_targets) == [["7"], ["1"], ["7"]]
    assert dataset.image_side == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "damaged"),
        (b"<html>Not found</html>", "damaged"),
        (idx(PICTURES)[:-1], "damaged"),
        (idx(PICTURES) + b"more", "damaged"),
        (gzip.compress(idx(PICTURES))[:-12], "damaged"),
        (idx(PICTURES[:0]), "damaged"),
        (idx(PICTURES[:2]), "2 pictures, but 3 labels"),
        (idx(PICTURES[:, :1]), "differ in size"),
        (struct.pack(">4I", 0x803, 2**31, 28, 28), "limit"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_explained(tmp_path, content, message):
    write_set(tmp_path)
    (tmp_path / "train-images-idx3-ubyte").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_pictures(tmp_path)


def test_a_missing_file_or_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="train-images-idx3-ubyte is missing"):
        read_pictures(tmp_path)
    with pytest.raises(InputError, match=r"Cannot read .*nowhere"):
        read_pictures(tmp_path / "nowhere")


def test_an_enlarged_mnist_digit_in_a_corner_comes_back_as_it_was():
    digits = NamedData(name="mnist").build().test_inputs[:200]
    errors = []
    for digit in digits:
        picture = np.pad(np.kron(digit.reshape(28, 28), np.ones((3, 3))), ((0, 28), (28, 0)))
        errors.append(np.abs(centre_digit(picture) - digit).max())
    # The others have so faint an edge that it does not count as ink.
    assert np.mean(np.array(errors) < 0.02) > 0.85


@pytest.mark.parametrize(("height", "width"), [(100, 7), (9, 60), (1, 1), (112, 1), (33, 33)])
def test_any_stroke_fills_the_box_and_is_centred(height, width):
    picture = np.zeros((112, 112))
    picture[:height, -width:] = 1
    digit = centre_digit(picture).reshape(28, 28)
    assert max(digit.any(axis=0).sum(), digit.any(axis=1).sum()) == 20
    np.testing.assert_allclose(center_of_mass(digit), 14, atol=0.501)
    assert digit.max() == 1


@pytest.mark.parametrize("grey", [0, np.nan, 255])
def test_an_empty_or_impossible_picture_is_refused(grey):
    with pytest.raises(InputError):
        centre_digit(np.full((112, 112), grey))
