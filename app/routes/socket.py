"""A room's WebSocket: a hello, then commands and acknowledgements one way, and frames the other."""

import asyncio
from contextlib import suppress
from enum import IntEnum
from urllib.parse import urlsplit

from fastapi import APIRouter, WebSocket, WebSocketDisconnect

from app.live.parts.notice import notice_of
from app.live.room import Room
from app.live.viewer import Viewer
from app.protocol import COMMAND, HELLO, Follow
from app.rooms import Rooms
from app.routes.access import RoomKey
from bpengine import InputError
from bpengine.schema import named_errors

router = APIRouter()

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
    start, viewer = None, Viewer(is_owner=True)
    if isinstance(hello, Follow):
        room, viewer = await rooms.find(key), Viewer(is_owner=False, pupil=hello.pupil)
        if room is None or not room.welcomes(viewer):
            return Closed.NO_SUCH_ROOM
    elif (room := await rooms.owned(key, hello.secret)) is None:
        if hello.start is None:
            return Closed.NO_SUCH_ROOM
        if await rooms.find(key):
            return Closed.KEY_TAKEN
        room, start = await rooms.create(key, hello.secret), hello.start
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
