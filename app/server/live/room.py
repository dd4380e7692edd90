"""A room: a session with its class, and the viewers who watch it.

Only `work` touches the session, in the turn that the scheduler gives it, and never twice at once.
The event loop leaves commands in the inbox, and reads the board.
"""

import logging
import math
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any, Literal, TypeVar

from app.classroom.classroom import ClassMemo, Classroom
from app.classroom.commands import Tell
from app.server.live.safekeeping import Safekeeping
from app.server.live.viewer import Viewer
from app.session import commands, weight
from app.session.commands import Cancel, Command, Seek
from app.session.parts.notice import notice_of
from app.session.session import Session
from bpengine import InputError, Timeline

logger = logging.getLogger(__name__)
Answer = TypeVar("Answer")

Weight = Literal["light", "building", "heavy"]

# These only move through a run or look at it, so a page does not wait for them to be stored.
PASSING = (
    commands.Look, commands.Play, commands.SetPace, commands.Move, commands.GoToPhase, commands.Seek,
    commands.Cancel, commands.TrySample, commands.TryPicture, commands.Study, commands.KeepTraining,
    commands.Train, commands.TurnSample, Tell,
)  # fmt: skip


class Room:
    def __init__(self, timeline: Timeline, example: str | None = None) -> None:
        self.session = Session(timeline, example)
        self.desk, self.board, self.classroom = self.session.desk, self.session.board, Classroom(self.session)
        self.safekeeping = Safekeeping()
        self.viewers: frozenset[Viewer] = frozenset()
        self.inbox: deque[tuple[Viewer, Command]] = deque()
        self._errands: deque[tuple[Callable[[], None], bool]] = deque()
        self._is_unreported = False

    @property
    def is_asked(self) -> bool:
        return bool(self._errands) or (bool(self.inbox) and not self.desk.player.seeking)

    @property
    def only_goes_on(self) -> bool:
        """Whether its next turn has no command or errand, which might wait for the event loop."""
        return not (self._errands or self.inbox)

    @property
    def weight(self) -> Weight:
        """A small run is `building` while its next turn makes a large one."""
        if weight.is_large(self.desk.player.timeline):
            return "heavy"
        return "building" if self._next_is_long() else "light"

    @property
    def goes_on(self) -> bool:
        """Whether it may change without another command."""
        player = self.desk.player
        return bool(
            self.inbox or player.seeking or (self.viewers and (player.playing or self.desk.studies.jobs))
        )

    @property
    def due(self) -> float:
        """When the room next needs a turn. A room that nobody watches does not train."""
        if self.inbox or self._errands or self._is_unreported:
            return 0.0
        return self.session.due if self.viewers else math.inf

    def enter(self, viewer: Viewer) -> None:
        self.classroom.roll.see(viewer)
        self.viewers |= {viewer}

    def ask(self, question: Callable[[], Answer], *, heavy: bool = False) -> Future[Answer]:
        """Runs a function in the room's next turn, where it may touch the desk."""
        future: Future[Answer] = Future()

        def answer() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(question())
                except Exception as error:
                    future.set_exception(error)

        self._errands.append((answer, heavy))
        return future

    def work(self, may_be_long: bool = True) -> None:
        """One turn: an errand, a command, or else a slice of training and of each study.

        Long work may arrive after a short turn was granted. It then waits for the next turn.
        """
        player = self.desk.player
        # Commands wait for a journey through time to end, unless one of them calls it off.
        if player.seeking and any(_ends_seeking(*entry) for entry in self.inbox.copy()):
            player.seeking = None
        asked, timeline, poll = self.is_asked, player.timeline, self.session.quiz.poll
        if self._errands:
            if self._errands[0][1] and not may_be_long:
                return
            laid = player.laid
            self._errands.popleft()[0]()
            self.safekeeping.made += (
                player.timeline is not timeline
                or player.laid is not laid
                or self.session.quiz.poll is not poll
            )
        elif asked:
            if weight.builds_large(self.inbox[0][1], timeline) and not may_be_long:
                return
            viewer, command = self.inbox.popleft()
            self.safekeeping.made += not isinstance(command, PASSING)
            with self._guarded(viewer):
                self.obey(viewer, command)
        # Undo can bring a large run back.
        self._is_unreported = not may_be_long and weight.is_large(player.timeline)
        if self._is_unreported:
            return
        with self._guarded():
            if player.seeking or (self.viewers and not asked):
                self.session.work()
        with self._guarded():
            self.report()
        self.board.publish()

    def obey(self, viewer: Viewer, command: Command) -> None:
        self.classroom.attend(self.viewers)
        self.classroom.obey(viewer, command)

    def report(self) -> None:
        self.classroom.attend(self.viewers)
        for viewer, reply in self.classroom.report().items():
            assert isinstance(viewer, Viewer)
            if reply:
                viewer.own_change = self.safekeeping.made
            viewer.tell("reply", reply)

    def memo(self) -> dict[str, Any]:
        """What is stored beside the run, as JSON."""
        return {**self.session.memo(), "class": self.classroom.memo().model_dump(mode="json")}

    def recall(self, memo: dict[str, Any]) -> None:
        self.session.recall(memo)
        self.classroom.recall(ClassMemo.model_validate(memo["class"]))

    def _next_is_long(self) -> bool:
        if self._errands:
            return self._errands[0][1]
        return bool(self.inbox) and weight.builds_large(self.inbox[0][1], self.desk.player.timeline)

    @contextmanager
    def _guarded(self, asker: Viewer | None = None) -> Iterator[None]:
        """A refusal goes to whoever asked. Any other failure pauses this room, and no other."""
        try:
            yield
            return
        except InputError as error:
            notice = notice_of(error)
        except Exception:
            logger.exception("A room failed.")
            notice = notice_of(InputError("Something went wrong on the server, so the run was paused."))
            self.desk.player.pause()
        if asker is None:
            self.desk.player.seeking = None
        for viewer in [asker] if asker else [each for each in self.viewers if each.is_owner]:
            viewer.tell("notice", notice)


def _ends_seeking(viewer: Viewer, command: Command) -> bool:
    return viewer.is_owner and (isinstance(command, Seek) or command == Cancel(type="cancel", job="seek"))
