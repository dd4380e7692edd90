"""Links that carry a whole experiment. It travels after the #, which no server sees or logs."""

import base64
import json
import re
import zlib
from urllib.parse import urlencode, urlsplit

import numpy as np

from app.i18n import Language
from bpengine import Experiment, Formula, InputError, Run
from bpengine.arrays import Vector
from bpengine.runs import files
from bpengine.step.network import Network
from bpengine.step.notations import NotationName

LINK_CHARACTERS = 8000
# For a link that carries a screen or a lesson. Browsers take far more, but other programs may not.
CARRIED_CHARACTERS = 32_000
UNPACKED_BYTES = 2**20
BASE_URL = re.compile(r"https?://[^\s?#/][^\s?#]{0,199}")


def base(url: str) -> str:
    """Where links are to point, with a slash at its end."""
    try:
        parts = urlsplit(url)
        is_sound = BASE_URL.fullmatch(url) and parts.hostname and parts.port != 0
    except ValueError:
        is_sound = False
    if not is_sound:
        raise InputError("The address for the links must look like https://example.org/backflow.")
    return url.removesuffix("index.html").rstrip("/") + "/"


def address(
    base_url: str,
    experiment: Experiment | Formula,
    language: Language | None = None,
    notation: NotationName | None = None,
    thresholds: bool = False,
) -> str:
    """The page's address that opens this experiment."""
    query = urlencode({key: value for key, value in (("lang", language), ("notation", notation)) if value})
    query = "&".join(filter(None, [query, "thresholds" * thresholds]))
    return f"{base(base_url)}{'?' if query else ''}{query}#x={encode(experiment)}"


def shared(experiment: Experiment) -> Experiment:
    """What a link or a pupil's copy may hold: of a table, only what the network uses."""
    return experiment.replace(data=experiment.data.shared(experiment.network.layers[-1]))


def set_up(run: Run, *, from_start: bool) -> Experiment:
    """What a link holds of a run. Weights that the seed draws anyway are left out, so large networks fit."""
    parameters = run.start if from_start else run.network.parameters
    experiment = shared(run.set_up(parameters))
    return experiment.redrawn(experiment.seed) if are_drawn(parameters, experiment) else experiment


def are_drawn(parameters: Vector, experiment: Experiment) -> bool:
    """Whether these are the random numbers that its seed gives."""
    return np.array_equal(Network.start(experiment.network.undrawn(), experiment.seed).parameters, parameters)


def encode(experiment: Experiment | Formula) -> str:
    held = experiment if isinstance(experiment, Formula) else shared(experiment)
    return pack(held.model_dump(mode="json", exclude_defaults=True))


def pack(document: object) -> str:
    unpacked = json.dumps(document, ensure_ascii=False, separators=(",", ":")).encode()
    return compress(unpacked, LINK_CHARACTERS, too_large())


def compress(unpacked: bytes, limit: int, refusal: InputError) -> str:
    if len(unpacked) <= UNPACKED_BYTES:
        text = base64.urlsafe_b64encode(zlib.compress(unpacked, 9)).decode().rstrip("=")
        if len(text) <= limit:
            return text
    raise refusal


def too_large() -> InputError:
    return InputError("This experiment is too large for a link. Save it as a file instead.")


def damaged() -> InputError:
    return InputError("This link is cut off or damaged. Ask for it again, and copy all of it.")


def decode(text: str) -> Experiment | Formula:
    return files.parse(unpack(text))


def unpack(text: str, limit: int = LINK_CHARACTERS) -> bytes:
    if len(text) > limit:
        raise damaged()
    unpacker = zlib.decompressobj()
    try:
        packed = base64.b64decode(text + "=" * (-len(text) % 4), altchars="-_", validate=True)
        document = unpacker.decompress(packed, UNPACKED_BYTES + 1)
    except (ValueError, zlib.error):
        raise damaged() from None
    if not unpacker.eof or len(document) > UNPACKED_BYTES:
        raise damaged()
    return document
