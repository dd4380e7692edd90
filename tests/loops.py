import asyncio
from concurrent.futures import ThreadPoolExecutor


def run_async(coroutine):
    """In a thread, since Playwright leaves a loop running in the main one for the rest of the session."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()
