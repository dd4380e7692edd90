"""The rivals of the run on show. Pinned ones stay until they are unpinned, and a race goes with its run."""

from collections.abc import Sequence
from contextlib import suppress

from app.session import rivals
from app.session.commands import RIVALS, Race
from app.session.jobs import Job
from app.session.player import Player
from app.session.rivals import Rival
from app.session.traits import data_of
from bpengine import InputError, Parameter
from bpengine.analysis.landscape import steepest_pair


class Comparison:
    def __init__(self, player: Player) -> None:
        self._player = player
        self.pinned: tuple[Rival, ...] = ()

    @property
    def shown(self) -> list[Rival]:
        """Costs on other data cannot be compared, so a rival waits until its data is back."""
        data = data_of(self._player.timeline)
        own = [each for each in (*self.pinned, *self._player.race) if each.traits["data"] == data]
        # Undo can bring back a race whose places have been given away since.
        return [each for at, each in enumerate(own) if each.slot not in [other.slot for other in own[:at]]]

    def last_race(self, *, from_here: bool = False) -> Race | None:
        """What trains the same runs again. `from_here`: only if they would come out the same."""
        raced = [each for each in self.shown if each.raced]
        if not raced or (from_here and raced[0].origin != rivals.origin_of(self._player.timeline)):
            return None
        epochs = max(1, round(max(each.points[-1, 0] for each in raced)))
        return Race(type="race", runs=[each.raced or {} for each in raced], epochs=epochs)

    def pin(self, axes: Sequence[Parameter]) -> None:
        if not (free := self._free(self.shown)):
            raise InputError("Up to {limit} runs can be compared. Unpin some first.", limit=RIVALS + 1)
        staying = (each for each in self.pinned if each.slot != free[0])
        self.pinned = (*staying, Rival.of(self._player.timeline, free[0], self._followed(axes)))

    def unpin(self, slot: int | None) -> None:
        leaving = [each for each in self.shown if slot in (None, each.slot)]
        self.pinned, self._player.race = (
            tuple(each for each in kept if each not in leaving) for kept in (self.pinned, self._player.race)
        )

    def race(self, command: Race, axes: Sequence[Parameter]) -> Job[list[Rival]]:
        """The last one stays on show until this one is through."""
        run = self._player.timeline
        runs, free = (
            command.runs or rivals.other_optimisers(run),
            self._free([each for each in self.shown if not each.raced]),
        )
        if len(free) < len(runs):
            raise InputError(
                "This race needs {count} of the {limit} places. Unpin other runs first.",
                count=len(runs) + 1,
                limit=RIVALS + 1,
            )
        work = rivals.racing(
            run, dict(zip(sorted(free[: len(runs)]), runs, strict=True)), command.epochs, self._followed(axes)
        )
        return Job(work, lambda raced: setattr(self._player, "race", tuple(raced)))

    def _free(self, taken: Sequence[Rival]) -> list[int]:
        """Last come the slots of pinned runs that are waiting. A new pin takes such a one's place."""
        waiting = {each.slot for each in self.pinned}
        return sorted(
            {*range(RIVALS)} - {each.slot for each in taken}, key=lambda slot: (slot in waiting, slot)
        )

    def _followed(self, axes: Sequence[Parameter]) -> Sequence[Parameter]:
        with suppress(InputError):  # Then it has no landscape.
            return axes or steepest_pair(self._player.timeline)
        return ()
