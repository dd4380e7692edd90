"""Keeps the stored copy of one room up to date, without ever making the room wait."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from app.server.bounds.shares import Visitor
from app.server.live import memory
from app.server.live.room import Room
from app.server.live.scheduler import Scheduler
from app.server.storage import visit
from app.server.storage.database import Database, DatabaseAwayError, Entry, OverShareError
from app.server.storage.form import FORMAT, PIECES, Snapshot
from app.session.commands import Open

logger = logging.getLogger(__name__)

# Seconds between two saves: while a page waits, while stepping, while training fast, and after a failure.
WANTED, STEPPING, TRAINING, RETRYING = 0.02, 0.25, 3.0, 2.0
# A room that trains is saved less often when that is slow, since it holds up the answers of other rooms.
TRAINING_REST, LONGEST_REST = 20, 60.0
# And when many train, so that their saves lie this far apart.
APART = 0.4
SLOW_SECONDS = 4.0
LARGE_NUMBERS = 100_000

# Large rooms are packed one at a time, which bounds the memory for it, and small ones never wait for them.
_small_packer, _large_packer = ThreadPoolExecutor(1, "pack"), ThreadPoolExecutor(1, "pack-large")
_small_writers, _large_writer = ThreadPoolExecutor(3, "write"), ThreadPoolExecutor(1, "write-large")


class Keeper:
    def __init__(
        self,
        room: Room,
        entry: Entry,
        visitor: Visitor,
        database: Database,
        scheduler: Scheduler,
        taken: Callable[["Keeper"], None],
        *,
        is_stored: bool,
        start: Open | None,
    ) -> None:
        """`start` opens the run as it is now. `taken` is called when another server turns out to hold it."""
        self.room, self.entry, self.visitor = room, entry, visitor
        self.size = memory.held_by(room)
        self.used_at = time.monotonic()
        self.is_stored, self.is_leaving = is_stored, False
        self.failure: Exception | None = None
        self._database, self._scheduler, self._taken = database, scheduler, taken
        self._packed = Snapshot.of(room)
        self._start = start if self._packed.numbers_in(PIECES) > visit.FEW_NUMBERS else None
        self._is_packed = is_stored
        self._is_whole = is_stored and start is None and entry.format == FORMAT
        """Whether all the pieces of today's format are stored, or about to be."""
        self._unwritten: dict[str, bytes] = {}
        self._is_large = False
        self._tried_at, self._took = -TRAINING, 0.0
        self._saving = asyncio.Lock()
        self._touched = asyncio.Event()
        self._touched.set()
        self._task = asyncio.create_task(self._keep())

    @property
    def is_saved(self) -> bool:
        return not (self._touched.is_set() or self._saving.locked())

    @property
    def is_abandoned(self) -> bool:
        """Its page was told that it does not fit its owner's share of the database, and has closed."""
        return isinstance(self.failure, OverShareError) and not self.room.viewers

    def touch(self) -> None:
        """Says that the room is in use, and may have changed."""
        self.used_at = time.monotonic()
        self._touched.set()

    def start_over(self) -> None:
        """For a room that the database has lost."""
        self._is_packed = self._is_whole = self.is_stored = False
        self._touched.set()

    def stop(self) -> None:
        self._task.cancel()
        # The task refers back to this, which would keep the room in memory until garbage is next collected.
        del self._task

    async def finish_writing(self) -> None:
        """Once this returns, and until the caller next waits, nothing is on its way to the database."""
        async with self._saving:
            pass

    async def save(self) -> bool:
        """Says whether the room is stored as it was at the call."""
        async with self._saving:
            self._touched.clear()
            self.room.safekeeping.wanted.clear()
            self._tried_at = time.monotonic()
            try:
                made = await self._pack()
                if not await self._write():
                    return False
            except Exception as error:
                if not isinstance(error, DatabaseAwayError) and not self.failure:
                    logger.exception("A room could not be saved.")
                self._touched.set()
                self._note(self.room.safekeeping.stored, error.with_traceback(None))
                return False
            self._took = time.monotonic() - self._tried_at
            self._note(made, None)
            return True

    async def _keep(self) -> None:
        wanted = self.room.safekeeping.wanted
        while await self._touched.wait():
            # This first wait lets the command that touched the room take effect.
            earliest = time.monotonic() + 0.05
            while (left := max(earliest, self._tried_at + self._pause()) - time.monotonic()) > 0:
                with suppress(TimeoutError):
                    await asyncio.wait_for(wanted.wait(), min(left, STEPPING / 2))
                    await asyncio.sleep(self._tried_at + WANTED - time.monotonic())
                    break
            await self.save()

    def _pause(self) -> float:
        if self.failure:
            return RETRYING
        safekeeping = self.room.safekeeping
        is_training = self.room.viewers and self.room.desk.player.is_fast
        if is_training and safekeeping.stored == safekeeping.made:
            return min(LONGEST_REST, max(TRAINING, TRAINING_REST * self._took, APART * self._scheduler.crowd))
        return STEPPING

    async def _pack(self) -> int:
        """Returns how many of the room's edits and answers are packed."""
        room = self.room

        def look() -> tuple[Snapshot, int, bool]:
            self.size = memory.held_by(room)
            return Snapshot.of(room), room.safekeeping.made, room.goes_on

        snapshot, made, goes_on = await self._scheduler.ask(room, look)
        changed = snapshot.changed_since(self._packed)
        if changed - {"memo"}:
            self._start = None
        if changed or not self._is_packed:
            if self._start:
                self._unwritten = visit.pack(self._start, snapshot)
            else:
                await self._pack_pieces(snapshot, changed if self._is_whole else set(PIECES))
            self._packed, self._is_packed = snapshot, self._is_whole or bool(self._start)
        if changed or goes_on:
            self._touched.set()
        return made

    async def _pack_pieces(self, snapshot: Snapshot, names: set[str]) -> None:
        self._is_large = snapshot.numbers_in(names) > LARGE_NUMBERS
        packer = _large_packer if self._is_large else _small_packer
        self._unwritten.pop(visit.PIECE, None)
        self._unwritten |= await asyncio.wrap_future(packer.submit(snapshot.pack, names))
        self._is_whole |= names == PIECES

    async def _write(self) -> bool:
        if not self._unwritten:
            return self.is_stored
        entry = self.entry._replace(memory=memory.needed_for(self._packed.timeline), format=FORMAT)
        writers = _large_writer if self._is_large else _small_writers
        writing = asyncio.wrap_future(
            writers.submit(self._database.save, entry, self._unwritten, self.visitor)
        )
        # A slow write is never given up, or it might land after a later one.
        stored = self.room.safekeeping.stored
        alarm = asyncio.get_running_loop().call_later(SLOW_SECONDS, self._note, stored, DatabaseAwayError())
        try:
            outcome = await writing
        finally:
            alarm.cancel()
        self._unwritten, self.is_stored = {}, True
        if outcome == "taken":
            self._taken(self)
        elif outcome == "missing":
            self.start_over()
        return outcome == "saved"

    def _note(self, stored: int, failure: Exception | None) -> None:
        self.failure = failure
        self.room.safekeeping.note(stored, failing=failure is not None)
        if failure:
            self.room.safekeeping.wanted.clear()
        for viewer in self.room.viewers:
            viewer.nudge()
