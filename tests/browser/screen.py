"""Reads and works the page as a person would."""

import json

from playwright.sync_api import expect

from app import links
from bpengine import load

# What is wrong with the page's layout: scrolling, small type, labels that overlap or are cut off.
LAYOUT_FAULTS = """() => {
  const faults = [];
  const root = document.documentElement;
  const visible = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const all = (selector) => [...document.querySelectorAll(selector)].filter(visible);
  const box = (element) => element.getBoundingClientRect();
  const name = (element) => element.textContent.trim().replace(/\\s+/g, " ").slice(0, 40);
  const within = (inner, outer) => inner.left > outer.left - 1 && inner.right < outer.right + 1
    && inner.top > outer.top - 1 && inner.bottom < outer.bottom + 1;
  const phone = innerWidth < 900;
  if (root.scrollWidth > innerWidth || (!phone && document.body.scrollHeight > innerHeight + 1)) faults.push("scrolls");

  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const [text, parent] = [walker.currentNode, walker.currentNode.parentElement];
    if (!text.data.trim() || !visible(parent) || parent.closest(".unseen, h1, option, msub, msup, msubsup")) continue;
    if (parseFloat(getComputedStyle(parent).fontSize) < 15.9) faults.push(`small: ${name(parent)}`);
    const range = document.createRange();
    range.selectNode(text);
    const frame = parent.closest(".card, .note, header, dialog");
    const scrolled = parent.closest(".drawer-content, .dialog-content, .sweep, #menu") || (phone && parent.closest(".body"));
    // A formula's font has far more height than ink.
    const drawn = parent.closest("math") ? box(parent) : range.getBoundingClientRect();
    if (frame && !scrolled && !within(drawn, box(frame))) faults.push(`cut off: ${name(parent)}`);
  }

  const groups = [
    ".drawing :is(.label:not(.hint *) > rect, .neuron:not(.dots, .thin) > rect, .name, .titles > div, .footer > *)",
    "header > *", ".formula :is(.sentence, .tools, .equation, .curve, .matrix-line)", ".card-title > *",
  ];
  for (const group of groups) {
    const boxes = all(group).filter((each) => !each.matches("h1")).map((element) => [element, box(element)]);
    boxes.forEach(([one, a], index) => boxes.slice(index + 1).forEach(([other, b]) => {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      const said = (element) => name(element.matches("rect") ? element.parentElement : element);
      if (across > 3 && down > 3) faults.push(`overlap: ${said(one)} / ${said(other)}`);
    }));
  }
  for (const text of all(".drawing g > text")) {
    if (box(text).width > box(text.parentElement.querySelector("rect")).width + 2) faults.push(`too wide: ${name(text)}`);
  }
  return faults;
}"""


def layout_faults(page):
    settle(page)
    return page.evaluate(LAYOUT_FAULTS)


def settle(page):
    """Sizes are measured in one frame and drawn in the next."""
    page.evaluate(
        "async () => { await document.fonts.ready; for (let i = 0; i < 4; i++) await new Promise(requestAnimationFrame); }"
    )


def state(page, expression):
    """An expression over the exports of the page's `room/state.js`."""
    return page.evaluate(
        f"async () => {{ const {{ part, status, setup, view }} = await import('./static/js/room/state.js'); return {expression}; }}"
    )


def wait_for(page, expression):
    page.evaluate("async () => { window.room = await import('./static/js/room/state.js'); }")
    page.wait_for_function(
        f"() => {{ const {{ part, status, setup, view }} = window.room; return {expression}; }}",
        timeout=60_000,
    )


def send(page, type, **fields):
    page.evaluate(
        "async (command) => (await import('./static/js/room/connection.js')).send(command)",
        {"type": type, **fields},
    )


def press(page, key, times=1):
    """Presses a key that moves to another phase, and waits until it has."""
    for _ in range(times):
        before = state(page, "[status.value.step, status.value.phase].join()")
        page.keyboard.press(key)
        wait_for(page, f"[status.value.step, status.value.phase].join() !== {json.dumps(before)}")


def weights(page):
    return state(page, "part('step').value.layers.map((layer) => Array.from(layer.weights))")


def label(page, kind, key):
    return page.locator(f'.drawing .label.{kind}[data-thing="{key}"]')


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def set_up(page, tab):
    if not page.locator(".drawer").count():
        button(page, "Set up").click()
    button(page.locator(".drawer"), tab).click()


def type_into(page, name, text):
    field = page.get_by_role("textbox", name=name)
    field.fill(text)
    field.press("Enter")
    field.blur()


def train(page, epochs):
    """Trains at full speed up to this total, where the run stops by itself."""
    send(page, "configure", changes={"epochs": epochs, "target_cost": None})
    send(page, "pace", pace="max")
    send(page, "play", playing=True)
    expect(page.locator(".note")).to_contain_text("epochs are done")


def link_to(document):
    return f"#x={links.encode(load(document))}"
