"""How long a room may compute in one turn. The more rooms wait, the shorter, so that frames keep coming."""

from contextvars import ContextVar

SHORTEST, LONGEST = 0.0002, 0.002
# Every waiting room should have had its turn within this time.
ROUND_SECONDS = 1 / 34

slice_seconds = ContextVar("slice_seconds", default=LONGEST)


def next_slice(present: float, rooms: int, turn_seconds: float) -> float:
    """Moves a little towards the slice that fits the round. A turn also reports, which takes its own time."""
    spare = ROUND_SECONDS / rooms - turn_seconds
    return min(LONGEST, max(SHORTEST, present + 0.05 * spare))


def crowding() -> float:
    """1 while rooms need not wait for each other, and up to 10."""
    return max(1.0, LONGEST / slice_seconds.get())
