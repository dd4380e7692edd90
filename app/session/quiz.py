"""Puts questions about the step on a desk, and keeps that step still until they are answered."""

import random

from pydantic import BaseModel

from app import links
from app.session import quiz_commands as commands
from app.session.bench import for_networks
from app.session.commands import (
    Cancel,
    ChosenNode,
    Command,
    GoToPhase,
    Look,
    Move,
    Play,
    Selection,
    SetPace,
    TurnSample,
    Undo,
)
from app.session.desk import Desk
from app.session.player import Trial
from app.teaching.answers import Problem
from app.teaching.exercises import exercise
from app.teaching.gate_questions import GateProblem, variant
from app.teaching.homework.task import Conventions
from app.teaching.mistakes import distinguishable, faulty
from app.teaching.poll import Poll, Practice
from app.teaching.practice import Subject, phase_in, practised, problem_of
from app.teaching.questions import GateValue, Value
from bpengine import Experiment, Formula, InputError, Run, limits
from bpengine.step.mistakes import Mistake
from bpengine.step.notation import Notation
from bpengine.step.notations import NOTATIONS

# A class can check no more weights and biases than these for a mistake.
MOST_TO_CHECK = 60
FRESH_ATTEMPTS = 20
# The token of whoever practises alone.
OWNER = ""
# All rounds of practice are one draft, so that a single Undo brings back the run before them.
PRACTICE = -1


class QuizMemo(BaseModel):
    number: int = 0
    poll: Poll | None = None


