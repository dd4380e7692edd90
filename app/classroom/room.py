from app.live.room import Room


class ClassRoom(Room):
    pass
