"""A room's WebSocket: a hello, then commands and acknowledgements one way, and frames the other."""

import asyncio
from contextlib import suppress
from enum import IntEnum

from fastapi import APIRouter, WebSocket, WebSocketDisconnect

from app import limits
from app.classroom.commands import Answer
from app.gate import Gate
from app.live.parts.notice import notice_of
from app.live.room import Room
from app.live.viewer import Viewer
from app.live.wire import encode
from app.protocol import COMMAND, HELLO, Follow
from app.rooms import Rooms
from app.routes.access import RoomKey, address_of
from app.throttle import Allowance
from bpengine import InputError
from bpengine.schema import named_errors

router = APIRouter()

ACKNOWLEDGEMENT = "ack"


class Closed(IntEnum):
    """After a code below 4000, a page connects again."""

    PAGE_LEFT = 1001
    MOVED = 1012
    TRY_LATER = 1013
    BAD_MESSAGE = 4400
    FOREIGN_PAGE = 4403
    NO_SUCH_ROOM = 4404
    KEY_TAKEN = 4409


@router.websocket("/rooms/{key}/socket")
async def room_socket(socket: WebSocket, key: RoomKey) -> None:
    origin = socket.headers.get("origin")
    if origin is not None and origin.partition("://")[2] != socket.headers.get("host"):
        await socket.close(Closed.FOREIGN_PAGE)
        return
    await socket.accept()
    with suppress(WebSocketDisconnect):
        try:
            code = await _serve(socket, key)
        except InputError as refusal:
            code = Closed.TRY_LATER
            await socket.send_bytes(encode("notice", notice_of(refusal)))
        if code is not Closed.PAGE_LEFT:
            await socket.close(code)


async def _serve(socket: WebSocket, key: str) -> Closed:
    try:
        hello = HELLO.validate_json(await asyncio.wait_for(socket.receive_text(), limits.HELLO_SECONDS))
    except (ValueError, KeyError):
        return Closed.BAD_MESSAGE
    except TimeoutError:
        return Closed.TRY_LATER
    gate: Gate = socket.app.state.gate
    address, viewer, otherwise = address_of(socket), Viewer(is_owner=True), Closed.NO_SUCH_ROOM
    if isinstance(hello, Follow):
        viewer = Viewer(is_owner=False, pupil=hello.pupil)
        room = await gate.follow(address, key, viewer)
    elif hello.start:
        room, otherwise = await gate.create(address, key, hello.secret, hello.start, viewer), Closed.KEY_TAKEN
    else:
        room = await gate.own(address, key, hello.secret)
    return await _watch(socket, socket.app.state.rooms, room, viewer) if room else otherwise


async def _watch(socket: WebSocket, rooms: Rooms, room: Room, viewer: Viewer) -> Closed:
    rooms.enter(room, viewer)
    streaming = asyncio.create_task(_stream(socket, room, viewer))
    listening = asyncio.create_task(_listen(socket, rooms, room, viewer))
    try:
        done, _ = await asyncio.wait([streaming, listening], return_when=asyncio.FIRST_COMPLETED)
        return done.pop().result()
    finally:
        streaming.cancel()
        listening.cancel()
        rooms.leave(room, viewer)


async def _stream(socket: WebSocket, room: Room, viewer: Viewer) -> Closed:
    try:
        dismissal = await viewer.stream(room.board, socket.send_bytes)
    except WebSocketDisconnect:
        return Closed.PAGE_LEFT
    return Closed.MOVED if dismissal == "moved" else Closed.NO_SUCH_ROOM


async def _listen(socket: WebSocket, rooms: Rooms, room: Room, viewer: Viewer) -> Closed:
    allowance = Allowance(limits.OWNER_MESSAGES if viewer.is_owner else limits.FOLLOWER_MESSAGES)
    while True:
        try:
            text = await socket.receive_text()
        except WebSocketDisconnect:
            return Closed.PAGE_LEFT
        except KeyError:
            return Closed.BAD_MESSAGE
        if text == ACKNOWLEDGEMENT and viewer.acknowledge():
            continue
        if not allowance.spend():
            raise InputError("This page sent too many commands at once. It connects again in a moment.")
        if text != ACKNOWLEDGEMENT:
            _submit(text, rooms, room, viewer)


def _submit(text: str, rooms: Rooms, room: Room, viewer: Viewer) -> None:
    not_allowed = InputError("Only the teacher can steer this network.")
    try:
        if not viewer.is_owner and len(text) > limits.FOLLOWER_MESSAGE_BYTES:
            raise not_allowed
        with named_errors():
            command = COMMAND.validate_json(text)
        # Here already, since a rebuild that merely waits in the inbox moves the room to the slow lane.
        if not viewer.is_owner and not isinstance(command, Answer):
            raise not_allowed
        rooms.submit(room, viewer, command)
    except InputError as error:
        viewer.tell("notice", notice_of(error))
        viewer.nudge()
