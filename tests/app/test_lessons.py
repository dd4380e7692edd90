"""Lesson files are checked closely, and what a shipped lesson claims is true of its screens."""

import re
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from app.server.live.room import Room
from app.server.live.viewer import Viewer
from app.session import lessons
from app.session.commands import SetParameter
from app.session.quiz_commands import Ask
from app.teaching.questions import GateValue
from bpengine import InputError, Timeline
from bpengine.analysis.true_gradient import compare_gradients
from bpengine.runs import files
from bpengine.runs.curves import measure
from bpengine.work import finish

OPEN = '{ type = "open", example = "xor" }'
NOTATIONS = ("layers", "neurons", "classic", "partials")


def course_of(name, notation="layers"):
    return lessons.parse(lessons.shipped(name)).courses()[notation]


class Shown:
    """A slide, counted from 1, once its training has stopped."""

    def __init__(self, name, number, answered=False, notation="layers"):
        course = course_of(name, notation)
        screen = next(
            each for each in course.screens if (each.slide, each.answered) == (number - 1, answered)
        )
        self.slide, self.room = course.slides[screen.slide], Room(Timeline(files.example("iris")))
        for command in course.commands[screen.first : screen.end]:
            self.room.obey(Viewer(is_owner=True), command)
        player = self.room.desk.player
        if player.playing:
            player.set_pace("max")
        while player.playing:
            player.work()
        while "race" in self.room.desk.studies.jobs:
            self.room.desk.studies.work()
        self.rivals = [rival.points for rival in self.room.desk.comparison.shown]
        self.run, self.trace, self.phase = player.timeline, player.trace, player.phase
        self.score = self.run.score()
        self.costs = [point.cost for _, point in sorted(self.run.history.items())]
        self.words = (self.slide.question.answer if answered else self.slide.text).en

    def says(self, *values, places=4):
        return {round(float(value), places) for value in values} <= set(numbers(self.words))

    def gradients(self):
        return finish(compare_gradients(self.run, int(self.run.batch[0])))

    def outputs(self):
        return self.run.network.predict(self.run.dataset.inputs).ravel()


def numbers(text):
    text = re.sub(r"(?<=100)[,\xa0](?=000)", "", text).replace("−", "-")
    return sorted(float(number.replace(",", ".")) for number in re.findall(r"-?\d+(?:[.,]\d+)?", text))


@pytest.mark.parametrize("name", lessons.SHIPPED)
def test_all_three_languages_give_the_same_numbers(name):
    lesson = lessons.parse(lessons.shipped(name))
    questions = [slide.question for slide in lesson.slides if slide.question]
    texts = [lesson.title, *(each.text for each in (*lesson.slides, *questions))]
    for text in texts + [question.answer for question in questions]:
        assert numbers(text.en) == numbers(text.de) == numbers(text.cs), text.en


@pytest.mark.parametrize("notation", NOTATIONS)
def test_a_question_for_the_class_is_still_open_and_has_the_answer_that_the_slide_gives(notation):
    slides = course_of("by-hand", notation).slides
    asking = [number for number, slide in enumerate(slides, 1) if slide.question and slide.question.ask]
    assert len(asking) == 5
    for number in asking:
        before, after = (Shown("by-hand", number, answered, notation) for answered in (False, True))
        value = before.slide.question.ask
        assert after.says(
            value.of(after.trace) * (-1 if (notation, value.kind) == ("classic", "delta") else 1)
        )
        before.room.obey(Viewer(is_owner=True), Ask(type="ask", value=value))
        before.room.session.quiz.poll.stage = "revealed"
        before.room.session.quiz.show_solution()
        assert before.phase + 1 == after.phase == before.room.desk.player.phase


