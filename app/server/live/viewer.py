"""One page that watches a room. It gets only the latest parts, and only as fast as it draws them."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from typing import Literal

from app.classroom.attendance import Attendee
from app.classroom.following import for_followers, for_owner
from app.server.live.safekeeping import Safekeeping
from app.session.board import Board
from app.session.parts.saving import Saving
from app.session.wire import Part, encode

CREDITS = 2
# How long a frame with an edit or an answer waits for that to be stored. Then it leaves, and says it is not.
OWNER_PATIENCE, FOLLOWER_PATIENCE = 0.1, 2.0
SAVED, UNDER_WAY = Saving(saved=True, failing=False), Saving(saved=False, failing=False)
FAILING = Saving(saved=False, failing=True)

Dismissal = Literal["unwelcome", "moved"]


class Viewer(Attendee):
    def __init__(self, *, is_owner: bool, pupil: str = "", address: str = "") -> None:
        super().__init__(is_owner=is_owner, pupil=pupil, address=address)
        self.own_change = 0
        """The last of the room's changes that concerns a follower. All of them concern the owner."""
        self._own: dict[str, bytes] = {}
        self._telling = threading.Lock()
        self._sent: dict[str, bytes] = {}
        self._board, self._safekeeping = Board(), Safekeeping()
        self._saving: Saving | None = None
        self._seen: tuple[object, object] = (None, None)
        self._credits = CREDITS
        self._dismissal: Dismissal | None = None
        self._news = asyncio.Event()

    def tell(self, name: str, part: Part | None) -> None:
        """Sets a part for this viewer alone. It leaves with the next frame. Any thread may call this."""
        encoded = encode(name, part)
        with self._telling:
            self._own = {**self._own, name: encoded}

    def nudge(self) -> bool:
        """Wakes the stream if there is news, and says whether there is. It is called after every turn."""
        is_new = self._seen[0] is not self._board.parts or self._seen[1] is not self._own
        if self._credits and (is_new or self._saving is not self._state(self._last_change())):
            self._news.set()
        return self._news.is_set()

    def acknowledge(self) -> bool:
        """Says whether a frame was waiting for this."""
        if self._credits == CREDITS:
            return False
        self._credits += 1
        if self._credits == 1:
            self.nudge()
        return True

    def dismiss(self, reason: Dismissal) -> None:
        self._dismissal = reason
        self._news.set()

    async def stream(
        self, board: Board, safekeeping: Safekeeping, send: Callable[[bytes], Awaitable[None]]
    ) -> Dismissal:
        self._board, self._safekeeping = board, safekeeping
        while self._dismissal is None:
            self._news.clear()
            if self._credits and (fresh := await self._next_frame()):
                self._credits -= 1
                self._sent |= fresh
                await send(b"".join(fresh.values()))
            await self._news.wait()
        return self._dismissal

    async def _next_frame(self) -> dict[str, bytes]:
        # In this order, so that the frame holds no later change.
        fresh, change = self._unsent(), self._last_change()
        if not fresh and self._saving is SAVED and not self._safekeeping.failing:
            return {}
        if self._saving in (None, SAVED) and self._safekeeping.stored < change:
            await self._safekeeping.wait_for(change, OWNER_PATIENCE if self.is_owner else FOLLOWER_PATIENCE)
        if (saving := self._state(change)) is not self._saving:
            self._saving, fresh["saving"] = saving, encode("saving", saving)
        return fresh

    def _last_change(self) -> int:
        return self._safekeeping.made if self.is_owner else self.own_change

    def _state(self, change: int) -> Saving:
        is_stored = self._safekeeping.stored >= change
        if self._safekeeping.failing and (self.is_owner or not is_stored):
            return FAILING
        return SAVED if is_stored else UNDER_WAY

    def _unsent(self) -> dict[str, bytes]:
        self._seen = shared, own = self._board.parts, self._own
        parts = {**(for_owner(shared) if self.is_owner else self._board.chosen(for_followers)), **own}
        return {name: part for name, part in parts.items() if part is not self._sent.get(name)}
