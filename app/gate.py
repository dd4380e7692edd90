"""Lets pages into rooms, and keeps an address from trying key after key."""

from weakref import WeakKeyDictionary

from app import limits
from app.live.commands import Open
from app.live.room import Room
from app.live.viewer import Viewer
from app.rooms import Rooms
from app.throttle import Allowance, KeyTally
from bpengine import InputError

KNOWN_PUPILS = 5000


class Gate:
    """When an address has guessed too often, owners and pupils who were in before still get in."""

    def __init__(self, rooms: Rooms) -> None:
        self._rooms = rooms
        self._wrong_keys, self._new_rooms = KeyTally(limits.WRONG_KEYS), KeyTally(limits.NEW_ROOMS)
        self._pupils: WeakKeyDictionary[Room, set[str]] = WeakKeyDictionary()
        self._requests: WeakKeyDictionary[Room, Allowance] = WeakKeyDictionary()

    async def own(self, address: str, key: str, secret: str) -> Room | None:
        if (room := await self._rooms.owned(key, secret)) is None:
            self._check_guesses(address)
            self._wrong_keys.add(address, key)
        return room

    async def create(self, address: str, key: str, secret: str, start: Open, owner: Viewer) -> Room | None:
        """None if the key is someone else's."""
        if self._new_rooms.is_full(address):
            raise InputError("Too many pages were opened from your network. Please wait a few minutes.")
        self._new_rooms.add(address, key)
        return await self._rooms.create(key, secret, start, owner) or await self.own(address, key, secret)

    async def follow(self, address: str, key: str, viewer: Viewer) -> Room | None:
        room = await self._rooms.find(key)
        # Only now, since guesses that are sent together all wait in the line above.
        if room is None or viewer.pupil not in self._pupils.get(room, ()):
            self._check_guesses(address)
        if room is None or not room.welcomes(viewer):
            self._wrong_keys.add(address, key)
            return None
        if viewer.pupil and len(known := self._pupils.setdefault(room, set())) < KNOWN_PUPILS:
            known.add(viewer.pupil)
        return room

    def count_request(self, room: Room) -> None:
        """Of a follower, over HTTP."""
        if not self._requests.setdefault(room, Allowance(limits.FOLLOWER_REQUESTS)).spend():
            raise InputError("The server is still busy with your earlier commands, so that was not done.")

    def _check_guesses(self, address: str) -> None:
        if self._wrong_keys.is_full(address):
            raise InputError("Too many wrong class codes came from your network. Please wait a few minutes.")
