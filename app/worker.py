"""A second process for long work in pure Python, which in a thread would make every room stutter.

It is no pool from the standard library, since those cannot call off work that has begun.
"""

import asyncio
import gc
import multiprocessing
import signal
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from bpengine import InputError

Answer = TypeVar("Answer")

# Work on fewer bytes is over in a blink, and should wait neither for the process nor behind others.
SMALL_BYTES = 300_000
WAITING_BYTES = 256 * 2**20
IDLE_SECONDS = 120


class Worker:
    """Does one thing at a time. The process starts when it is needed, and ends when idle or called off."""

    def __init__(self) -> None:
        self._process: _Process | None = None
        self._turn = asyncio.Lock()
        self._waiting_bytes = 0
        self._idle: asyncio.TimerHandle | None = None

    async def run(self, work: Callable[[], Answer], size: int) -> Answer:
        """`work` and its answer must pickle. `size` is about how many bytes it reads or writes."""
        if size < SMALL_BYTES:
            return await asyncio.to_thread(work)
        if self._waiting_bytes > WAITING_BYTES:
            raise InputError("The server is busy with other large files. Try again in a minute.")
        self._waiting_bytes += size
        try:
            async with self._turn:
                return await self._in_process(work)
        finally:
            self._waiting_bytes -= size

    def stop(self) -> None:
        if self._process:
            self._process.kill()
        self._process = None

    async def _in_process(self, work: Callable[[], Answer]) -> Answer:
        if self._idle:
            self._idle.cancel()
        process = self._process = self._process or _Process()
        try:
            return await asyncio.to_thread(process.call, work)
        except asyncio.CancelledError:
            self.stop()
            raise
        except (EOFError, OSError):
            self.stop()
            raise InputError("The server could not finish that. It may have run out of memory.") from None
        finally:
            self._idle = asyncio.get_running_loop().call_later(IDLE_SECONDS, self.stop)


class _Process:
    def __init__(self) -> None:
        self._pipe, far_end = multiprocessing.Pipe()
        process = multiprocessing.get_context("spawn").Process(target=_serve, args=[far_end], daemon=True)
        process.start()
        far_end.close()
        self.kill = process.kill

    def call(self, work: Callable[[], Answer]) -> Answer:
        self._pipe.send(work)
        answer: Answer
        answer, refusal = self._pipe.recv()
        if refusal:
            template, values = refusal
            raise InputError(template, **values)
        return answer


def _serve(pipe: "Connection[Any, Any]") -> None:
    """Ends when the pipe closes, so that it never outlives the server."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Collecting while millions of cells are made would take a third of the time.
    gc.disable()
    with suppress(EOFError, ConnectionError):
        while True:
            try:
                pipe.send((pipe.recv()(), None))
            except InputError as error:
                pipe.send((None, (error.template, error.values)))
            gc.collect()
