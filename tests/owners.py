from app.protocol import COMMAND
from app.server.live.room import Room
from app.server.live.viewer import Viewer
from app.server.storage import form
from bpengine import Timeline, load
from tests.sockets import decode

WEIGHT = {"layer": 1, "neuron": 0, "source": 0}


class Owner:
    """Works a room without a server, and reads the parts that a page would get."""

    def __init__(self, example="xor", room=None):
        self.room, self.viewer = room or Room(Timeline(load(example)), example), Viewer(is_owner=True)
        self.room.viewers = frozenset([self.viewer])
        self.room.work()

    @property
    def run(self):
        return self.room.desk.player.timeline

    def __getitem__(self, name):
        self.room.board.hurry()
        self.room.report()
        self.room.board.publish()
        return decode(self.room.board.parts[name])[name]

    def begin(self, type, **fields):
        self.room.obey(self.viewer, COMMAND.validate_python({"type": type, **fields}))

    def do(self, type, **fields):
        self.begin(type, **fields)
        desk = self.room.desk
        while desk.player.seeking or desk.player.playing or desk.studies.jobs:
            self.room.work()

    def train(self, epochs):
        self.do("configure", changes={"epochs": epochs})
        self.do("pace", pace="max")
        self.do("play")

    def after_restart(self):
        return Owner(room=form.unpack(form.Snapshot.of(self.room).pack(form.PIECES)))