class Quiz:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.poll: Poll | None = None
        self.problem: Problem | GateProblem | None = None
        self.number = 0
        """Counts the rounds of all questions."""
        self.notations = desk.notations
        """Those that the question is put in."""
        self._numbers: object = None

    @property
    def notation(self) -> Notation:
        """Any of them: they ask alike."""
        return next(iter(self.notations.values()))

    @property
    def is_hiding(self) -> bool:
        return self.poll is not None and self.poll.is_hidden

    @property
    def hidden(self) -> Value | None:
        return (
            self.poll.value if self.poll and self.is_hiding and isinstance(self.poll.value, Value) else None
        )

    @property
    def hidden_gate(self) -> GateValue | None:
        return self.problem.value if self.is_hiding and isinstance(self.problem, GateProblem) else None

    @property
    def round(self) -> object:
        """Changes whenever pages have to be told something new about the question."""
        return self.poll and (self.number, self.poll.stage, *self.notations.values())

    @property
    def is_stale(self) -> bool:
        """Whether the step that the question is about has left the desk."""
        return self.poll is not None and self._numbers != self._on_desk

    @property
    def _on_desk(self) -> object:
        player = self.desk.player
        return player.laid.formula if player.laid else player.revision

    def obey(self, command: commands.QuizCommand) -> None:
        match command:
            case commands.Ask(value=value):
                self._put(
                    Poll(form="sign" if command.sign_only else "number", value=value, aided=command.aided)
                )
            case commands.PlantMistake(mistake=mistake):
                self.check_closed()
                if self.desk.player.laid:
                    raise for_networks()
                if len(self.desk.player.timeline.start) > MOST_TO_CHECK:
                    raise InputError(
                        "This network is too large to check by hand. "
                        "For finding a mistake, it may have {limit} weights and biases.",
                        limit=MOST_TO_CHECK,
                    )
                self._put(Poll(form="mistake", planted=mistake or self._draw_mistake()))
            case commands.Conduct() if not self.is_current(command):
                pass
            case commands.Conduct(type="withdraw"):
                was_practice = self.poll and self.poll.practice and not self.poll.is_homework
                self.withdraw()
                if was_practice and self.desk.player.stacks.ends_with(PRACTICE):
                    self.desk.obey(Undo(type="undo"))
            case commands.Conduct():
                self._conduct(command)
            case commands.FreshNumbers(number=number):
                self.check_closed()
                self._begin(self._fresh(number))
            case commands.Practise():
                self._practise(command)
            case commands.Answer():
                if not (self.poll and self.poll.practice):
                    raise InputError("This question is for the class to answer.")
                self.answer(OWNER, command)
                self.show_solution()

    def put_homework(
        self, exercise: Experiment | Formula, conventions: Conventions, practice: Practice, place: int
    ) -> None:
        self.withdraw()
        self._begin(exercise, PRACTICE)
        own = {"notation": conventions.notation, "thresholds": conventions.thresholds}
        self.desk.obey(Look(type="look", changes=own))
        self._put(Poll(form="number", value=practice.values[place], practice=practice))

    def is_current(self, command: Command) -> bool:
        """Whether it moves the present round on, and is no late click for an earlier one."""
        return isinstance(command, commands.Conduct) and command.poll in (None, self.number)

    def answer(self, pupil: str, command: commands.Answer) -> None:
        if self.poll is None or self.poll.stage != "open" or command.poll != self.number:
            raise InputError("This round is over, so your answer was not counted.")
        self.poll.take(pupil, command.text, self.problem)

    def withdraw(self) -> None:
        if self.poll and self.poll.planted and not self.is_stale:
            self.desk.player.show_trial(None)
        self.poll = self.problem = None

    def follow_notation(self) -> None:
        """A question, and the answers to it, are rewritten in the notation that has come on show."""
        if self.notations == self.desk.notations:
            return
        former, self.notations = self.notation, self.desk.notations
        if poll := self.poll:
            self.problem = self._problem(poll)
            poll.turn(lambda value: value.turn(former) != value.turn(self.notation))
            # An answer that is on its way has the former sign.
            if (
                poll.stage == "open"
                and isinstance(poll.value, Value)
                and poll.value.turn(former) != poll.value.turn(self.notation)
            ):
                self.number += 1

    def memo(self) -> QuizMemo:
        return QuizMemo(number=self.number, poll=None if self.is_stale else self.poll)

    def recall(self, memo: QuizMemo) -> None:
        self.number, self.notations = memo.number, self.desk.notations
        if memo.poll:
            self._resume(memo.poll)

    def _resume(self, poll: Poll, problem: Problem | GateProblem | None = None) -> None:
        """Makes this the question about the step on the desk. A faulty step is worked anew."""
        player = self.desk.player
        if poll.planted:
            phase = player.phase
            player.show_trial(Trial("faulty", faulty(player.timeline.peek(), poll.planted)))
            player.go_to_phase(phase)
        self.problem = problem or self._problem(poll)
        self.poll, self._numbers = poll, self._on_desk

    def _put(self, poll: Poll) -> None:
        desk, player = self.desk, self.desk.player
        self.check_closed()
        self.follow_notation()
        if player.trial and player.trial.kind != "faulty" and not player.laid:
            raise InputError("This sample is only being tried. Go back to the run to ask a question.")
        problem = self._problem(poll)
        if problem and problem.objection:
            raise problem.objection
        if self.poll:
            poll.follow(self.poll)
        if poll.value:
            phase, computing = desk.mover.phase, self._last_phase(poll)
            player.show_trial(None)
            desk.mover.go_to_phase(computing if phase >= computing and not poll.practice else computing - 1)
        else:
            # Just before the update, all errors are on show beside the weights that they came from.
            player.go_to_phase(player.last_phase - 1)
        self._resume(poll, problem)
        self.number += 1
        desk.look(desk.view.replace(detail="formula", panel="prediction", selection=None, sample=0))
        self._point_at_value()

    def _problem(self, poll: Poll) -> Problem | GateProblem | None:
        return problem_of(self._subject(), poll.value, self.notations) if poll.value else None

    def _subject(self) -> Subject:
        player = self.desk.player
        return player.laid.formula if player.laid else player.timeline.peek()

    def _conduct(self, command: commands.Conduct) -> None:
        if (poll := self.poll) is None:
            raise InputError("No question has been asked.")
        if command.type == "another_round":
            poll.stage, poll.round, poll.answers = "open", poll.round + 1, {}
            self.number += 1
            self.desk.mover.go_to_phase(min(self.desk.mover.phase, self._last_phase(poll)))
        elif command.type == "reveal":
            poll.stage = "revealed"
        elif poll.is_hidden:
            poll.stage = "collected"
        self.show_solution()

    def show_solution(self) -> None:
        if self.poll and self.poll.value and not self.poll.is_hidden and not self._shows_next(self.poll):
            self.desk.mover.go_to_phase(self._last_phase(self.poll))
        self._point_at_value()

    def _shows_next(self, poll: Poll) -> bool:
        """Whether the phase that computes this value also has the answer to a homework's next question."""
        if not (poll.practice and poll.is_homework and poll.value):
            return False
        following = poll.practice.values[poll.practice.values.index(poll.value) + 1 :][:1]
        return any(phase_in(self._subject(), value) <= self._last_phase(poll) for value in following)

    def steer(self, command: Command) -> None:
        """While a value is hidden, the teacher can look around, and step up to the phase that computes it."""
        assert self.poll
        phase, last = self.desk.mover.phase, self._last_phase(self.poll)
        match command:
            case Move(by="phase", back=back) if phase != (0 if back else last):
                self.desk.obey(command)
                self._point_at_value()
            case GoToPhase(phase=wanted) if wanted <= last:
                self.desk.obey(command)
                self._point_at_value()
            case Look(changes=changes) if self.poll.is_homework and any(
                changes.get(key, now) != now for key, now in self.desk.view if key in Conventions.model_fields
            ):
                raise InputError("A homework stays in the notation that it was set in.")
            case Look() | TurnSample() | Cancel() | Play(playing=False) | SetPace(pace="phase"):
                self.desk.obey(command)
            case _:
                self.check_closed()

    def check_closed(self) -> None:
        if self.is_hiding:
            raise InputError("A question is open. Reveal its answer or close it first.")

    def _last_phase(self, poll: Poll) -> int:
        player = self.desk.player
        subject = player.laid.formula if player.laid else player.trace
        return phase_in(subject, poll.value) if poll.value else player.last_phase

    def _point_at_value(self) -> None:
        if self.poll is None or (value := self.poll.value) is None:
            return
        if isinstance(value, GateValue):
            chosen = ChosenNode(
                node=value.within(self.desk.bench.laid.formula.graph), phase=self._last_phase(self.poll)
            )
            self.desk.look(self.desk.view.replace(gate=chosen))
            return
        of_parameter = value.kind in ("weight", "bias")
        selection = Selection(
            layer=value.layer,
            neuron=value.neuron,
            source=self.desk.player.trace.wiring.parameter(value.quantity).source,
            bias=value.kind == "bias",
            topic="change" if of_parameter else "sum" if value.kind == "activation" else "error",
            phase=self.desk.player.phase,
        )
        self.desk.look(self.desk.view.replace(selection=selection, sample=value.sample))

    def _draw_mistake(self) -> Mistake:
        if mistakes := distinguishable(self.desk.player.timeline.peek()):
            return random.choice(mistakes)
        raise InputError("In this step no mistake would show. Try another step, or fresh numbers.")

    def _fresh(self, number: int | None, *, round_sums: bool = True) -> Experiment | Formula:
        player, number = self.desk.player, number or random.randint(2, limits.SEED)
        if player.laid:
            own = player.laid.formula
            return own if number == 1 else variant(own, number, unlike=[own])
        return exercise(player.timeline.saved(), number, round_sums=round_sums)

    def _begin(self, exercise: Experiment | Formula, draft: int | None = None) -> None:
        self.desk.open(exercise, draft=draft, is_variant=True)
        self.desk.mover.go_to_phase(0)

    def _practise(self, command: commands.Practise) -> None:
        practice = self.poll.practice if self.poll and not self.poll.is_homework else None
        if self.poll and practice and self.poll.value in practice.values[:-1]:
            value = practice.values[practice.values.index(self.poll.value) + 1]
        else:
            fresh = self._other_than(practice, command.number) if practice else self._fresh(command.number)
            self._begin(fresh, PRACTICE)
            notation = command.notation
            values = practised(self._subject(), {notation: NOTATIONS[notation]})
            practice, value = Practice(values=values, link=links.encode(fresh)), values[0]
        self.poll = None
        self._put(Poll(form="number", value=value, practice=practice))

    def _other_than(self, done: Practice, number: int | None) -> Experiment | Formula:
        """The next round, none of whose answers was one of the last. Its sums need no longer be round."""
        last = self.desk.player.trace
        for _ in range(FRESH_ATTEMPTS):
            if isinstance(fresh := self._fresh(number, round_sums=False), Formula):
                break
            trace, values = Run(fresh).peek(), (each for each in done.values if isinstance(each, Value))
            if number or all(abs(value.of(trace)) != abs(value.of(last)) for value in values):
                break
        return fresh
