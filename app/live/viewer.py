"""One page that watches a room. It gets only the latest parts, and only as fast as it draws them."""

import asyncio
from collections.abc import Awaitable, Callable

from app.live.board import Board
from app.live.wire import Part, encode

CREDITS = 2
# A follower's page has no charts, which spares a phone the chart library and the line these parts.
OWNER_ONLY = frozenset({"curves", "weight_curve", "gradients", "landscape", "sweep", "classroom"})


class Viewer:
    def __init__(self, *, is_owner: bool, pupil: str = "") -> None:
        self.is_owner = is_owner
        self.pupil = pupil
        """A follower's random token, by which its answers are known again after a reload."""
        self._own: dict[str, bytes] = {}
        self._sent: dict[str, bytes] = {}
        self._credits = CREDITS
        self._news = asyncio.Event()

    def tell(self, name: str, part: Part | None) -> None:
        """Sets a part for this viewer alone. It leaves with the next frame."""
        self._own = {**self._own, name: encode(name, part)}

    def nudge(self) -> None:
        if self._credits:
            self._news.set()

    def acknowledge(self) -> None:
        self._credits = min(CREDITS, self._credits + 1)
        self._news.set()

    async def stream(self, board: Board, send: Callable[[bytes], Awaitable[None]]) -> None:
        while True:
            self._news.clear()
            if self._credits and (fresh := self._unsent(board)):
                self._credits -= 1
                self._sent |= fresh
                await send(b"".join(fresh.values()))
            await self._news.wait()

    def _unsent(self, board: Board) -> dict[str, bytes]:
        return {
            name: part
            for name, part in {**board.parts, **self._own}.items()
            if part is not self._sent.get(name) and (self.is_owner or name not in OWNER_ONLY)
        }
