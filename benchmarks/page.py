"""Measures the page in Chromium: python -m benchmarks.page"""

import asyncio
import statistics
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from app import links
from app.cli.engine import prepare_engine
from app.session.player import BEAT_SECONDS
from benchmarks import harness
from bpengine import Experiment, Run
from bpengine.runs.files import load_network
from tests.servers import CHROMIUM, Server, running_server

# Notes when the first neuron is on the page, and how many bytes had arrived by then.
WATCH_FIRST_DRAWING = """new MutationObserver((_, observer) => {
  if (!document.querySelector(".neuron")) return;
  observer.disconnect();
  requestAnimationFrame(() => setTimeout(() => window.drawn = {
    ms: performance.now(),
    bytes: performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0),
  }));
}).observe(document, { childList: true, subtree: true })"""

# From a key going down to the end of the first frame in which the phase strip has changed.
WATCH_KEYS = """window.answers = [];
addEventListener("keydown", (event) => {
  new MutationObserver((_, observer) => {
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => answers.push(performance.now() - event.timeStamp)));
  }).observe(document.querySelector(".strip"), { attributes: true, subtree: true });
}, { capture: true });"""

WATCH_RUNNING = """async (seconds) => {
  const { status } = await import("./static/js/room/state.js");
  const [began, first] = [performance.now(), status.value.epochs];
  let frames = 0;
  for (; performance.now() - began < 1000 * seconds; frames++) await new Promise(requestAnimationFrame);
  const taken = (performance.now() - began) / 1000;
  return [frames / taken, (status.value.epochs - first) / taken];
}"""


def circle(*hidden: int) -> Experiment:
    return load_network(
        {
            "network": {"layers": [2, *hidden, 1], "activations": ["tanh"] * len(hidden) + ["sigmoid"]},
            "data": {"name": "circle", "size": 250, "test_share": 0},
            "training": {"batch_size": 10},
        }
    )


@contextmanager
def opened(browser: Browser, address: str, slowdown: int = 1) -> Iterator[Page]:
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        page = context.new_page()
        context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
        page.add_init_script(f"{WATCH_FIRST_DRAWING};{WATCH_KEYS}")
        page.goto(address)
        page.wait_for_function("() => window.drawn")
        yield page


def first_drawing(browser: Browser, url: str) -> Iterator[tuple[str, str]]:
    def loads_of(query: str, slowdown: int) -> Iterator[dict[str, Any]]:
        for _ in range(7):
            with opened(browser, url + query, slowdown) as page:
                yield page.evaluate("window.drawn")

    yield (
        "First drawing of `circle`",
        f"{statistics.median(each['ms'] for each in loads_of('?example=circle', 1)):.0f} ms",
    )
    # In Czech, whose page is the largest.
    loads = [*loads_of("?lang=cs", slowdown=4)]
    yield "Transfer until the network is drawn", f"{max(each['bytes'] for each in loads) / 1000:.0f} kB"
    yield "Time until then, CPU slowed 4×", f"{statistics.median(each['ms'] for each in loads) / 1000:.2f} s"


def key_press(browser: Browser, url: str) -> Iterator[tuple[str, str]]:
    for example in ("xor", "iris", "mnist"):
        with opened(browser, f"{url}?example={example}") as page:
            page.wait_for_timeout(2500)
            for _ in range(35):
                page.keyboard.press("PageDown")
                page.wait_for_timeout(250)
            times = page.evaluate("window.answers")
        yield (
            f"Key press to changed frame, `{example}`",
            f"{statistics.median(times):.0f} ms, at worst {max(times):.0f}",
        )


def running(browser: Browser, address: str, pace_key: str) -> tuple[float, float]:
    with opened(browser, address) as page:
        page.keyboard.press(pace_key)
        page.keyboard.press("Space")
        page.wait_for_timeout(3000)
        frames, epochs = page.evaluate(WATCH_RUNNING, 5)
    return frames, epochs


def training(browser: Browser, url: str) -> Iterator[tuple[str, str]]:
    own = Run(circle(4, 2)).train(100_000).samples_per_second / 250
    frames, epochs = running(browser, links.address(url, circle(4, 2)), "4")
    yield (
        "As fast as it can, 2-4-2-1, 250 points",
        f"{epochs:,.0f} epochs/s ({epochs / own:.0%} of the engine), {frames:.0f} frames/s",
    )
    for name, address in {
        "396 edges": links.address(url, circle(12, 15, 12)),
        "1,512 edges": links.address(url, circle(24, 30, 24)),
        "`mnist`": f"{url}?example=mnist",
    }.items():
        yield f"Train, {name}", f"{running(browser, address, '5')[0]:.0f} frames/s"


async def following(server: Server, example: str) -> tuple[str, str]:
    """What a phone receives in one step, over the time that the pace Phase takes for it."""
    teacher = await harness.Page.owner(server.address, example)
    await teacher.start_class()
    pupil = await harness.Page.pupil(server.address, teacher.key)
    await asyncio.sleep(0.5)
    phases, before = teacher.part(b"status")["last_phase"] + 1, pupil.received_bytes
    for _ in range(phases):
        await teacher.send("move", by="phase")
        await asyncio.sleep(0.1)
    await pupil.until(b"status", lambda status: status["step"] == 1)
    rate = (pupil.received_bytes - before) / (phases * BEAT_SECONDS["phase"])
    return f"A phone that follows `{example}`, stepping", f"{rate / 1000:.1f} kB/s"


def helping() -> tuple[str, str]:
    command = [str(Path(sys.executable).with_name("backflow")), "--help"]
    times = timeit.repeat(lambda: subprocess.run(command, check=True, capture_output=True), number=1)
    return "`backflow --help`", f"{statistics.median(times):.2f} s"


def measures(server: Server) -> Iterator[tuple[str, str]]:
    yield helping()
    for example in ("by-hand", "iris", "spiral", "mnist"):
        yield asyncio.run(following(server, example))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        for measure in (first_drawing, key_press, training):
            yield from measure(browser, server.url)


def main() -> None:
    prepare_engine()
    print("| Measure | Result |\n|---|--:|")
    with tempfile.TemporaryDirectory() as folder, running_server(folder) as server:
        for name, result in measures(server):
            print(f"| {name} | {result} |", flush=True)


if __name__ == "__main__":
    main()
