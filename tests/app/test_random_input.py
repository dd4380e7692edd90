"""Random commands never break a room, and malformed input never changes one."""

import json
import logging
from contextlib import contextmanager
from typing import get_args

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from app.classroom.following import for_owner
from app.protocol import COMMAND
from app.server.live.room import Room
from app.server.live.viewer import Viewer
from app.server.storage import form
from app.session.commands import JobName, Pace
from bpengine import Timeline, load
from bpengine.maths.activations import Activation
from bpengine.maths.costs import Cost
from bpengine.runs import files
from tests.servers import new_key
from tests.sockets import Client, decode, link_to

seeded = settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))


def one_of(*choices):
    return st.sampled_from(choices)


def command(type, optional=None, **fields):
    return st.fixed_dictionaries({"type": st.just(type), **fields}, optional=optional)


def some_of(**fields):
    return st.fixed_dictionaries({}, optional=fields)


small = st.integers(0, 2)
count = small | one_of(7, 1000, 2**53)
number = one_of(0, 0.5, -3, 30, 1e-300, 1e6, 1e150, -1e308)
yes_or_no = st.booleans()
examples = one_of("xor", "by-hand", "iris", "sine", "encoder", "hagan", "saturation")
places = st.fixed_dictionaries({"layer": count, "neuron": small}, optional={"source": small})
values = st.fixed_dictionaries(
    {
        "kind": one_of("activation", "delta", "error", "weight", "bias"),
        "layer": st.integers(1, 3),
        "neuron": small,
    },
    optional={"source": small, "sample": small},
)
training = st.dictionaries(one_of("learning_rate", "momentum", "l1", "l2", "target_cost"), number, max_size=1)
layouts = st.lists(st.tuples(st.integers(1, 4), one_of(*get_args(Activation))), min_size=1, max_size=3)
data = st.fixed_dictionaries({"name": one_of("xor", "blobs", "sine", "penguins", "parity")}) | st.builds(
    lambda x, y: {"inputs": [[x], [1]], "targets": [[y], [0]]}, number, number
)

commands = st.one_of(
    command("look", changes=some_of(selection=places, sample=count, chart=st.just("weight"))),
    command("play", {"playing": yes_or_no}),
    command("pace", pace=one_of(*get_args(Pace))),
    command("move", by=one_of("phase", "sample", "epoch"), back=yes_or_no),
    command("phase", phase=count),
    command("seek", step=count),
    command("cancel", job=one_of(*get_args(JobName))),
    command("try_sample", {"sample": count, "test": yes_or_no}),
    command("try_picture", {"label": count}, picture=st.just("AAAA")),
    command(
        "configure", changes=training | some_of(batch_size=count, cost=one_of(*get_args(Cost)), epochs=count)
    ),
    command("set_parameter", place=places, value=number),
    command("set_sample", part=one_of("inputs", "targets"), neuron=small, value=number),
    command("open", example=examples),
    command("restart", {"seed": small}),
    command("open_trial", index=count),
    layouts.map(
        lambda layers: {
            "type": "reshape",
            "hidden": [size for size, _ in layers[:-1]],
            "activations": [activation for _, activation in layers],
        }
    ),
    command("choose_data", data=data),
    command("check", {"place": places}),
    command("landscape", {"first": places, "second": places}),
    command(
        "race",
        {"runs": st.lists(training | some_of(dropout=number), min_size=1, max_size=2)},
        epochs=st.just(2),
    ),
    command("start_at", axes=st.lists(places, min_size=2, max_size=2), values=st.tuples(number, number)),
    command("change_layer", {"layer": st.integers(1, 3)}, dropout=one_of(0, 0.5, 0.99)),
    command(
        "look", changes=some_of(panel=st.just("histograms"), axes=st.lists(places, min_size=2, max_size=2))
    ),
    command("sweep", over=one_of("seeds", "rates"), trials=st.just(2), epochs=st.just(2)),
    command("ask", value=values, sign_only=yes_or_no),
    command("answer", poll=small, text=one_of("0,5", "positive", "1e999", "")),
    command("fresh_numbers", number=st.integers(1, 3)),
    command("practise", number=st.integers(1, 3)),
    command("plant_mistake"),
    one_of(
        "undo",
        "pin",
        "unpin",
        "gradients",
        "start_class",
        "end_class",
        "collect",
        "another_round",
        "reveal",
        "withdraw",
    ).map(lambda type: {"type": type}),
)


@contextmanager
def failures_raised():
    """A room catches its own failures, and only logs them."""

    class Raising(logging.Handler):
        def emit(self, record):
            raise record.exc_info[1]

    logging.getLogger("app").addHandler(handler := Raising())
    try:
        yield
    finally:
        logging.getLogger("app").removeHandler(handler)


