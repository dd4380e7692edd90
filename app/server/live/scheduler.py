"""Gives every room its turn, a short slice at a time."""

import asyncio
import logging
import math
import time
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar, get_args

from app.server.live.room import Room, Weight
from app.server.live.viewer import Viewer
from app.session import slices

logger = logging.getLogger(__name__)
Answer = TypeVar("Answer")

# After this many rooms have jumped the queue, its head has a turn, so that commands starve nobody.
JUMPS = 3
# With so many rooms waiting, the event loop takes their turns itself.
CROWD = 12
# So many followers are sent a frame before the event loop looks for commands again.
FOLLOWERS_AT_ONCE = 16


class Lane:
    """A queue of rooms, and the thread that works through it."""

    def __init__(self, weight: Weight) -> None:
        self.weight = weight
        self.waiting: dict[Room, None] = {}
        self.asked: dict[Room, None] = {}
        """Those of the waiting rooms that have a command or an errand."""
        self.thread = ThreadPoolExecutor(1, thread_name_prefix=weight)
        self.busy = False
        self._jumps = 0
        self._slice, self._began = slices.LONGEST, 0.0

    def add(self, room: Room) -> None:
        self.waiting[room] = None
        if room.is_asked:
            self.asked[room] = None

    def remove(self, room: Room) -> None:
        self.waiting.pop(room, None)
        self.asked.pop(room, None)

    def take(self) -> Room:
        self._jumps = self._jumps + 1 if self.asked and self._jumps < JUMPS else 0
        room = next(iter(self.asked if self._jumps else self.waiting))
        self.remove(room)
        self.busy, self._began = True, time.monotonic()
        return room

    def work(self, room: Room) -> None:
        slices.slice_seconds.set(self._slice)
        room.work(may_be_long=self.weight != "light")

    def finish(self) -> None:
        self.busy = False
        self._slice = slices.next_slice(self._slice, len(self.waiting) + 1, time.monotonic() - self._began)


class Scheduler:
    """Rooms whose slices cannot be short have lanes of their own, so that the others never stutter."""

    def __init__(self) -> None:
        self._lanes = {weight: Lane(weight) for weight in get_args(Weight)}
        self._working: set[Room] = set()
        self._woken: set[Room] = set()
        self._alarms: dict[Room, asyncio.TimerHandle] = {}
        self._untold: OrderedDict[Viewer, None] = OrderedDict()
        self._closed = False

    @property
    def crowd(self) -> int:
        """How many rooms are waiting for a turn."""
        return sum(len(lane.waiting) for lane in self._lanes.values())

    def wake(self, room: Room) -> None:
        """Gives the room a turn. One with a command waiting goes first."""
        if alarm := self._alarms.pop(room, None):
            alarm.cancel()
        if room in self._working:
            self._woken.add(room)
            return
        lane = self._lanes[room.weight]
        for other in self._lanes.values():
            if other is not lane:
                other.remove(room)
        lane.add(room)
        self._start(lane)

    async def ask(self, room: Room, question: Callable[[], Answer], *, heavy: bool = False) -> Answer:
        """Runs a function in the room's turn."""
        future = room.ask(question, heavy=heavy)
        self.wake(room)
        return await asyncio.wrap_future(future)

    def close(self) -> None:
        self._closed = True
        for lane in self._lanes.values():
            lane.thread.shutdown(wait=False)

    def _start(self, lane: Lane) -> None:
        if lane.busy or not lane.waiting or self._closed:
            return
        self._working.add(room := lane.take())
        asyncio.get_running_loop().call_soon(self._take_turn, lane, room)

    def _take_turn(self, lane: Lane, room: Room) -> None:
        loop = asyncio.get_running_loop()
        # The slices are then so short that a change of thread would cost as much as the turn.
        if lane.weight == "light" and len(lane.waiting) >= CROWD and room.only_goes_on and not self._untold:
            self._finish(lane, room, partial(lane.work, room))
        elif not self._closed:
            turn = loop.run_in_executor(lane.thread, lane.work, room)
            turn.add_done_callback(lambda done: self._finish(lane, room, done.result))

    def _pass_on(self, room: Room) -> None:
        """The owner hears first, and a large class a few at a time, so her next command need not wait."""
        was_idle = not self._untold
        for viewer in room.viewers:
            if not room.classroom.welcomes(viewer):
                viewer.dismiss("unwelcome")
            elif viewer.is_owner:
                viewer.nudge()
            else:
                self._untold[viewer] = None
        if was_idle:
            self._tell_some()

    def _tell_some(self) -> None:
        told = 0
        while self._untold and told < FOLLOWERS_AT_ONCE:
            told += self._untold.popitem(last=False)[0].nudge()
        if self._untold:
            asyncio.get_running_loop().call_soon(self._tell_some)

    def _finish(self, lane: Lane, room: Room, outcome: Callable[[], None]) -> None:
        try:
            try:
                outcome()
            finally:
                woken = room in self._woken
                self._woken.discard(room)
                self._working.remove(room)
                lane.finish()
            self._pass_on(room)
            if woken or (wait := room.due - time.monotonic()) <= 0:
                self.wake(room)
            elif wait < math.inf:
                self._alarms[room] = asyncio.get_running_loop().call_later(wait, self.wake, room)
        except Exception:
            logger.exception("A room's turn failed.")
        self._start(lane)
