"""A room's WebSocket: a hello, then commands and acknowledgements one way, and frames the other."""

import asyncio
from contextlib import suppress
from enum import IntEnum
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import APIRouter, Path, WebSocket, WebSocketDisconnect

from app.live.parts.notice import notice_of
from app.live.room import Room
from app.live.viewer import Viewer
from app.protocol import COMMAND, HELLO, Follow
from app.rooms import Rooms
from bpengine import InputError
from bpengine.schema import named_errors

router = APIRouter()

RoomKey = Annotated[str, Path(pattern=r"^[A-Z2-9]{6}$")]
ACKNOWLEDGEMENT = "ack"


class Closed(IntEnum):
    BAD_MESSAGE = 4400
    FOREIGN_PAGE = 4403
    NO_SUCH_ROOM = 4404
    KEY_TAKEN = 4409


@router.websocket("/rooms/{key}/socket")
async def room_socket(socket: WebSocket, key: RoomKey) -> None:
    origin = socket.headers.get("origin")
    if origin is not None and urlsplit(origin).netloc != socket.headers.get("host"):
        return await socket.close(Closed.FOREIGN_PAGE)
    await socket.accept()
    with suppress(WebSocketDisconnect):
        await socket.close(await _serve(socket, socket.app.state.rooms, key))


async def _serve(socket: WebSocket, rooms: Rooms, key: str) -> Closed:
    try:
        hello = HELLO.validate_json(await socket.receive_text())
    except (ValueError, KeyError):
        return Closed.BAD_MESSAGE
    if isinstance(hello, Follow):
        return Closed.NO_SUCH_ROOM
    room, start = await rooms.owned(key, hello.secret), None
    if room is None:
        if hello.start is None:
            return Closed.NO_SUCH_ROOM
        if await rooms.find(key):
            return Closed.KEY_TAKEN
        room, start = await rooms.create(key, hello.secret), hello.start
    viewer = Viewer(is_owner=True)
    rooms.enter(room, viewer, start)
    streaming = asyncio.create_task(viewer.stream(room.board, socket.send_bytes))
    try:
        return await _listen(socket, rooms, room, viewer)
    finally:
        streaming.cancel()
        rooms.leave(room, viewer)


async def _listen(socket: WebSocket, rooms: Rooms, room: Room, viewer: Viewer) -> Closed:
    while True:
        try:
            text = await socket.receive_text()
        except KeyError:
            return Closed.BAD_MESSAGE
        if text == ACKNOWLEDGEMENT:
            viewer.acknowledge()
            continue
        try:
            with named_errors():
                rooms.submit(room, viewer, COMMAND.validate_json(text))
        except InputError as error:
            viewer.tell("notice", notice_of(error))
            viewer.nudge()