@settings(seeded, max_examples=100)
@given(examples, st.lists(commands, min_size=8, max_size=25))
def test_any_commands_leave_a_room_that_is_sound_and_can_be_stored(example, sequence):
    room, owner = Room(Timeline(load(example)), example), Viewer(is_owner=True)
    pupil = Viewer(is_owner=False, pupil="0" * 32)
    room.viewers = frozenset([owner, pupil])
    with failures_raised():
        for message in sequence:
            room.inbox.append(
                (pupil if message["type"] == "answer" else owner, COMMAND.validate_python(message))
            )
            for turn in range(20_000):
                room.work()
                if turn and not room.inbox and not room.desk.player.seeking:
                    break
            else:
                pytest.fail("the command was never done")
            parts = decode(b"".join(for_owner(room.board.parts).values()))
            assert [len(layer["biases"]) for layer in parts["step"]["layers"]] == parts["setup"]["layers"][1:]
            assert parts["status"]["phase"] <= parts["status"]["last_phase"]
            assert np.isfinite(room.desk.player.timeline.network.parameters).all()
        twin = form.unpack(form.Snapshot.of(room).pack(form.PIECES))
        twin.work()
    assert twin.desk.player.timeline.saved() == room.desk.player.timeline.saved()


# No key of any message or file takes one of these, however they are wrapped.
POISON = float("nan"), float("inf"), {"\0": "{x}"}, {"\ud800": 0}, {"../etc": None}
# These may happen to be valid where they land.
ODD = None, True, -1, 0.5, 10**400, 2**63, "", "\0", "\ud800", "{x}", "../etc", [], {}

poison = st.recursive(
    one_of(*POISON),
    lambda inner: (
        st.lists(inner, min_size=1, max_size=2)
        | st.dictionaries(one_of("name", "file", "type"), inner, min_size=1, max_size=2)
    ),
    max_leaves=3,
)


@st.composite
def harmed(draw, document, junk):
    """The document with junk in one place, however deep."""
    if isinstance(document, dict) and document and draw(st.integers(0, 9)):
        key = draw(st.sampled_from([*document, "unknown"]))
        return {**document, key: draw(harmed(document.get(key), junk))}
    if isinstance(document, list) and document and draw(st.integers(0, 3)):
        at = draw(st.integers(0, len(document) - 1))
        return [
            *document[:at],
            *draw(st.lists(harmed(document[at], junk), min_size=1, max_size=2)),
            *document[at + 1 :],
        ]
    return draw(junk)


def with_junk(documents, junk):
    return documents.flatmap(lambda document: harmed(document, junk)).map(json.dumps)


def malformed(documents):
    whole = with_junk(documents, poison)
    return st.one_of(
        whole, whole, whole.map(lambda text: text[:-1]), st.text(max_size=20), st.just("[" * 5000)
    )


def saved(source):
    run = Timeline(load(source))
    run.advance(2)
    return json.loads(files.dumps(run.saved()))


TABLE = {"table": {"columns": ["a", "b"], "rows": [[1, "x"], [2, "y"], [4, "x"]]}}
SOURCES = ["by-hand", "iris", {"network": {"layers": [1, 1], "activations": ["sigmoid"]}, "data": TABLE}]
experiments = st.sampled_from(SOURCES).map(saved)
link_texts = malformed(experiments).map(link_to)


@pytest.fixture(scope="module")
def page(server):
    with Client.owner(server.url, "mazur") as page:
        page.send("move", by="sample")
        page.until(lambda parts: parts["status"]["step"] == 1)
        yield page


@contextmanager
def unchanged(page):
    before = page.post("save").content, page.parts["status"], page.parts["looking"]
    yield
    assert (page.post("save").content, page.parts["status"], page.parts["looking"]) == before


def refusal_of(page, text):
    page.parts.pop("notice", None)
    page.socket.send(text)
    page.until(lambda parts: "notice" in parts)
    assert "went wrong" not in page.notice


@settings(seeded, max_examples=150)
@given(malformed(commands))
def test_a_malformed_message_is_refused_and_changes_nothing(page, text):
    with unchanged(page):
        refusal_of(page, text)


@settings(seeded, max_examples=100)
@given(link_texts | link_texts.map(lambda text: text[:-6]) | st.text(max_size=20).filter(bool))
def test_a_malformed_link_is_refused_and_changes_nothing(page, link):
    with unchanged(page):
        refusal_of(page, json.dumps({"type": "open", "link": link}))


@settings(seeded, max_examples=150)
@given(malformed(experiments))
def test_a_malformed_file_is_refused_and_changes_nothing(page, text):
    with unchanged(page):
        answer = page.post("open", text)
        assert answer.status_code == 400
        assert "went wrong" not in answer.json()["template"]


@pytest.fixture(scope="module")
def spare_page(server):
    with Client.owner(server.url) as page:
        yield page


@settings(seeded, max_examples=100)
@given(with_junk(experiments, one_of(*ODD)))
def test_an_odd_file_opens_or_is_refused_in_words(spare_page, text):
    answer = spare_page.post("open", text)
    assert answer.status_code == 204 or "went wrong" not in answer.json()["template"]


@settings(seeded, max_examples=100)
@given(with_junk(commands, one_of(*ODD)))
def test_an_odd_message_is_obeyed_or_refused_in_words(server, text):
    with Client.owner(server.url) as page:
        page.socket.send(text)
        page.send("cancel", job="seek")
        page.send("call_back")
        page.until(lambda parts: parts["calls"]["count"])
        assert "notice" not in page.parts or "went wrong" not in page.notice


@settings(seeded, max_examples=50)
@given(malformed(one_of({"type": "own", "secret": "0" * 32}, {"type": "follow", "pupil": "0" * 32})))
def test_a_malformed_hello_is_turned_away(server, text):
    assert Client(server.url, new_key(), text).verdict() == 4400
