"""The process that does long work beside the server."""

import asyncio
import os
import subprocess
import sys
import time
from functools import partial

import pytest

from app.worker import SMALL_BYTES, WAITING_BYTES, Worker
from bpengine import InputError
from tests.loops import run_async

FOREVER = partial(time.sleep, 3600)


def test_work_that_is_called_off_or_dies_leaves_a_working_worker():
    async def scenario(worker):
        assert await worker.run(os.getpid, SMALL_BYTES - 1) == os.getpid()
        first = await worker.run(os.getpid, SMALL_BYTES)
        assert first == await worker.run(os.getpid, SMALL_BYTES) != os.getpid()

        endless = asyncio.create_task(worker.run(FOREVER, WAITING_BYTES + 1))
        await asyncio.sleep(0)
        with pytest.raises(InputError, match="busy"):
            await worker.run(os.getpid, SMALL_BYTES)
        endless.cancel()
        await asyncio.wait([endless])
        with pytest.raises(InputError, match="could not finish"):
            await worker.run(partial(os._exit, 1), SMALL_BYTES)
        assert await worker.run(os.getpid, SMALL_BYTES) not in (first, os.getpid())
        worker.stop()

    run_async(scenario(Worker()))


def test_the_worker_ends_with_a_server_that_is_killed():
    script = (
        "import asyncio, os; from app.worker import Worker\n"
        "asyncio.run((worker := Worker()).run(os.getpid, 2**20)); os._exit(7)"
    )
    # The worker shares this output, which ends only once the worker has.
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120, check=False)
    assert (ended.returncode, ended.stderr) == (7, b"")
