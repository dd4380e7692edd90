"""How quickly the server starts, saves and stops, and how it fares under a memory cap (Linux).

python -m benchmarks.resilience
"""

import asyncio
import sqlite3
import tempfile
import time
from contextlib import closing

import psutil

from benchmarks.harness import Page, RefusedError
from benchmarks.load import training_rooms
from tests.servers import Server, running_server

CAP_MB, ROOMS_MB = 1280, 512


async def save_and_stop(server: Server) -> None:
    training, paused = await training_rooms(server, 30), await Page.owner(server.address, "iris")
    await asyncio.sleep(1)
    with closing(sqlite3.connect(server.folder / "rooms.db")) as database:

        async def next_save(page: Page) -> float:
            began, question = time.monotonic(), "SELECT used_at FROM rooms WHERE key = ?"
            before = database.execute(question, [page.key]).fetchall()
            if page is paused:
                await page.send("move", by="sample")
            while database.execute(question, [page.key]).fetchall() == before:
                await asyncio.sleep(0.01)
            return time.monotonic() - began

        print(f"A step is stored after at most {max([await next_save(paused) for _ in range(20)]):.2f} s")
        print(
            f"A training room is stored every {max([await next_save(training[0]) for _ in range(4)]):.2f} s"
        )
    await training[0].start_class()
    (await Page.pupil(server.address, training[0].key)).socket.transport.pause_reading()
    began = time.monotonic()
    server.process.terminate()
    await asyncio.to_thread(server.process.wait, 30)
    print(f"SIGTERM, with 30 rooms training and a stalled viewer: {time.monotonic() - began:.2f} s")


async def fill_memory(server: Server) -> None:
    """The largest networks there are, and then edited copies of MNIST, until each is refused."""
    server.measured.rlimit(psutil.RLIMIT_DATA, (CAP_MB * 2**20,) * 2)
    lesson, pages = await Page.owner(server.address, "iris"), list[Page]()
    for example in ("xor", "mnist"):
        try:
            while len(pages) < 100:
                pages.append(page := await Page.owner(server.address, example))
                began = time.monotonic()
                if example == "xor":
                    await page.send("reshape", hidden=[495, 495], activations=["tanh", "tanh", "sigmoid"])
                else:
                    await page.send("set_sample", part="inputs", neuron=len(pages), value=1)
                await page.until(b"status", lambda status: status["can_undo"])
                await page.train()
        except RefusedError as refusal:
            print(
                f"Room {len(pages)} ({example}), after {1000 * (time.monotonic() - began):.0f} ms: {refusal}"
            )
        peak = 0.0
        for _ in range(150):
            peak = max(peak, server.megabytes())
            await asyncio.sleep(0.1)
        await lesson.train()
        await lesson.set_playing(False)
        print(f"  at most {peak:.0f} MB while they train, and another room still works")
        await asyncio.gather(*(page.socket.close() for page in pages))
        await asyncio.sleep(8)
        pages.clear()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        began = time.monotonic()
        with running_server(folder) as server:
            print(f"Page served after {time.monotonic() - began:.2f} s ({server.cpu_seconds():.2f} s of CPU)")
            asyncio.run(asyncio.wait_for(save_and_stop(server), 120))
        print(f"BACKFLOW_MEMORY_MB={ROOMS_MB}, capped at {CAP_MB} MB")
        with running_server(folder, memory_mb=ROOMS_MB) as server:
            asyncio.run(asyncio.wait_for(fill_memory(server), 300))


if __name__ == "__main__":
    main()
