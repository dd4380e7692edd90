"""The rooms of this server, by their keys."""

import asyncio
import secrets
from collections.abc import Callable
from typing import TypeVar

from app.classroom.room import ClassRoom
from app.live.commands import Command, Open
from app.live.room import Room
from app.live.scheduler import Scheduler
from app.live.viewer import Viewer
from bpengine import Timeline, files

Answer = TypeVar("Answer")


class Rooms:
    def __init__(self) -> None:
        self.scheduler = Scheduler()
        self._rooms: dict[str, tuple[Room, str]] = {}

    async def find(self, key: str) -> Room | None:
        return self._rooms[key][0] if key in self._rooms else None

    async def owned(self, key: str, secret: str) -> Room | None:
        room, its_secret = self._rooms.get(key, (None, ""))
        return room if secrets.compare_digest(its_secret.encode(), secret.encode()) else None

    async def create(self, key: str, secret: str) -> Room:
        """It begins with `xor`, so that a start that is refused still leaves a working page."""
        room = ClassRoom(Timeline(files.example("xor")), "xor")
        self._rooms[key] = room, secret
        return room

    def enter(self, room: Room, viewer: Viewer, start: Open | None = None) -> None:
        room.viewers |= {viewer}
        if start:
            room.inbox.append((viewer, start))
        self.scheduler.wake(room)

    def leave(self, room: Room, viewer: Viewer) -> None:
        room.viewers -= {viewer}
        self.scheduler.wake(room)

    def submit(self, room: Room, viewer: Viewer, command: Command) -> None:
        room.inbox.append((viewer, command))
        self.scheduler.wake(room)

    async def ask(self, room: Room, question: Callable[[], Answer], *, heavy: bool = False) -> Answer:
        """Runs a function in the room's turn, where it may touch the desk."""
        future = room.ask(question, heavy=heavy)
        self.scheduler.wake(room)
        return await asyncio.wrap_future(future)
