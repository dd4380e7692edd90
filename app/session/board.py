"""The latest parts of a session. Each is encoded once, for all viewers."""

import math
import time
from collections.abc import Callable

from app.session.wire import Part, encode

# While training runs, a part may take this share of the room's time, and this much of the line.
TIME_SHARE = 0.08
BYTES_PER_SECOND = 2_000_000


class Board:
    def __init__(self) -> None:
        self.parts: dict[str, bytes] = {}
        """Replaced as a whole, so that another thread never sees half an update."""
        self._choice: tuple[object, dict[str, bytes]] = None, {}
        self._draft: dict[str, bytes] = {}
        self._versions: dict[str, object] = {}
        self._rests_until: dict[str, float] = {}
        self.due = math.inf
        """When a part that had to wait may be made."""

    def post(self, name: str, version: object, make: Callable[[], Part | None], every: float = 0.0) -> None:
        """Makes the part anew if its version changed; with `every`, no more often than that.

        A name may say whom it is for, as in "follower:step". The page is told only the rest.
        """
        if name in self._versions and self._versions[name] == version:
            return
        began = time.monotonic()
        if every and began < self._rests_until.get(name, 0.0):
            self.due = min(self.due, self._rests_until[name])
            return
        self._versions[name] = version
        encoded = encode(name.rpartition(":")[2], make())
        if encoded != self.parts.get(name):
            self._draft[name] = encoded
        rest = max(every, (time.monotonic() - began) / TIME_SHARE, len(encoded) / BYTES_PER_SECOND)
        # A part that came a little late rests that much less, so that its rate holds whenever the turns fall.
        late = began - self._rests_until.get(name, 0.0)
        self._rests_until[name] = began + rest - (late if 0 < late < every else 0.0)

    def show(self, name: str, part: Part | None) -> None:
        """Posts a part that is made already, unless this very one is up."""
        self.post(name, _Identity(part), lambda: part)

    def state(self, name: str, part: Part | None) -> None:
        """Posts a small part without arrays, unless an equal one is up."""
        self.post(name, part, lambda: part)

    def repeat(self, name: str, other: str) -> None:
        """Posts the part of this name under another too."""
        self._versions.pop(other, None)
        if (encoded := self._draft.get(name) or self.parts[name]) is not self.parts.get(other):
            self._draft[other] = encoded

    def version(self, name: str) -> object:
        """Of the part that is up."""
        return self._versions[name]

    def chosen(self, choose: Callable[[dict[str, bytes]], dict[str, bytes]]) -> dict[str, bytes]:
        """The followers' choice of the parts. It is made once for a whole class."""
        if (parts := self.parts) is not self._choice[0]:
            self._choice = parts, choose(parts)
        return self._choice[1]

    def hurry(self) -> None:
        """Lets every part be made again at once."""
        self._rests_until.clear()

    def publish(self) -> None:
        if self._draft:
            self.parts, self._draft = {**self.parts, **self._draft}, {}


class _Identity:
    """A version that is equal for the same object alone, since arrays cannot be compared as a whole."""

    def __init__(self, part: Part | None) -> None:
        self.part = part

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identity) and self.part is other.part
