"""The rooms of this server, by their keys: made, loaded, kept saved, and let go again."""

import asyncio
import hashlib
import logging
import secrets
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import partial
from typing import TypeVar
from weakref import WeakValueDictionary, ref

from app import limits
from app.server.bounds.shares import STEP_BYTES, BusyError, Claim, Visitor
from app.server.bounds.worker import Worker
from app.server.budget import Budget
from app.server.live import memory
from app.server.live.room import Room
from app.server.live.scheduler import Scheduler
from app.server.live.viewer import Dismissal, Viewer
from app.server.opening import opened, restored
from app.server.seats import Seats
from app.server.settings import Settings
from app.server.storage import form
from app.server.storage.archive import CHECK_SECONDS, LOAD_SECONDS, Archive
from app.server.storage.database import Database, DatabaseAwayError, Entry, OverShareError
from app.server.storage.keeper import RETRYING, Keeper
from app.session.commands import Cancel, Command, Open
from app.session.parts.notice import notice_of
from bpengine import InputError, Timeline
from bpengine.errors import N_

logger = logging.getLogger(__name__)
Answer = TypeVar("Answer")

# A server that is told to stop gives up once no room could be saved for this long.
LAST_SAVE_SECONDS = 10
UNSAVED_IDLE_SECONDS = 4 * 3600


