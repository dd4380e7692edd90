"""The rivals of the run on show, as commands add and remove them."""

from collections.abc import Sequence
from contextlib import suppress

from app.session import rivals
from app.session.commands import Race
from app.session.jobs import Job
from app.session.player import Player
from app.session.rivals import Rival
from bpengine import InputError, Parameter
from bpengine.analysis.landscape import steepest_pair


class Comparison:
    def __init__(self, player: Player) -> None:
        self._player = player
        self.rivals: tuple[Rival, ...] = ()

    @property
    def shown(self) -> list[Rival]:
        return rivals.beside(self._player.timeline, self.rivals)

    @property
    def last_race(self) -> Race | None:
        if raced := [each for each in self.shown if each.raced is not None]:
            epochs = max(1, round(max(each.points[-1, 0] for each in raced)))
            return Race(type="race", runs=[each.raced or {} for each in raced], epochs=epochs)
        return None

    def pin(self, axes: Sequence[Parameter]) -> None:
        run = self._player.timeline
        staying, (slot,) = rivals.with_room(run, self.rivals, 1)
        self.rivals = (*staying, Rival.of(run, slot, self._followed(axes)))

    def unpin(self, slot: int | None) -> None:
        leaving = {each.slot for each in self.shown if slot in (None, each.slot)}
        self.rivals = tuple(each for each in self.rivals if each.slot not in leaving)

    def end_race(self) -> None:
        self.rivals = tuple(each for each in self.rivals if each.raced is None)

    def race(self, command: Race, axes: Sequence[Parameter]) -> Job[list[Rival]]:
        run = self._player.timeline
        runs = command.runs or rivals.other_optimisers(run)
        staying, slots = rivals.with_room(
            run, [each for each in self.rivals if each.raced is None], len(runs)
        )
        work = rivals.racing(run, dict(zip(slots, runs, strict=True)), command.epochs, self._followed(axes))
        self.rivals = tuple(staying)

        def finish(raced: list[Rival]) -> None:
            taken = {each.slot for each in self.rivals}
            self.rivals += tuple(each for each in raced if each.slot not in taken)

        return Job(work, finish)

    def _followed(self, axes: Sequence[Parameter]) -> Sequence[Parameter]:
        with suppress(InputError):  # Then it has no landscape.
            return axes or steepest_pair(self._player.timeline)
        return ()
