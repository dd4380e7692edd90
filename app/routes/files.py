"""Opening and saving experiments."""

from fastapi import APIRouter, Request

from app.routes.access import AllRooms, OwnedRoom
from bpengine import files

router = APIRouter(prefix="/rooms/{key}")


@router.post("/open", status_code=204)
async def open_file(request: Request, rooms: AllRooms, room: OwnedRoom) -> None:
    document = await request.body()
    await rooms.ask(room, lambda: room.desk.open(files.parse(document)), heavy=True)