class Rooms:
    def __init__(self, settings: Settings) -> None:
        self.scheduler, self.worker = Scheduler(), Worker()
        self._settings = settings
        self._archive = Archive(Database(settings.database_url, settings.database_mb))
        self._by_key: dict[str, Keeper] = {}
        self._keepers: dict[Room, Keeper] = {}
        self._budget = Budget(settings, self._keepers.values(), self._put_away)
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._seats = Seats(settings.viewers)
        self._leaving: set[asyncio.Task[None]] = set()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        tidying = self._archive.keep_tidy(self._settings.keep_days * 86_400, self._by_key)
        chores = asyncio.create_task(self._tend()), asyncio.create_task(tidying)
        yield
        for chore in chores:
            chore.cancel()
        self.worker.stop()
        await self._save_all()
        self.scheduler.close()

    async def find(self, key: str, visitor: Visitor) -> Room | None:
        """None means that there is no such room. If that cannot be known just now, raises InputError."""
        keeper = await self._get(key, visitor, lambda entry: True)
        return keeper.room if keeper else None

    async def owned(self, key: str, secret: str, visitor: Visitor) -> Room | None:
        keeper = await self._get(key, visitor, partial(_is_opened_by, secret))
        return keeper.room if keeper else None

    async def create(
        self, key: str, secret: str, start: Open, owner: Viewer, visitor: Visitor
    ) -> Room | None:
        """None if the key is in use. A lesson can begin while the database is away."""
        async with self._lock(key):
            with suppress(DatabaseAwayError):
                if key in self._by_key or await self._archive.entry(key):
                    return None
            entry = Entry(key, _hash(secret), secrets.token_hex(8), 0)
            try:
                return await self._create(entry, start, visitor)
            except BusyError:
                raise
            except InputError as error:
                # A start that is refused still leaves a working page.
                owner.tell("notice", notice_of(error))
                return await self._create(entry, Open(type="open"), visitor)

    async def erase(self, key: str, secret: str) -> bool:
        """Says whether there was such a room. It need not be loaded, nor even readable."""
        async with self._lock(key):
            with _database_needed():
                keeper = self._by_key.get(key)
                entry = keeper.entry if keeper else await self._archive.entry(key)
                if entry is None or not _is_opened_by(secret, entry):
                    return False
                if keeper:
                    await keeper.finish_writing()
                    self._drop(keeper, "unwelcome")
                await self._archive.erase(key)
        return True

    def charge(self, room: Room, visitor: Visitor) -> None:
        """Counts the room in its owner's share, whoever had it loaded."""
        self._keeper(room).visitor = visitor

    def enter(self, room: Room, viewer: Viewer) -> None:
        self._seats.take(room, viewer)
        self._wake(room)

    def leave(self, room: Room, viewer: Viewer) -> None:
        self._seats.leave(room, viewer)
        if not room.viewers and room.goes_on:
            # Nobody waits for a journey through time any more.
            room.inbox.append((Viewer(is_owner=True), Cancel(type="cancel", job="seek")))
        self._wake(room)

    def submit(self, room: Room, viewer: Viewer, command: Command) -> None:
        limit = limits.OWNER_WAITING_COMMANDS if viewer.is_owner else limits.FOLLOWER_WAITING_COMMANDS
        if sum(sender is viewer for sender, _ in room.inbox.copy()) >= limit:
            raise BusyError(N_("The server is still busy with your earlier commands, so that was not done."))
        room.inbox.append((viewer, command))
        self._wake(room)

    async def ask(self, room: Room, question: Callable[[], Answer], *, heavy: bool = False) -> Answer:
        """Runs a function in the room's turn, where it may touch the desk."""
        self._keeper(room).touch()
        try:
            return await self.scheduler.ask(room, question, heavy=heavy)
        finally:
            self._wake(room)

    @contextmanager
    def claiming(self, room: Room) -> Iterator[Claim]:
        """Memory for some work, from the share of the room's owner."""
        with self._budget.claiming(self._keeper(room).visitor, room) as claim:
            yield claim

    async def storage_state(self) -> str:
        """ "ok", "full" or "failing"."""
        if (state := await self._archive.state()) != "ok":
            return state
        failures = (keeper.failure for keeper in self._keepers.values() if keeper.failure)
        return "ok" if all(isinstance(failure, OverShareError) for failure in failures) else "failing"

    def _keeper(self, room: Room) -> Keeper:
        if room not in self._keepers or self._keepers[room].is_leaving:
            raise BusyError(N_("There is no connection to the server just now, so that was not done."))
        return self._keepers[room]

    def _lock(self, key: str) -> asyncio.Lock:
        return self._locks.setdefault(key, asyncio.Lock())

    async def _get(self, key: str, visitor: Visitor, wanted: Callable[[Entry], bool]) -> Keeper | None:
        async with self._lock(key):
            with _database_needed():
                if key not in self._by_key and (entry := await self._archive.entry(key)) and wanted(entry):
                    await self._load(entry._replace(holder=secrets.token_hex(8)), visitor)
        if (keeper := self._by_key.get(key)) is None or not wanted(keeper.entry):
            return None
        keeper.used_at = time.monotonic()
        return keeper

    async def _create(self, entry: Entry, start: Open, visitor: Visitor) -> Room:
        with self._budget.new_room(visitor) as claim:
            room = await opened(start, self.worker, claim)
            self._keep(room, entry, visitor, is_stored=False, start=start)
        return room

    async def _load(self, entry: Entry, visitor: Visitor) -> None:
        """Whatever keeps a stored room from opening, it stays stored as it is."""
        form.check_readable(entry.format)
        with self._budget.new_room(visitor) as claim:
            # What was stored can always be loaded, also under a lower limit.
            claim.grow(min(entry.memory, self._budget.largest))
            pieces = await self._archive.take_over(entry)
            room, start = await restored(entry, pieces, self.worker, partial(self._budget.claiming, visitor))
            self._keep(room, entry, visitor, is_stored=True, start=start)

    def _keep(
        self, room: Room, entry: Entry, visitor: Visitor, *, is_stored: bool, start: Open | None
    ) -> None:
        keeper = Keeper(
            room,
            entry,
            visitor,
            self._archive.database,
            self.scheduler,
            self._drop,
            is_stored=is_stored,
            start=start,
        )
        self._by_key[entry.key] = self._keepers[room] = keeper
        room.desk.player.admit = partial(self._admit, ref(keeper), asyncio.get_running_loop())

    def _admit(self, held: "ref[Keeper]", loop: asyncio.AbstractEventLoop, timeline: Timeline) -> None:
        """Weighs a room's next run, in the room's turn."""
        if (keeper := held()) is None:
            return
        player = keeper.room.desk.player
        size = memory.needed_for(timeline, [*player.former_timelines(), player.timeline])

        async def resize() -> None:
            self._budget.resize(keeper, size, memory.needed_for(timeline))

        if size // STEP_BYTES > keeper.size // STEP_BYTES:
            asyncio.run_coroutine_threadsafe(resize(), loop).result(LOAD_SECONDS)

    def _wake(self, room: Room) -> None:
        if keeper := self._keepers.get(room):
            keeper.touch()
            self.scheduler.wake(room)

    def _drop(self, keeper: Keeper, reason: Dismissal = "moved") -> None:
        """Whoever still watches it connects again, and so reaches the server that holds it now."""
        if self._keepers.pop(keeper.room, None):
            del self._by_key[keeper.entry.key]
            keeper.stop()
            _dismiss(keeper.room, reason)

    def _put_away(self, keeper: Keeper) -> None:
        """Its pages connect again, and wait until there is space for it."""

        async def save_first() -> None:
            async with self._lock(keeper.entry.key):
                _dismiss(keeper.room, "moved")
                if await keeper.save():
                    self._drop(keeper)
                keeper.is_leaving = False

        if keeper.is_saved or keeper.is_abandoned:
            self._drop(keeper)
        else:
            keeper.is_leaving = True
            self._leaving.add(task := asyncio.create_task(save_first()))
            task.add_done_callback(self._leaving.discard)

    async def _save_all(self) -> None:
        async def save(keeper: Keeper) -> None:
            while not await keeper.save() and keeper.room in self._keepers:
                await asyncio.sleep(RETRYING / 4)

        saving = {asyncio.create_task(save(each)) for each in self._keepers.values() if not each.is_saved}
        while saving:
            done, saving = await asyncio.wait(
                saving, timeout=LAST_SAVE_SECONDS, return_when="FIRST_COMPLETED"
            )
            if not done:
                logger.warning("%d rooms could not be saved.", len(saving))
                return

    async def _tend(self) -> None:
        while True:
            self._let_go()
            with suppress(DatabaseAwayError):
                await self._check_holders()
            await asyncio.sleep(CHECK_SECONDS)

    def _let_go(self) -> None:
        for keeper in list(self._keepers.values()):
            patience = self._settings.idle_seconds if keeper.is_saved else UNSAVED_IDLE_SECONDS
            if not keeper.room.viewers and time.monotonic() - keeper.used_at > patience:
                self._drop(keeper)

    async def _check_holders(self) -> None:
        """A paused room saves nothing, so no failed save would tell it that it has moved."""
        if stored := {key: keeper for key, keeper in self._by_key.items() if keeper.is_stored}:
            holders = await self._archive.holders(list(stored))
            for key, keeper in stored.items():
                if key not in holders:
                    keeper.start_over()
                elif holders[key] != keeper.entry.holder:
                    self._drop(keeper)


def _hash(secret: str) -> str:
    """A secret is 128 random bits, so it needs neither salt nor a slow hash."""
    return hashlib.sha256(secret.encode()).hexdigest()


def _is_opened_by(secret: str, entry: Entry) -> bool:
    return secrets.compare_digest(entry.secret_hash, _hash(secret))


@contextmanager
def _database_needed() -> Iterator[None]:
    try:
        yield
    except DatabaseAwayError:
        raise BusyError(N_("The server cannot reach its database just now. Please wait.")) from None


def _dismiss(room: Room, reason: Dismissal) -> None:
    viewers, room.viewers = room.viewers, frozenset()
    for viewer in viewers:
        viewer.dismiss(reason)
