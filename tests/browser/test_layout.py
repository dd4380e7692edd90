"""Nothing scrolls, overlaps or is cut off, no text is under 16 px, and axe finds nothing serious."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from bpengine import EXAMPLES
from tests.browser.screen import layout_faults, link_to, press, send, state, wait_for

DEEP = {
    "network": {"layers": [2, *[128] * 8, 1], "activations": ["relu"] * 8 + ["sigmoid"]},
    "data": {"name": "moons"},
}


def walk_and_run(page):
    faults = {}
    for phase in range(state(page, "status.value.last_phase") + 1):
        faults[phase] = layout_faults(page)
        press(page, "PageDown")
    send(page, "pace", pace="epoch")
    send(page, "move", by="epoch")
    wait_for(page, "status.value.pace === 'epoch' && status.value.epochs >= 1")
    expect(page.locator(".running .chart .main-svg").first).to_be_visible()
    faults["running"] = layout_faults(page)
    return {moment: found for moment, found in faults.items() if found}


@pytest.mark.parametrize("example", EXAMPLES)
def test_every_example_fits_in_german(visit, example):
    assert walk_and_run(visit(f"?example={example}&lang=de")) == {}


@pytest.mark.parametrize("example", ["by-hand", "xor", "iris"])
@pytest.mark.parametrize(
    ("size", "language"),
    [((1280, 720), "cs"), ((1024, 768), "de"), ((1920, 1080), "en"), ((390, 844), "de")],
    ids=str,
)
def test_other_screens_and_languages(visit, example, size, language):
    assert walk_and_run(visit(f"?example={example}&lang={language}", size=size)) == {}


def test_a_deep_and_wide_network_fits(visit):
    assert walk_and_run(visit(link_to(DEEP))) == {}


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_every_view_fits_and_is_accessible(visit, theme):
    page = visit("?example=iris&lang=de")
    page.evaluate("async (theme) => (await import('./static/js/base/theme.js')).theme.value = theme", theme)

    def check(view):
        violations = Axe().run(page).response["violations"]
        serious = [
            (each["id"], each["nodes"][0]["html"])
            for each in violations
            if each["impact"] in ("serious", "critical")
        ]
        assert (serious, layout_faults(page)) == ([], []), view

    def look(key, value, shows):
        send(page, "look", changes={key: value})
        expect(page.locator(shows).first).to_be_visible()
        check(value)

    press(page, "PageDown", 6)
    look("selection", {"layer": 2, "neuron": 1, "source": 2, "phase": 6}, ".tools .segments")
    for detail, shows in (("matrices", ".matrix"), ("batch", ".proposals"), ("check", ".of-check .equation")):
        look("detail", detail, shows)
    send(page, "look", changes={"selection": None})
    send(page, "pace", pace="epoch")
    send(page, "sweep", over="rates", epochs=5)
    send(page, "race", epochs=3)
    panels = {"landscape": ".runs", "histograms": ".bins", "gradients": ".angles", "sweep": ".rates"}
    for panel, shows in panels.items():
        look("panel", panel, shows)
    page.locator('[data-control="setup"]').click()
    for tab in range(3):
        page.locator(".drawer .segments button").nth(tab).click()
        check(f"set-up {tab}")
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_be_visible()
    check("keys")


def test_each_phase_is_announced(visit):
    page = visit("?example=by-hand")
    press(page, "PageDown", 5)
    expect(page.locator("p.unseen[aria-live]").first).to_have_text(
        "Hidden error. Neuron 1 in layer 1: 0.0625"
    )
