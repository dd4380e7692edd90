"""Gives every room its turn, a short slice at a time, off the event loop."""

import asyncio
import logging
import math
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor

from app.live.room import Room

logger = logging.getLogger(__name__)


class Lane:
    """A queue of rooms, and the thread that works through it."""

    def __init__(self, name: str) -> None:
        self.waiting: deque[Room] = deque()
        self.thread = ThreadPoolExecutor(1, thread_name_prefix=name)
        self.busy = False


class Scheduler:
    """Rooms whose slices cannot be short have a lane of their own, so that the others never stutter."""

    def __init__(self) -> None:
        self._light, self._heavy = Lane("light"), Lane("heavy")
        self._queued: dict[Room, Lane] = {}
        self._working: set[Room] = set()
        self._alarms: dict[Room, asyncio.TimerHandle] = {}

    def wake(self, room: Room) -> None:
        """Gives the room a turn. One with a command waiting goes first."""
        if alarm := self._alarms.pop(room, None):
            alarm.cancel()
        if room in self._working:
            return
        if lane := self._queued.get(room):
            lane.waiting.remove(room)
        lane = self._queued[room] = self._heavy if room.is_heavy else self._light
        if room.is_asked:
            # Behind the others that are asked, so that a flood of commands starves nobody for long.
            lane.waiting.insert(sum(other.is_asked for other in lane.waiting), room)
        else:
            lane.waiting.append(room)
        self._start(lane)

    def close(self) -> None:
        for alarm in self._alarms.values():
            alarm.cancel()
        for lane in (self._light, self._heavy):
            lane.busy = True
            lane.waiting.clear()
            lane.thread.shutdown(wait=False)

    def _start(self, lane: Lane) -> None:
        if lane.busy or not lane.waiting:
            return
        room = lane.waiting.popleft()
        del self._queued[room]
        self._working.add(room)
        lane.busy = True
        turn = asyncio.get_running_loop().run_in_executor(lane.thread, room.work)
        turn.add_done_callback(lambda done: self._finish(lane, room, done))

    def _finish(self, lane: Lane, room: Room, turn: asyncio.Future[None]) -> None:
        self._working.remove(room)
        lane.busy = False
        room.nudge_viewers()
        if error := turn.exception():
            logger.error("A room's turn failed.", exc_info=error)
        elif (wait := room.due - time.monotonic()) <= 0:
            self.wake(room)
        elif wait < math.inf:
            self._alarms[room] = asyncio.get_running_loop().call_later(wait, self.wake, room)
        self._start(lane)
