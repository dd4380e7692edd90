"""Finds the room that a request is about, and checks that the request may use it."""

from typing import Annotated

from fastapi import Depends, Header, HTTPException, Path, Request

from app.live.room import Room
from app.rooms import Rooms

RoomKey = Annotated[str, Path(pattern=r"^[A-Z2-9]{6}$")]


def _rooms(request: Request) -> Rooms:
    rooms: Rooms = request.app.state.rooms
    return rooms


AllRooms = Annotated[Rooms, Depends(_rooms)]


async def _owned_room(rooms: AllRooms, key: RoomKey, backflow_secret: Annotated[str, Header()]) -> Room:
    if (room := await rooms.owned(key, backflow_secret)) is None:
        raise HTTPException(404)
    return room


OwnedRoom = Annotated[Room, Depends(_owned_room)]
