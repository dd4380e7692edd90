"""What a run was made of, and which of that tells it from the others that it is compared with."""

from collections.abc import Sequence
from typing import TypeAlias

from app.session.digests import digest, digest_of_samples
from bpengine import Timeline
from bpengine.data import NamedData
from bpengine.step.wiring import Wiring

Traits: TypeAlias = dict[str, bool | int | float | str | list[float] | list[str] | None]
"""None is for one that does not apply. The page has the words for each."""

# Where runs differ in these, their starting weights cannot be the same.
_DRAWN_BY = ("layers", "wiring", "init", "scale", "seed")


def data_of(run: Timeline) -> str:
    data = run.experiment.data
    return data.name if isinstance(data, NamedData) else run.experiment.title


def shape_of(wiring: Wiring) -> str:
    return digest(wiring.sizes, wiring.skips)


def traits_of(run: Timeline) -> Traits:
    """In the order in which a name lists them."""
    network, training, init = run.network, run.training, run.experiment.network.init
    wiring, changes = network.wiring, [each for at, each in run.changes.items() if at <= run.position.step]
    stops = {"epochs", "target_cost"}
    settings = training.model_dump(exclude=stops)
    return {
        "data": data_of(run),
        "shape": shape_of(wiring),
        "optimizer": "momentum" if training.optimizer == "sgd" and training.momentum else training.optimizer,
        **{key: value for key, value in settings.items() if key != "optimizer"},
        "momentum": training.momentum or None,
        "dropout": [*map(float, wiring.dropout if len({*wiring.dropout}) > 1 else wiring.dropout[:1])],
        "layers": "-".join(map(str, network.layers)),
        "hidden": [*dict.fromkeys(network.activations[:-1])] or None,
        "output": network.activations[-1],
        "init": init.kind,
        "scale": init.scale,
        "seed": str(run.experiment.seed),
        "wiring": digest(wiring.skips, *(sorted(each, key=str) for each in (wiring.absent, wiring.frozen))),
        "start": digest(run.start),
        "samples": digest(digest_of_samples(run), run.dataset.encoding.features, run.edits),
        "changed": any(
            (each.step and each.parameters) or each.training.model_dump(exclude=stops) != settings
            for each in changes
        ),
    }


def differences(runs: Sequence[Traits]) -> list[Traits]:
    """For each, the traits that not all share. The first is the run on show."""

    def varies(key: str, among: Sequence[Traits] = runs) -> bool:
        return len({str(run[key]) for run in among if run[key] is not None}) > 1

    keys = [key for key in runs[0] if key != "shape" and varies(key)]
    alike = [[other for other in runs if all(other[key] == run[key] for key in _DRAWN_BY)] for run in runs]
    names = []
    for run, its_like in zip(runs, alike, strict=True):
        own = {key: run[key] for key in keys if run[key] is not None}
        # What several rivals all share is said of the run on show alone.
        if run is not runs[0] and len(runs) > 2:
            own = {
                key: value
                for key, value in own.items()
                if key == "samples" or any(o[key] != value for o in runs[1:])
            }
        # A digest says nothing. So starts and wirings are numbered, and the samples are the same or not.
        for key, among in (("start", its_like), ("wiring", runs)):
            if own.pop(key, None) and varies(key, among):
                own[key] = [*dict.fromkeys(other[key] for other in (*runs[1:], runs[0]))].index(run[key]) + 1
        if "optimizer" in own and run["learning_rate"] == runs[0]["learning_rate"]:
            own.pop("learning_rate", None)
        if own.pop("samples", None) not in (None, runs[0]["samples"]):
            own["samples"] = True
        names.append(own)
    return names
