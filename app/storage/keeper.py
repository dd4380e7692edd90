"""Keeps the stored copy of one room up to date, without ever making the room wait."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from app import memory
from app.live.parts.saving import Saving
from app.live.room import Room
from app.live.scheduler import Scheduler
from app.storage.database import Database, DatabaseAwayError, Entry
from app.storage.form import Snapshot

logger = logging.getLogger(__name__)

# Seconds between two saves: while stepping, while training fast, and after a failure.
STEPPING, TRAINING, RETRYING = 0.25, 3.0, 2.0
SLOW_SECONDS = 4.0
LARGE_NUMBERS = 100_000

# Large rooms are packed one at a time, which bounds the memory for it, and small ones never wait for them.
_small_packer, _large_packer = ThreadPoolExecutor(1, "pack"), ThreadPoolExecutor(1, "pack-large")
_writers = ThreadPoolExecutor(3, thread_name_prefix="write")


class Keeper:
    def __init__(
        self,
        room: Room,
        entry: Entry,
        database: Database,
        scheduler: Scheduler,
        taken: Callable[["Keeper"], None],
        stored: Snapshot | None,
    ) -> None:
        """`taken` is called when another server turns out to hold the room."""
        self.room, self.entry = room, entry
        self.used_at = time.monotonic()
        self.is_stored = stored is not None
        self._database, self._scheduler, self._taken = database, scheduler, taken
        self._packed = stored
        self._unwritten: dict[str, bytes] = {}
        self._failing = False
        self._tried_at = -TRAINING
        self._saving = asyncio.Lock()
        self._touched = asyncio.Event()
        self._touched.set()
        self._task = asyncio.create_task(self._keep())

    @property
    def is_saved(self) -> bool:
        return not (self._touched.is_set() or self._saving.locked())

    def touch(self) -> None:
        """Says that the room is in use, and may have changed."""
        self.used_at = time.monotonic()
        self._touched.set()

    def start_over(self) -> None:
        """For a room that the database has lost."""
        self._packed, self.is_stored = None, False
        self._touched.set()

    def stop(self) -> None:
        self._task.cancel()
        # The task refers back to this, which would keep the room in memory until garbage is next collected.
        del self._task

    async def save(self) -> None:
        async with self._saving:
            self._touched.clear()
            self._tried_at = time.monotonic()
            try:
                await self._pack()
                await self._write()
            except Exception as error:
                if not isinstance(error, DatabaseAwayError) and not self._failing:
                    logger.exception("A room could not be saved.")
                self._touched.set()
                self._show(failing=True)
            else:
                self._show(failing=False)

    async def _keep(self) -> None:
        while await self._touched.wait():
            # This first wait lets the command that touched the room take effect.
            await asyncio.sleep(0.05)
            while time.monotonic() < self._tried_at + self._pause():
                await asyncio.sleep(STEPPING / 2)
            await self.save()

    def _pause(self) -> float:
        if self._failing:
            return RETRYING
        return TRAINING if self.room.viewers and self.room.desk.player.is_fast else STEPPING

    async def _pack(self) -> None:
        room, player = self.room, self.room.desk.player

        def look() -> tuple[Snapshot, bool]:
            return Snapshot.of(room), bool(room.inbox or player.seeking or (player.playing and room.viewers))

        earlier = self._packed
        snapshot, goes_on = await self._scheduler.ask(room, look)
        if changed := snapshot.changed_since(earlier):
            packer = _large_packer if snapshot.numbers_in(changed) > LARGE_NUMBERS else _small_packer
            self._unwritten |= await asyncio.wrap_future(packer.submit(snapshot.pack, changed))
            if self._packed is earlier:
                self._packed = snapshot
        if changed or goes_on:
            self._touched.set()

    async def _write(self) -> None:
        if not self._unwritten:
            return
        entry = self.entry._replace(memory=memory.held_by([self.room]))
        writing = asyncio.wrap_future(_writers.submit(self._database.save, entry, self._unwritten))
        # A slow write is never given up, or it might land after a later one.
        alarm = asyncio.get_running_loop().call_later(SLOW_SECONDS, lambda: self._show(failing=True))
        try:
            outcome = await writing
        finally:
            alarm.cancel()
        self._unwritten, self.is_stored = {}, True
        if outcome == "taken":
            self._taken(self)
        elif outcome == "missing":
            self.start_over()

    def _show(self, *, failing: bool) -> None:
        if failing != self._failing:
            self._failing = failing
            self.room.ask(lambda: self.room.board.show("saving", Saving(saved=not failing)))
            self._scheduler.wake(self.room)
