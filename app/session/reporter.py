"""Keeps a session's board in step with its desk and its question."""

import math

from app.session import weight
from app.session.board import Board
from app.session.commands import View
from app.session.desk import Desk
from app.session.masking import prediction_beside, step_so_far
from app.session.parts.curves import describe_curves, describe_rivals, describe_weight_curve
from app.session.parts.flow import describe_flow
from app.session.parts.graph import describe_graph, graph_version
from app.session.parts.histograms import describe_histograms
from app.session.parts.points import Points, describe_points
from app.session.parts.prediction import Prediction, describe_prediction
from app.session.parts.question import describe_question, describe_reply
from app.session.parts.setup import describe_setup
from app.session.parts.status import describe_status
from app.session.parts.step import describe_step
from app.session.parts.workings import describe_workings
from app.session.quiz import OWNER, Quiz
from app.session.slices import crowding
from app.session.wire import Part
from bpengine.step.working import Working

# Seconds between two parts of a kind while training runs fast.
FRAME, PICTURE, CHART = 1 / 32, 1 / 6, 1 / 2


class Looking(Part):
    view: View


class Reporter:
    prediction: Prediction
    """The one that is up."""

    def __init__(self, desk: Desk, quiz: Quiz, board: Board) -> None:
        self.desk, self.quiz, self.board = desk, quiz, board
        self._points: Points | None = None
        self._edition = -1
        self._step_shown: tuple[object, ...] = ()

    def report(self) -> None:
        desk, board, player = self.desk, self.board, self.desk.player
        board.due = math.inf
        if self._edition != player.edition:
            # No part of the former network may be shown with the new one.
            self._edition = player.edition
            board.hurry()
        self._report_set_up()
        self._report_numbers()
        self._report_formula()
        self._report_question()
        for name, result in desk.studies.results.items():
            board.show(name, None if self.quiz.hidden else result)
        board.state("trouble", desk.doctor.diagnosis)
        if player.is_fast:
            version = (player.revision, player.laid and player.laid.step)
            board.post("status", version, lambda: describe_status(player, desk.studies.jobs), FRAME)
        else:
            board.state("status", describe_status(player, desk.studies.jobs))

    def _report_set_up(self) -> None:
        board, player, view = self.board, self.desk.player, self.desk.view
        timeline, example, edition = player.timeline, player.example, player.edition
        setting = (edition, example, timeline.network.wiring, timeline.training, timeline.edits)
        board.post("setup", setting, lambda: describe_setup(timeline, example, edition))
        samples = len(player.trial.trace.inputs) if player.trial else len(timeline.dataset)
        is_batch = min(timeline.training.batch_size, samples) > 1
        notations = tuple(self.desk.notations.items())
        # A sample that is only tried goes through the whole network.
        wiring = (player.trial.trace if player.trial else timeline.network).wiring
        form = (wiring, timeline.network.activations, timeline.training, is_batch, notations)
        board.post("workings", form, lambda: describe_workings(*form))
        board.post("points", (edition, timeline.edits), self._new_points)
        board.post("looking", view, lambda: Looking(view=view))

    def _report_numbers(self) -> None:
        board, player, view, hidden = self.board, self.desk.player, self.desk.view, self.quiz.hidden
        timeline, revision, sample = player.timeline, player.revision, view.sample
        # On a crowded server the pictures come less often, so that the frames keep coming.
        frame, picture, chart = (
            (FRAME, PICTURE * crowding(), CHART * crowding()) if player.is_fast else (0, 0, 0)
        )
        if hidden:
            board.post(
                "step", (revision, sample, player.phase, hidden), lambda: step_so_far(player, sample, hidden)
            )
        else:
            board.post(
                "step", (revision, sample, frame, player.pace), lambda: describe_step(player, sample), frame
            )
        # Scoring a large run takes longer than a key press may. So its new step goes ahead, by one turn.
        former, self._step_shown = self._step_shown, (player.edition, hidden, revision)
        is_next_step = former[:2] == (player.edition, None) and former != self._step_shown and not hidden
        if is_next_step and player.pace == "phase" and weight.is_large(timeline):
            board.due = 0.0
            return
        board.post("prediction", (revision, hidden), self._new_prediction, picture)
        is_wanted = view.panel == "histograms" and not hidden
        counted = (lambda: describe_histograms(timeline)) if is_wanted else (lambda: None)
        board.post("histograms", is_wanted and revision + 1, counted, picture * is_wanted)
        self._report_curves(chart)

    def _report_curves(self, every: float) -> None:
        board, player, view, rivals = self.board, self.desk.player, self.desk.view, self.desk.comparison.shown
        timeline, revision = player.timeline, player.revision
        board.post("curves", revision, lambda: describe_curves(timeline), every)
        board.post("rivals", rivals and (revision, rivals), lambda: describe_rivals(timeline, rivals), every)
        followed = view.selection if view.chart == "weight" else None
        version = followed and (revision, followed, rivals)
        board.post("weight_curve", version, lambda: describe_weight_curve(timeline, followed, rivals), every)

    def _report_formula(self) -> None:
        desk, laid, hidden = self.desk, self.desk.player.laid, self.quiz.hidden_gate
        epsilon = desk.bench.epsilon if desk.view.detail == "check" else None
        self.board.post("graph", graph_version(laid), lambda: describe_graph(laid) if laid else None)
        self.board.post(
            "flow",
            laid and (laid, hidden, epsilon),
            lambda: describe_flow(laid, hidden, epsilon) if laid else None,
            FRAME if laid and desk.player.is_fast else 0,
        )

    def _report_question(self) -> None:
        quiz, player, poll = self.quiz, self.desk.player, self.quiz.poll
        self.board.post(
            "question",
            quiz.round,
            lambda: (
                describe_question(poll, quiz.number, quiz.problem, Working(player.trace), quiz.notations)
                if poll
                else None
            ),
        )
        self.board.state("reply", describe_reply(poll, quiz.number, OWNER, quiz.notation))

    def _new_points(self) -> Points | None:
        self._points = describe_points(self.desk.player.timeline.dataset)
        return self._points

    def _new_prediction(self) -> Prediction:
        player, hidden = self.desk.player, self.quiz.hidden
        whole = describe_prediction(player.timeline, self._points, player.example)
        self.prediction = prediction_beside(hidden, whole, player) if hidden else whole
        return self.prediction