@pytest.mark.parametrize(
    ("notation", "sign"), [("layers", 1), ("neurons", -1), ("classic", -1), ("partials", 1)]
)
def test_by_hand(notation, sign):
    def shown(number, answered=False):
        return Shown("by-hand", number, answered, notation)

    trace = shown(1).trace
    hidden, output = trace.layers
    assert shown(1).says(*trace.inputs[0], *trace.targets[0])
    assert shown(3, True).says(trace.cost)
    assert shown(4, True).says(*(sign * (output.arriving if notation == "neurons" else output.delta)[0]))
    assert shown(5, True).says(*(sign * output.weights_before[:, 0] * output.delta[0]))
    assert not any(layer.z.any() for each in (shown(1), shown(6)) for layer in each.trace.layers)
    assert shown(6).says(output.weights_before[1, 1], shown(6).trace.layers[1].weights_before[1, 1])
    assert shown(7).says(trace.training.learning_rate)
    assert shown(7, True).says(hidden.biases[0])
    last = shown(8)
    last.run.advance(1)
    assert last.says(len(last.run.start), trace.cost, last.run.score().cost, places=3)


@pytest.mark.parametrize("name", lessons.SHIPPED)
def test_every_question_can_be_answered_alone(name):
    questions = [slide.question for slide in lessons.parse(lessons.shipped(name)).slides if slide.question]
    assert all(question.ask or (question.choices and question.hint) for question in questions)


def test_first_look():
    assert Shown("first-look", 1).score.accuracy < 0.5
    assert Shown("first-look", 1, True).score.accuracy > 0.9
    dragged = Shown("first-look", 2, True)
    (place,), costs = dragged.slide.drag, []
    for value in np.linspace(-6, 6, 25):
        dragged.room.obey(Viewer(is_owner=True), SetParameter(type="set_parameter", place=place, value=value))
        costs.append(dragged.room.desk.player.timeline.score().cost)
    assert dragged.says(min(costs), places=1)
    every = Shown("first-look", 3)
    assert every.says(sum(layer.weights_before.size for layer in every.trace.layers))
    worst = Shown("first-look", 4)
    row = worst.room.desk.player.row(0)
    kind = worst.trace.targets[row].argmax()
    assert "Gentoo" in worst.run.dataset.encoding.output_names[kind]
    assert worst.says(100 * worst.trace.layers[-1].a[row, kind], places=0)
    whole = Shown("first-look", 5)
    assert len(whole.trace.inputs) == len(whole.run.dataset.inputs)


def test_hidden_layers():
    assert Shown("hidden-layers", 1).score.accuracy == 1
    alone = Shown("hidden-layers", 2, True)
    assert alone.outputs() == pytest.approx(0.5, abs=0.01)
    assert alone.says(alone.score.cost, places=3)
    solved = Shown("hidden-layers", 3)
    assert solved.says(solved.run.epochs)
    assert solved.score.cost < 0.003
    assert solved.score.accuracy == 1
    run = Shown("hidden-layers", 4, True).run
    active = run.network.respond(run.dataset.inputs)[1] > 0.5
    assert [run.dataset.inputs[column].tolist() for column in active.T] == [[[1, 0]], [[0, 1]]]
    assert not Shown("hidden-layers", 5).run.network.parameters.any()
    twins = Shown("hidden-layers", 5, True)
    upper, lower = twins.run.network.weights[0]
    assert upper.any()
    assert upper == pytest.approx(lower)
    assert twins.score.accuracy < 1
    circle = Shown("hidden-layers", 6)
    assert circle.run.network.layers[1] == 4
    assert circle.score.accuracy == 1


def test_batches():
    first = Shown("batches", 1, True)
    hidden = first.trace.layers[0]
    assert np.sign(hidden.delta[:, 0] * first.trace.inputs[:, 0]).tolist() == [-1, 1, 0, 0]
    assert first.says(hidden.weight_change[0, 0], places=3)
    uphill = Shown("batches", 2, True)
    assert uphill.says(uphill.gradients().pattern.angle, places=0)
    uphill.run.edit(training=uphill.run.training.replace(batch_size=1, learning_rate=0.01))
    uphill.run.advance(1)
    assert uphill.run.score().cost > uphill.score.cost
    many = Shown("batches", 3)
    found = many.gradients()
    assert many.says(
        len(many.run.dataset), len(many.run.batch), found.pattern.angle, found.batch.angle, places=0
    )
    assert all(wider > narrower for wider, narrower in pairwise(found.mean_angles.values()))
    whole, tens, ones = Shown("batches", 4), Shown("batches", 4, True), Shown("batches", 5)
    assert whole.says(whole.run.position.step, whole.score.cost, places=1)
    assert tens.score.cost < 0.02
    assert tens.says(tens.run.position.step / whole.run.epochs)
    assert np.diff(ones.costs).max() > 5 * np.diff(tens.costs).max()


