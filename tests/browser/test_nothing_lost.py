"""Quick clicks on a slow line, fingers, and the ways back."""

import pytest
from playwright.sync_api import expect

from tests.browser.screen import (
    at_speed,
    button,
    from_menu,
    label,
    layout_faults,
    press,
    send,
    set_up,
    state,
    train,
    wait_for,
    weights,
)
from tests.delay import delaying_proxy

POINTS = "Array.from(part('points').value.training.x, (x, at) => [x, part('points').value.training.y[at]])"


@pytest.fixture(scope="module")
def slow_line(server):
    with delaying_proxy(server.port, 0.1) as address:
        yield address


def begin_drawing(page):
    set_up(page, "Data")
    button(page, "Click points onto the plane").click()
    expect(button(page, "Erase")).to_be_visible()
    layout_faults(page)


def on_screen(page, places):
    plane = page.locator(".plane canvas").last
    plane.scroll_into_view_if_needed()
    box = plane.bounding_box()
    return [
        (box["x"] + (x + 3) / 6 * box["width"], box["y"] + (3 - y) / 6 * box["height"]) for x, y in places
    ]


def click_quickly(control, times):
    control.evaluate("(control, times) => { while (times--) control.click(); }", times)


def test_twenty_quick_clicks_on_a_slow_line_make_twenty_points(visit, server, slow_line):
    page = visit(base=slow_line)
    begin_drawing(page)
    places = [[x, y] for x in (-2, -1, 0, 1, 2) for y in (-1.5, -0.5, 0.5, 1.5)]
    for place in on_screen(page, places):
        page.mouse.click(*place)
    send(page, "pace", pace="sample")
    wait_for(page, "status.value.pace === 'sample'")
    assert state(page, POINTS)[2:] == [pytest.approx(place, abs=0.04) for place in places]


def test_every_quick_click_on_a_control_counts_on_a_slow_line(visit, server, slow_line):
    page = visit("?example=circle", base=slow_line)
    at_speed(page, "20 epochs a second")
    click_quickly(button(page, "Add a neuron to layer 1"), 3)
    click_quickly(button(page, "Remove a neuron from layer 2"), 2)
    for _ in range(3):
        from_menu(page, "Restart with new weights")
    set_up(page, "Network")
    click_quickly(button(page, "Add a layer"), 2)
    set_up(page, "Training")
    click_quickly(page.get_by_role("checkbox", name="Samples in random order"), 2)
    set_up(page, "Data")
    click_quickly(button(page, "Draw the samples anew"), 2)
    for feature in ("x₁x₂", "x₁²"):
        click_quickly(page.get_by_role("checkbox", name=feature), 1)
    send(page, "pace", pace="sample")
    wait_for(page, "status.value.pace === 'sample'")
    setup = state(page, "setup.value")
    assert (setup["layers"], setup["seed"], setup["named"]["seed"]) == ([4, 7, 1, 1, 1, 1], 3, 2)
    assert setup["training"]["shuffle"]


def test_every_quick_arrow_key_moves_the_selection_on_a_slow_line(visit, server, slow_line):
    page = visit("?example=iris", base=slow_line)
    press(page, "PageDown")
    for key in ["ArrowDown"] * 2 + ["Shift+ArrowDown"] * 2 + ["2"]:
        page.keyboard.press(key)
    wait_for(page, "status.value.pace === 'sample'")
    assert state(page, "[view.value.selection.neuron, view.value.selection.source]") == [2, 1]


def test_points_are_drawn_and_stepped_through_by_touch(visit):
    page = visit(size=(390, 844), has_touch=True, is_mobile=True)
    begin_drawing(page)
    for tool, places in [("B", [[1, -1], [1.5, 0]]), ("Erase", [[-2, -2]])]:
        button(page, tool).tap()
        for place in on_screen(page, places):
            page.touchscreen.tap(*place)
    wait_for(page, "setup.value.samples === 3 && part('points').value.training.x[0] > 0")
    assert state(page, POINTS) == [
        pytest.approx(place, abs=0.05) for place in ([2.2, 2.2], [1, -1], [1.5, 0])
    ]
    assert state(page, "part('points').value.x_range") == [-3, 3]
    for _ in range(8):
        button(page, "Step").tap()
    button(page, "Previous phase").tap()
    wait_for(page, "status.value.step === 1 && status.value.phase === 0")


def test_the_pen_comes_back_to_its_points_and_does_not_follow_to_other_data(visit):
    page = visit()
    begin_drawing(page)
    page.mouse.click(*on_screen(page, [[1, -1]])[0])
    button(page, "Done").click()
    page.reload()
    button(page, "Add or erase points").click()
    page.mouse.click(*on_screen(page, [[-1, 1]])[0])
    wait_for(page, "setup.value.samples === 4")
    page.get_by_role("combobox", name="Example").select_option("xor")
    wait_for(page, "setup.value.example === 'xor'")
    expect(button(page, "Erase")).to_be_hidden()
    layout_faults(page)
    page.mouse.click(*on_screen(page, [[-2, 2]])[0])
    wait_for(page, "part('step').value.trial === 'sample' && setup.value.example === 'xor'")


def test_undo_says_what_it_undid_and_redo_brings_the_training_back(visit):
    page = visit()
    train(page, 300)
    trained = weights(page)
    page.keyboard.press("Control+z")
    expect(page.locator(".remark")).to_contain_text(
        "a training setting, and the training since (steps: 1200)"
    )
    button(page.locator(".remark"), "Redo").click()
    expect(page.locator(".remark")).to_contain_text("Redone")
    assert weights(page) == trained
    button(page, "More").click()
    button(page, "Undo: a training setting").click()
    wait_for(page, "status.value.step === 0")
    page.keyboard.press("Control+Shift+Z")
    wait_for(page, "status.value.step === 1200")


def test_dragging_to_the_end_of_the_chart_reaches_the_step_at_which_she_paused(visit):
    page = visit()
    train(page, 1251)
    scrubber = page.get_by_role("slider", name="Drag to go back in time")
    box = scrubber.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 3, box["y"] + box["height"] / 2)
    wait_for(page, "status.value.step < 3000")
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] + 20, box["y"] + box["height"] / 2)
    page.mouse.up()
    wait_for(page, "status.value.step === 5004")


def test_an_examples_note_and_figure_are_not_claimed_of_other_numbers(visit):
    page = visit("?example=mazur")
    button(page, "More").click()
    button(page, "About this example").click()
    expect(page.locator(".published")).to_contain_text("this run 0.2984")
    send(page, "set_parameter", place={"layer": 1, "neuron": 0, "source": 0}, value=3)
    expect(label(page, "weight", "1.0.0")).to_have_text("3")
    expect(page.locator(".note")).to_contain_text("Before your changes")
    expect(page.locator(".published")).to_be_hidden()


def test_a_pinned_run_says_when_its_costs_are_of_another_kind(visit):
    page = visit("?example=circle")
    train(page, 5)
    button(page, "Pin this run").click()
    send(page, "configure", changes={"cost": "quadratic"})
    expect(page.locator(".chart").first).to_contain_text("Cross-entropy")
    send(page, "adjust_data", noise=0.5)
    expect(page.locator(".chart").first).to_contain_text("Cross-entropy, other data")
