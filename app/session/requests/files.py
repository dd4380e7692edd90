"""Opening and saving experiments, their links, and exports."""

from typing import Literal

from app import links
from app.i18n import Language
from app.session import weight
from app.session.requests import own_tables
from app.session.requests.errand import SMALL_BYTES, Content, Errand
from bpengine import Experiment, limits
from bpengine.data import InlineData, TableData
from bpengine.export import Format, autograd_script, export_network, history_csv, trace_csv
from bpengine.runs import files
from bpengine.step.notations import NotationName

BYTES_A_NUMBER = 10


async def open_file(errand: Errand, example: str | None = None) -> None:
    """A copy of a run names its example, so that it keeps that name and its note."""
    example = example if example in files.EXAMPLES else None
    document = await errand.body(limits.FILE_BYTES)
    experiment, dataset = await errand.read(own_tables.unpack, document, size=len(document))
    is_large = weight.opens_large(experiment, dataset)
    await errand.ask(lambda: errand.session.open(experiment, example, dataset), heavy=is_large)


async def save(errand: Errand) -> Content:
    if laid := await errand.laid():
        return Content(files.file_content(laid.formula), "application/json")
    experiment = await errand.make((await errand.timeline()).saved)
    content = await errand.make(files.file_content, experiment, size=_size(experiment))
    return Content(content, "application/json")


async def link(errand: Errand, weights: Literal["start", "now"] = "start") -> dict[str, str]:
    if laid := await errand.laid():
        return {"x": links.encode(laid.at_start if weights == "start" else laid.formula)}
    run = await errand.ask(errand.session.desk.player.as_shown)
    experiment = await errand.make(lambda: links.set_up(run, from_start=weights == "start"))
    if (size := _size(experiment)) > BYTES_A_NUMBER * links.UNPACKED_BYTES // 2:
        raise links.too_large()
    return {"x": await errand.make(links.encode, experiment, size=size)}


async def export_trace(
    errand: Errand, lang: Language = "en", notation: NotationName | None = None
) -> Content:
    player = errand.session.desk.player
    trace, encoding = await errand.ask(lambda: (player.trace, player.timeline.dataset.encoding))
    thresholds = await errand.ask(lambda: errand.session.desk.view.thresholds)
    numbers = trace.inputs.size + sum(4 * layer.weights.size + 5 * layer.a.size for layer in trace.layers)
    return Content(
        await errand.make(
            trace_csv, trace, encoding, lang, notation, thresholds, size=BYTES_A_NUMBER * numbers
        )
    )


async def export_step(errand: Errand) -> Content:
    player = errand.session.desk.player
    trace, title = await errand.ask(lambda: (player.trace, player.timeline.experiment.title))
    size = 2 * BYTES_A_NUMBER * (trace.inputs.size + len(trace.parameters))
    return Content(await errand.make(autograd_script, trace, title, size=size))


async def export_history(errand: Errand, lang: Language = "en") -> Content:
    points = list((await errand.timeline()).history.values())
    return Content(await errand.make(history_csv, points, lang, size=100 * len(points)))


async def export(to: Format, errand: Errand) -> Content:
    run = await errand.ask(errand.session.desk.player.as_shown)
    parts = run.network, run.dataset.encoding, run.experiment.title
    # Just importing onnx would hold up the server.
    size = BYTES_A_NUMBER * len(run.start) + SMALL_BYTES * (to == "onnx")
    return Content(await errand.make(export_network, *parts, to, size=size))


def _size(experiment: Experiment) -> int:
    """About how many bytes its file has."""
    data, network = experiment.data, experiment.network
    numbers = limits.count_parameters(network.layers) if network.weights else 0
    if isinstance(data, TableData):
        numbers += len(data.table.rows) * len(data.table.columns)
    if isinstance(data, InlineData):
        numbers += (len(data.inputs) + len(data.test_inputs)) * (network.layers[0] + network.layers[-1])
    return BYTES_A_NUMBER * numbers