def test_learning_rate():
    slow, stuck = Shown("learning-rate", 1), Shown("learning-rate", 2)
    assert slow.says(len(slow.run.dataset), slow.run.position.step, slow.score.cost, places=2)
    assert stuck.says(stuck.costs[20], places=2)
    longer = Shown("learning-rate", 2, True)
    assert longer.says(longer.run.position.step, longer.score.cost, places=2)
    bouncing, noisy = Shown("learning-rate", 3), Shown("learning-rate", 4)
    assert bouncing.score.cost < 0.01
    assert noisy.score.cost < 0.001
    assert [each.outputs().min() < -1 for each in (stuck, longer, bouncing, noisy)] == [
        False,
        False,
        True,
        True,
    ]
    wild = Shown("learning-rate", 3, True)
    assert wild.run.position.step == 10
    assert wild.score.cost > 100_000
    assert all(each.says(each.run.training.learning_rate) for each in (slow, stuck, bouncing, noisy))


def test_vanishing():
    chain = Shown("vanishing", 2, True).trace.layers
    assert not any(layer.z.any() for layer in chain)
    for errors in ([layer.delta.item() for layer in chain], [layer.arriving.item() for layer in chain]):
        assert [error / errors[-1] for error in errors] == [1 / 64, 1 / 16, 1 / 4, 1]
    sigmoid, relu = Shown("vanishing", 3), Shown("vanishing", 3, True)
    assert all(3.5 < later / earlier < 5 for earlier, later in pairwise(measure(sigmoid.run).delta_sizes))
    assert sigmoid.score.test_accuracy < 0.13
    assert relu.score.test_accuracy > 0.7
    sizes = measure(relu.run).delta_sizes
    assert max(sizes) / min(sizes) < 3


def test_optimisers():
    plain, wild = Shown("optimisers", 1), Shown("optimisers", 1, True)
    data = plain.run.dataset
    best, (residue,), *_ = np.linalg.lstsq(data.inputs, data.targets)
    assert plain.says(plain.run.position.step)
    assert np.abs(plain.run.weights[0] - best.T).max() > 0.5
    assert wild.says(wild.run.training.learning_rate, plain.run.training.learning_rate)
    assert (np.diff(wild.costs) > 0).all()
    momentum = Shown("optimisers", 2)
    assert momentum.says(momentum.run.training.momentum)
    assert momentum.costs[20] < momentum.rivals[0][-1, 1] == plain.score.cost
    first = Shown("optimisers", 3)
    assert first.says(*first.trace.layers[0].weight_gradient[0], places=2)
    assert Shown("optimisers", 3, True).says(*np.abs(first.trace.layers[0].weight_change[0]))
    adam = Shown("optimisers", 4)
    assert adam.score.cost < 1.2 * residue / 12 < min(rival[-1, 1] for rival in adam.rivals) / 10
    rivals = Shown("optimisers", 5).room.desk.comparison.shown
    assert [each.traits["optimizer"] for each in rivals if each.traits["learning_rate"] < 0.33] == [
        "nesterov"
    ]
    assert len(rivals) == 5
    small, fitted = (measure(Shown("optimisers", 6, is_he).run).delta_sizes[:-1] for is_he in (False, True))
    assert all(later > 10 * earlier for earlier, later in pairwise(small))
    assert max(fitted) / min(fitted) < 2


