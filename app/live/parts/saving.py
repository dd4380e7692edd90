"""Whether the room would survive a restart of the server."""

from app.live.wire import Part


class Saving(Part):
    saved: bool
