"""Finds the room that a request is about, and checks that the request may use it."""

from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import Depends, Header, HTTPException, Path, Request
from starlette.requests import HTTPConnection

from app import memory
from app.gate import Gate
from app.live.room import Room
from app.live.viewer import Viewer
from app.rooms import Rooms
from bpengine import limits

RoomKey = Annotated[str, Path(pattern=r"^[A-Z2-9]{6}$")]

# Requests up to this size go through even when memory is short, so that work can still be saved.
SMALL_BODY_BYTES = 2**14


def address_of(connection: HTTPConnection) -> str:
    return connection.client.host if connection.client else ""


async def _rooms(request: Request) -> Rooms:
    rooms: Rooms = request.app.state.rooms
    return rooms


AllRooms = Annotated[Rooms, Depends(_rooms)]


async def _owned_room(
    request: Request, rooms: AllRooms, key: RoomKey, backflow_secret: Annotated[str, Header()]
) -> AsyncIterator[Room]:
    """Sets memory aside for the request's body, before any of it is read."""
    gate: Gate = request.app.state.gate
    if (room := await gate.own(address_of(request), key, backflow_secret)) is None:
        raise HTTPException(404)
    chunked = "transfer-encoding" in request.headers
    size = limits.FILE_BYTES if chunked else int(request.headers.get("content-length", 0))
    with rooms.reserving(size * memory.PER_UPLOADED_BYTE if size > SMALL_BODY_BYTES else 0):
        yield room


async def _followed_room(request: Request, key: RoomKey) -> Room:
    gate: Gate = request.app.state.gate
    if (room := await gate.follow(address_of(request), key, Viewer(is_owner=False))) is None:
        raise HTTPException(404)
    gate.count_request(room)
    return room


OwnedRoom = Annotated[Room, Depends(_owned_room)]
FollowedRoom = Annotated[Room, Depends(_followed_room)]
"""A room that is open to whoever knows its key."""
