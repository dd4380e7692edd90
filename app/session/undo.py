"""What Undo and Redo bring back. Each swaps the present for another situation, so neither loses anything."""

from dataclasses import dataclass, replace
from typing import Literal

from app.session.laid import Laid
from app.session.rivals import Rival
from app.session.sweeps import FinishedSweep
from bpengine import Timeline

Deed = Literal[
    "settings", "parameter", "sample", "name", "restart", "network", "data", "point", "open", "remedy",
    "formula", "variable",
]  # fmt: skip

MOST_ENTRIES = 50
UNDO_BYTES = 32 * 2**20
# Redo must hold all that Undo did, and the run that was on show as well.
REDO_BYTES = 2 * UNDO_BYTES


@dataclass(frozen=True)
class Situation:
    timeline: Timeline
    example: str | None
    phase: int
    sweeps: tuple[FinishedSweep, ...]
    laid: Laid | None = None
    race: tuple[Rival, ...] = ()


@dataclass(frozen=True)
class Entry:
    deed: Deed
    situation: Situation
    last_step: int
    """How far the run had come right after the deed."""
    draft: int | None = None
    """Deeds with the same draft are undone as one."""


class UndoStacks:
    """Both lists are replaced and never changed, so they can be read from any thread."""

    def __init__(self) -> None:
        self.done: list[Entry] = []
        self.undone: list[Entry] = []

    def note(self, entry: Entry) -> None:
        if not self.ends_with(entry.draft):
            self.done = _trimmed([*self.done, entry], UNDO_BYTES)
        self.undone = []

    def ends_with(self, draft: int | None) -> bool:
        return draft is not None and bool(self.done) and self.done[-1].draft == draft

    def undo(self, present: Situation) -> Entry:
        *self.done, entry = self.done
        self.undone = _trimmed([*self.undone, replace(entry, situation=present)], REDO_BYTES)
        return entry

    def redo(self, present: Situation) -> Entry:
        *self.undone, entry = self.undone
        self.done = _trimmed([*self.done, replace(entry, situation=present)], UNDO_BYTES)
        return entry


def _trimmed(entries: list[Entry], nbytes: int) -> list[Entry]:
    """Without the oldest. The newest always stays."""
    entries = entries[-MOST_ENTRIES:]
    while sum(_weight(entry.situation.timeline) for entry in entries[:-1]) > nbytes:
        del entries[0]
    return entries


def _weight(timeline: Timeline) -> int:
    return timeline.nbytes + timeline.dataset.inputs.nbytes
