import base64
import zlib

import numpy as np
import pytest

from app import links
from bpengine import EXAMPLES, InputError, Run, load


def packed(document):
    return base64.urlsafe_b64encode(zlib.compress(document)).decode()


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_survives_a_link(name):
    assert links.decode(links.encode(load(name))).model_dump() == load(name).model_dump()


def test_a_cut_or_changed_link_is_refused():
    text = links.encode(load("by-hand"))
    cut = [text[:length] for length in range(len(text))]
    for damaged in [*cut, text[:50] + text[50:60][::-1] + text[60:], "ä!", packed(b" " * 2**21)]:
        with pytest.raises(InputError, match="cut off or damaged"):
            links.decode(damaged)


def test_a_link_cannot_name_a_file():
    with pytest.raises(InputError):
        links.decode(packed(b'{"network":{"layers":[1,1],"activations":["relu"]},"data":{"file":"a.csv"}}'))


def test_a_large_experiment_needs_a_file():
    xor = load("xor")
    run = Run(xor.replace(network={"layers": [2, 500, 1], "activations": ["tanh", "sigmoid"]}))
    assert np.count_nonzero(run.network.parameters) > 1000
    with pytest.raises(InputError, match="too large for a link"):
        links.encode(run.saved())
