"""Makes a room, from what its page asks to start with or from its stored pieces."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import partial

from app import limits
from app.server.bounds.reading import Reader
from app.server.bounds.shares import BusyError, Claim
from app.server.bounds.worker import Worker
from app.server.live import memory
from app.server.live.room import Room
from app.server.storage import form, visit
from app.server.storage.database import Entry
from app.session import weight
from app.session.commands import Open
from app.session.laid import Laid
from bpengine import Formula, InputError, Timeline
from bpengine.runs import files

logger = logging.getLogger(__name__)

# Large rooms are made one at a time, and small ones never wait for them.
_large_builder = ThreadPoolExecutor(1, "build-large")


async def opened(start: Open, worker: Worker, claim: Claim, memo: dict[str, object] | None = None) -> Room:
    wanted, dataset = await Reader(worker, claim).experiment(start)
    example = None if start.link or start.formula else start.example
    # A formula lies over a run, so even its room has one.
    experiment = files.example("xor") if isinstance(wanted, Formula) else wanted

    def build() -> Room:
        room = Room(Timeline(experiment, dataset), example if wanted is experiment else None)
        if isinstance(wanted, Formula):
            room.desk.player.lay(Laid.of(wanted, example))
        room.desk.player.set_pace(start.pace or "phase")
        if memo:
            room.recall(memo)
        return room

    if memo is None:
        claim.grow(max(0, memory.network(experiment.network.layers) - claim.size))
    room = await _built(build, is_large=weight.opens_large(experiment, dataset))
    if memo is None:
        claim.grow(max(0, memory.held_by(room) - claim.size))
    return room


async def restored(
    entry: Entry,
    pieces: dict[str, bytes],
    worker: Worker,
    claiming: Callable[[], AbstractContextManager[Claim]],
) -> tuple[Room, Open | None]:
    """With its start, if it was stored as no more than that."""
    try:
        if visited := visit.unpack(pieces):
            with claiming() as claim:
                return await opened(visited.start, worker, claim, visited.memo), visited.start
        is_large = entry.memory > limits.SMALL_MEMORY_BYTES
        return await _built(partial(form.unpack, pieces, entry.format), is_large=is_large), None
    except (BusyError, form.NewerFormatError):
        raise
    except Exception as error:
        is_bug = not isinstance(error, form.DamagedError)
        logger.error("A stored room could not be opened (%s).", type(error).__name__, exc_info=is_bug)
        raise InputError(
            "The server cannot open this run, but keeps it as it is. A new tab begins another."
        ) from None


async def _built(build: Callable[[], Room], *, is_large: bool) -> Room:
    """With a full board, so that the very first frame is whole."""

    def ready() -> Room:
        room = build()
        room.work()
        return room

    return await asyncio.get_running_loop().run_in_executor(_large_builder if is_large else None, ready)