def test_overfitting():
    early, late = Shown("overfitting", 1), Shown("overfitting", 1, True)
    assert early.says(len(early.run.dataset), len(early.run.dataset.test_inputs), early.run.epochs)
    assert late.says(late.score.cost, early.score.test_cost, late.score.test_cost, places=2)
    stopped = Shown("overfitting", 2)
    assert stopped.score.test_cost < 1.05 * stopped.rivals[0][:, 2].min()
    penalised, faded = Shown("overfitting", 3), Shown("overfitting", 3, True)
    assert penalised.says(penalised.run.training.l2, penalised.score.test_cost, places=2)
    assert np.ptp(faded.outputs()) < 0.01
    thinned = Shown("overfitting", 4, True).trace.layers[:-1]
    assert all(
        0 < (layer.mask[1] == 0).sum() < 6 and not layer.delta[layer.mask == 0].any() for layer in thinned
    )
    dropout = Shown("overfitting", 5)
    assert dropout.says(dropout.score.test_cost, places=2)
    assert [round(rival[-1, 2], 2) for rival in dropout.rivals] == [1.12, 0.32]


def lesson_with(setup, rest=""):
    return f'title.en = "T"\n[[slides]]\ntext.en = "Look."\nsetup = [{setup}]\n{rest}'.encode()


@pytest.mark.parametrize(
    ("document", "reason"),
    [
        (b"", "title is missing"),
        (b"title = ", "damaged at line 1, column 9"),
        (b"\xff\xfe", "saved as UTF-8"),
        (b"a = " + b"[" * 5000, "TOML"),
        (b"#" * 200_001, "at most 200 kB"),
        (lesson_with(""), "slides[0].setup must begin with an “open”"),
        (lesson_with(OPEN, 'txet.en = "?"'), "slides[0].txet: there is no such key"),
        (lesson_with(OPEN, 'text.fr = "?"'), "slides[0].text.fr: there is no such key"),
        (lesson_with(OPEN, 'question.text.en = "?"'), "slides[0].question.answer is missing"),
        (lesson_with(OPEN, 'only = "layers"'), "none is left for the notation “neurons”"),
        (lesson_with('{ type = "open", example = "nor" }'), "no example called “nor”"),
        (lesson_with(OPEN + ', { type = "undo" }'), "slides[0].setup[1].type must be one of: 'open'"),
        (lesson_with(OPEN + ', { type = "phase", phase = -1 }'), "setup[1].phase.phase must be at least 0"),
        (lesson_with(OPEN + ', { type = "look", changes.panle = 1 }'), "setup[1].look.changes.panle: there"),
        (lesson_with(OPEN + ', { type = "configure", changes.learning_rate = 0 }'), "learning_rate must be"),
        (lesson_with(OPEN + ', { type = "play" }, { type = "restart" }'), "only “look” may follow “play”"),
        (lesson_with(OPEN + ', { type = "restart" }' * 50), "slides[0].setup is too long"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_file_is_refused_with_its_cause(document, reason):
    with pytest.raises(InputError, match=re.escape(reason)):
        lessons.parse(document)


def test_the_manual_s_example_is_a_lesson_even_as_notepad_saves_it():
    manual = (Path(__file__).parents[2] / "docs/lessons.md").read_text("utf-8")
    example = re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1]
    course = lessons.parse(example.replace("\n", "\r\n").encode("utf-8-sig")).courses()["layers"]
    assert [(screen.first, screen.end) for screen in course.screens] == [(0, 2), (0, 3), (0, 4), (4, 8)]


@pytest.mark.parametrize("notation", NOTATIONS)
@pytest.mark.parametrize("name", lessons.SHIPPED)
def test_every_slide_selects_in_its_own_phase_and_selects_what_it_asks_for(name, notation):
    course = course_of(name, notation)
    for screen in course.screens:
        slide = course.slides[screen.slide]
        own = slide.question.reveal if screen.answered else slide.setup
        asked = None if screen.answered else slide.question and slide.question.ask
        if asked or any(each.type == "look" and each.changes.get("selection") for each in own):
            shown = Shown(name, screen.slide + 1, screen.answered, notation)
            # A formula has a phase for each gate, so there is nothing to select.
            if isinstance(asked, GateValue):
                assert shown.phase < asked.phase(shown.room.desk.bench.laid.formula.graph)
                continue
            selection = shown.room.desk.view.selection
            assert selection.phase == shown.phase, shown.words
            assert not asked or (selection.layer, selection.neuron) == (asked.layer, asked.neuron)
