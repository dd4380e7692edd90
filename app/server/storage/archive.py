"""The database as the event loop uses it: every call waits in a thread, and gives up in time."""

import asyncio
import time
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Literal, TypeVar

from app.server.storage.database import Database, DatabaseAwayError, Entry

Answer = TypeVar("Answer")

CHECK_SECONDS, PROBE_SECONDS = 0.5, 1
TIDY_SECONDS, TIDY_SOON_SECONDS = 600, 3
LOOK_UP_SECONDS, LOAD_SECONDS = 2, 30


class Archive:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._readers = ThreadPoolExecutor(4, thread_name_prefix="read")
        self._tidy_at = 0.0
        self._probe: tuple[float, asyncio.Task[bool]] | None = None

    async def entry(self, key: str) -> Entry | None:
        return await self._read(partial(self.database.entry, key), LOOK_UP_SECONDS)

    async def holders(self, keys: Collection[str]) -> dict[str, str]:
        return await self._read(partial(self.database.holders, keys), LOOK_UP_SECONDS)

    async def take_over(self, entry: Entry) -> dict[str, bytes]:
        return await self._read(partial(self.database.take_over, entry), LOAD_SECONDS)

    async def erase(self, key: str) -> None:
        await self._read(partial(self.database.erase, key), LOAD_SECONDS)
        self._tidy_at = min(self._tidy_at, time.monotonic() + TIDY_SOON_SECONDS)

    async def state(self) -> Literal["ok", "full", "failing"]:
        """However often it is asked, the database is tried once a second."""
        if self._probe is None or (self._probe[1].done() and time.monotonic() > self._probe[0]):
            probe = asyncio.create_task(self._read(self.database.is_full, LOAD_SECONDS / 3))
            self._probe = time.monotonic() + PROBE_SECONDS, probe
        try:
            return "full" if await asyncio.shield(self._probe[1]) else "ok"
        except DatabaseAwayError:
            return "failing"

    async def keep_tidy(self, keep_seconds: float, in_use: Collection[str]) -> None:
        """For good: erases the rooms that have not been used for so long."""
        while True:
            if time.monotonic() >= self._tidy_at:
                self._tidy_at = time.monotonic() + min(TIDY_SECONDS, keep_seconds / 2)
                with suppress(DatabaseAwayError):
                    await self._read(partial(self.database.erase_unused, keep_seconds, [*in_use]), None)
                    await self._read(self.database.tidy, None)
            await asyncio.sleep(CHECK_SECONDS)

    async def _read(self, query: Callable[[], Answer], seconds: float | None) -> Answer:
        try:
            return await asyncio.wait_for(asyncio.wrap_future(self._readers.submit(query)), seconds)
        except TimeoutError:
            raise DatabaseAwayError from None
