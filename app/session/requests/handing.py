"""Handing a screen on: as a link, as a slide of one's own lesson, or phase by phase for printing."""

from typing import Any

from pydantic_core import to_json

from app import links
from app.i18n import Language
from app.session.lessons import drafts
from app.session.lessons.screens import Snapshot
from app.session.parts.flow import describe_flow
from app.session.requests.errand import JSON_BYTES, Content, Errand
from app.session.wire import encode
from bpengine import InputError
from bpengine.step.notations import NotationName


async def keep_screen(errand: Errand, notation: NotationName, lang: Language = "en") -> dict[str, Any]:
    screen = await errand.ask(lambda: Snapshot.of(errand.session.desk, notation))
    offers = await errand.make(drafts.offers, screen, lang)
    return {"setup": await errand.make(screen.commands), "offers": [each._asdict() for each in offers]}


async def link_screen(errand: Errand, notation: NotationName) -> dict[str, str]:
    screen = await errand.ask(lambda: Snapshot.of(errand.session.desk, notation))
    script = to_json({"commands": await errand.make(screen.commands)})
    return {"x": links.compress(script, links.CARRIED_CHARACTERS, links.too_large())}


async def write_lesson(errand: Errand) -> Content:
    draft = await errand.body(JSON_BYTES)
    return Content(await errand.read(drafts.written, draft), "application/toml")


async def link_lesson(errand: Errand) -> dict[str, str]:
    too_long = InputError("This lesson is too long for a link. Save it as a file instead.")
    return {"x": links.compress((await write_lesson(errand)).body, links.CARRIED_CHARACTERS, too_long)}


async def edit_lesson(errand: Errand) -> dict[str, Any]:
    return await errand.read(drafts.opened, await errand.body(JSON_BYTES))


async def unpack(errand: Errand) -> Content:
    """What a link carries: the body for `slide`, or for `lesson`."""
    return Content(
        links.unpack((await errand.body(JSON_BYTES)).decode(errors="replace"), links.CARRIED_CHARACTERS)
    )


async def export_phases(errand: Errand) -> Content:
    """A frame with a formula's numbers for each phase. Of a network's step, the page has them all."""
    await errand.ask(errand.session.quiz.check_closed)
    if not (laid := await errand.laid()):
        return Content(b"")
    last = fault.phase if (fault := laid.formula.attempt().fault) else laid.formula.graph.last_phase
    moments = [laid.but(phase=phase, pace="phase", stopped=None) for phase in range(last + 1)]
    return Content(
        await errand.make(
            lambda: b"".join(encode("flow", describe_flow(each, None, None)) for each in moments)
        )
    )
