"""Counts what one socket or one address does. Addresses stay in memory, and only for minutes."""

import asyncio
import time
from ipaddress import IPv6Address, IPv6Network

from app import limits
from app.limits import Rate


class Allowance:
    """A token bucket."""

    def __init__(self, rate: Rate) -> None:
        self._rate, self._left, self._at = rate, float(rate.burst), time.monotonic()

    def spend(self) -> bool:
        now = time.monotonic()
        self._left = min(self._rate.burst, self._left + (now - self._at) * self._rate.per_second)
        self._at, enough = now, self._left >= 1
        self._left -= enough
        return enough


class KeyTally:
    """The different keys that each address has used lately."""

    def __init__(self, limit: int, seconds: float = limits.ADDRESS_SECONDS) -> None:
        self._limit, self._seconds = limit, seconds
        self._keys: dict[str, set[str]] = {}

    def is_full(self, address: str) -> bool:
        return len(self._keys.get(_network(address), ())) >= self._limit

    def add(self, address: str, key: str) -> None:
        network = _network(address)
        if key not in (keys := self._keys.setdefault(network, set())):
            keys.add(key)
            asyncio.get_running_loop().call_later(self._seconds, self._forget, network, key)

    def _forget(self, network: str, key: str) -> None:
        self._keys[network].remove(key)
        if not self._keys[network]:
            del self._keys[network]


def _network(address: str) -> str:
    """With IPv6, one machine may choose among 2⁶⁴ addresses."""
    try:
        parsed = IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))
