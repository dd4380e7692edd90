"""Seconds for everything but training, through each interface: `python -m benchmarks.features`.

The small table has 300 rows of 5 columns, and the large one 100,000 of 28 (20 MB). Worksheets come in 3 and
in 30 variants. A command's time includes starting Python, and opening the saved run that it works on.
The command line gives the step as JSON, and the others as CSV.
While the page waits, another room is asked something over and over; its slowest answer is the last column.
"""

import asyncio
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np

from app.cli.engine import prepare_engine
from app.session import rivals
from app.session.requests import own_tables
from app.teaching import worksheet
from benchmarks.harness import Page
from bpengine import Timeline, save
from bpengine.analysis import gradient_check, landscape, sweep
from bpengine.analysis.histograms import histograms
from bpengine.data import TableData
from bpengine.export import export, trace_csv
from bpengine.runs.files import load_network
from bpengine.tables import read_table
from bpengine.work import finish
from tests.servers import Server, running_server

EPOCHS, SEEDS = 10, 10
ADDRESS = "http://127.0.0.1:8000"

Times = dict[str, float]


@dataclass
class Case:
    name: str
    rows: int
    columns: int
    variants: int
    folder: Path

    @property
    def table(self) -> Path:
        return self.folder / f"{self.name}.csv"

    @property
    def saved(self) -> Path:
        return self.folder / f"{self.name}.json"

    def write_table(self) -> None:
        inputs = np.random.RandomState(0).normal(size=(self.rows, self.columns - 1))
        cells = np.column_stack([inputs, np.digitize(inputs[:, 0] + inputs[:, 1], [-1, 1])])
        names = ",".join(f"c{place}" for place in range(self.columns))
        np.savetxt(self.table, cells, fmt="%.4f", delimiter=",", header=names, comments="")


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def in_library(case: Case) -> Times:
    began = time.perf_counter()
    data = TableData(table=read_table(case.table.read_bytes()))
    dataset = data.build()
    run = Timeline(own_tables.experiment_for(data.portable(dataset), dataset, case.name), dataset)
    times = {"Import a table": time.perf_counter() - began}
    run.train(EPOCHS)
    work: dict[str, Callable[[], object]] = {
        "Save": lambda: save(run.saved(), case.saved),
        "Open": lambda: Timeline(load_network(case.saved)),
        "Rewind halfway": lambda: run.seek(run.position.step // 2),
        "Landscape": lambda: finish(landscape.landscape(run, *landscape.steepest_pair(run))),
        "Histograms": lambda: histograms(run),
        "Race the optimisers": lambda: finish(
            rivals.racing(run, dict(enumerate(rivals.other_optimisers(run))), EPOCHS, ())
        ),
        "Check all gradients": lambda: finish(gradient_check.check_all(run)),
        "Seed runs": lambda: finish(sweep.run_seeds(run.set_up(run.start), SEEDS, EPOCHS, dataset)),
        "Export NumPy": lambda: export(run, "numpy"),
        "Export ONNX": lambda: export(run, "onnx"),
        "Export the step": lambda: trace_csv(run.peek(), dataset.encoding),
        "Worksheets": lambda: worksheet.render(
            load_network("by-hand"), case.variants, "en", "layers", ADDRESS
        ),
    }
    return times | {name: seconds(each) for name, each in work.items()}


def on_command_line(case: Case) -> Times:
    out = case.folder / "out"
    commands: dict[str, list[object]] = {
        "Import a table": ["data", case.table],
        "Save": ["train", case.saved, "--epochs", 0, "--out", out],
        "Open": ["train", case.saved, "--epochs", 0],
        "Seed runs": ["train", case.saved, "--epochs", EPOCHS, "--seeds", SEEDS],
        "Export NumPy": ["export", case.saved, "--to", "numpy", "--out", out],
        "Export ONNX": ["export", case.saved, "--to", "onnx", "--out", out],
        "Export the step": ["trace", case.saved, "--json"],
        "Worksheets": ["worksheet", "by-hand", "--variants", case.variants, "--out", out],
    }
    backflow = [sys.executable, "-c", "from app.cli import main; main()"]
    return {
        name: seconds(partial(subprocess.check_output, [*backflow, *map(str, arguments)]))
        for name, arguments in commands.items()
    }


def requests(case: Case, page: Page, by_hand: Page) -> Iterator[tuple[str, Callable[[], Awaitable[object]]]]:
    table, saved = case.table.read_bytes(), case.saved.read_bytes()
    halfway = json.loads(saved)["progress"]["step"] // 2
    order = {"variants": case.variants, "language": "en", "notation": "layers", "address": ADDRESS}

    async def bring_table() -> None:
        await page.post("table/read", table)
        await page.post("table/use", b'{"choices": {}}')

    async def rewind() -> None:
        await page.send("seek", step=halfway)
        await page.until(b"status", lambda status: status["step"] == halfway)

    async def study(kind: str, **fields: object) -> None:
        await page.send(kind, **fields)
        await page.until(kind.encode(), bool)

    async def count() -> None:
        await page.send("look", changes={"panel": "histograms"})
        await page.until(b"histograms", bool)
        await page.send("look", changes={"panel": "prediction"})

    async def race() -> None:
        await page.send("race", epochs=EPOCHS)
        await page.until(b"rivals", bool)

    yield "Import a table", bring_table
    yield "Open", partial(page.post, "open", saved)
    yield "Save", partial(page.post, "save", b"")
    yield "Rewind halfway", rewind
    yield "Landscape", partial(study, "landscape")
    yield "Histograms", count
    yield "Race the optimisers", race
    yield "Check all gradients", partial(study, "check")
    yield "Seed runs", partial(study, "sweep", over="seeds", trials=SEEDS, epochs=EPOCHS)
    yield "Export NumPy", partial(page.post, "export/numpy", b"")
    yield "Export ONNX", partial(page.post, "export/onnx", b"")
    yield "Export the step", partial(page.post, "export/trace", b"")
    yield "Worksheets", partial(by_hand.post, "worksheet", json.dumps(order).encode())


async def slowest_answer(neighbour: Page, work: "asyncio.Future[float]") -> float:
    waits = []
    for digits in cycle([5, 4]):
        began = time.perf_counter()
        await neighbour.send("look", changes={"digits": digits})
        await neighbour.until(b"looking", partial(_shows, digits))
        waits.append(time.perf_counter() - began)
        if work.done() and digits == 4:
            break
        await asyncio.sleep(0.01)
    return max(waits)


def _shows(digits: int, looking: dict[str, dict[str, int]]) -> bool:
    return looking["view"]["digits"] == digits


async def on_page(case: Case, server: Server) -> tuple[Times, Times]:
    async def timed(request: Callable[[], Awaitable[object]]) -> float:
        began = time.perf_counter()
        await request()
        return time.perf_counter() - began

    page, by_hand, neighbour = [await Page.owner(server.address, name) for name in ("xor", "by-hand", "xor")]
    times, stalls = Times(), Times()
    for name, request in requests(case, page, by_hand):
        work = asyncio.create_task(timed(request))
        stalls[name], times[name] = await slowest_answer(neighbour, work), await work
    return times, stalls


def main() -> None:
    prepare_engine()
    print(
        "| Feature | Input | Library | Command line | Page | Another room waits |\n|---|---|--:|--:|--:|--:|"
    )
    results = {}
    with tempfile.TemporaryDirectory() as folder, running_server(folder) as server:
        for case in (Case("small", 300, 5, 3, Path(folder)), Case("large", 100_000, 28, 30, Path(folder))):
            case.write_table()
            results[case.name] = [
                in_library(case),
                on_command_line(case),
                *asyncio.run(on_page(case, server)),
            ]
    for feature in results["small"][0]:
        for size, columns in results.items():
            cells = [f"{times[feature]:.3f}" if feature in times else "–" for times in columns]
            print("|", " | ".join([feature, size, *cells]), "|")


if __name__ == "__main__":
    main()
