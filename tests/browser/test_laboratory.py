import base64
import json
import re
import zlib

import numpy as np
import pytest
from playwright.sync_api import expect

from bpengine import limits
from tests.browser.screen import (
    at_speed,
    button,
    from_menu,
    label,
    layout_faults,
    link_to,
    press,
    send,
    set_up,
    state,
    train,
    type_into,
    wait_for,
)

# Digits as strokes through points of a 100 by 100 pad.
DIGITS = {
    0: [[(50, 15), (32, 25), (27, 50), (32, 75), (50, 85), (68, 75), (73, 50), (68, 25), (50, 15)]],
    1: [[(54, 15), (46, 85)]],
    2: [[(30, 30), (42, 17), (60, 18), (67, 35), (52, 60), (28, 82), (75, 80)]],
    3: [[(32, 20), (58, 16), (66, 32), (46, 48), (68, 60), (64, 80), (32, 82)]],
    4: [[(38, 15), (27, 55), (72, 53)], [(63, 15), (58, 88)]],
    7: [[(25, 22), (72, 20), (45, 88)]],
}


def show(page, view):
    page.get_by_role("combobox", name="View").select_option(view)


def test_layers_and_neurons_are_added_and_removed_on_the_drawing(visit):
    page = visit()
    at_speed(page, "20 epochs a second")
    button(page, "Add a neuron to layer 1").click()
    wait_for(page, "setup.value.layers.join() === '2,3,1'")
    button(page, "Add a layer here").last.click()
    wait_for(page, "setup.value.layers.join() === '2,3,3,1'")
    for left in ("2,2,3,1", "2,1,3,1", "2,3,1"):
        button(page, "Remove a neuron from layer 1").click()
        wait_for(page, f"setup.value.layers.join() === '{left}'")
    expect(page.locator(".neuron")).to_have_count(6)


def test_sizes_follow_the_data_and_only_sensible_combinations_are_offered(visit):
    page = visit()
    set_up(page, "Data")
    page.get_by_role("combobox", name="Data set").select_option("Three blobs")
    page.get_by_role("checkbox", name="x₁x₂").click()
    wait_for(page, "setup.value.layers.join() === '3,2,3'")
    set_up(page, "Training")
    expect(page.get_by_role("combobox", name="Cost").locator("option")).to_have_text(["Cross-entropy"])
    set_up(page, "Data")
    page.get_by_role("combobox", name="Data set").select_option("Sine wave")
    wait_for(page, "setup.value.layers.join() === '1,2,1'")
    set_up(page, "Network")
    expect(page.get_by_role("combobox", name="Activation of layer 2").locator("option")).to_have_text(
        ["linear"]
    )


def test_neurons_that_start_at_zero_stay_alike(visit):
    page = visit()
    set_up(page, "Network")
    page.get_by_role("combobox", name="Drawn").select_option("All zero")
    wait_for(page, "setup.value.init.scale === 0")
    train(page, 50)
    first, second = np.reshape(state(page, "Array.from(part('step').value.layers[0].weights)"), (2, 2))
    assert first.any()
    assert (first == second).all()


def test_points_clicked_onto_the_plane_become_the_data(visit):
    page = visit()
    set_up(page, "Data")
    button(page, "Click points onto the plane").click()
    wait_for(page, "setup.value.samples === 2")
    button(page, "C").click()
    plane = page.locator(".plane canvas").last
    side = plane.bounding_box()["width"]
    plane.click(position={"x": side / 4, "y": side / 4})
    wait_for(page, "setup.value.samples === 3 && setup.value.layers.at(-1) === 3")
    point = state(page, "['x', 'y', 'answer'].map((key) => part('points').value.training[key][2])")
    assert point == pytest.approx([-1.5, 1.5, 2], abs=0.1)


def test_a_clicked_point_goes_through_the_network_and_is_not_learned(visit):
    page = visit()
    train(page, 300)
    plane = page.locator(".plane canvas").last
    side = plane.bounding_box()["width"]
    plane.click(position={"x": side / 6, "y": side / 6})
    expect(page.locator('.neuron[data-thing^="0."]')).to_have_text(["0", "1"])
    press(page, "PageDown", 7)
    assert state(page, "[status.value.step, part('step').value.trial]") == [1200, None]


def test_a_hundred_seeds_are_counted_and_any_of_them_opens(visit):
    page = visit("?example=symmetry")
    show(page, "Many runs")
    type_into(page, "Epochs for each run", "1,425")
    button(page, "100 seeds").click()
    expect(page.locator("[data-sweep]")).to_contain_text("of 100 reach", timeout=120_000)
    assert int(page.locator("[data-sweep]").inner_text().split()[0]) >= 80
    fastest = page.locator(".seeds button").first
    epoch = int(fastest.get_attribute("title").split()[-1])
    fastest.click()
    at_speed(page, "As fast as it can")
    button(page, "Train").click()
    expect(page.locator(".note")).to_contain_text("Accurate enough")
    assert state(page, "status.value.epochs") == epoch
    expect(page.locator("[data-sweep]")).to_be_visible()
    send(page, "configure", changes={"learning_rate": 0.01})
    expect(page.locator("[data-sweep]")).to_be_hidden()


def test_a_pinned_run_stays_under_the_next(visit):
    page = visit()
    train(page, 100)
    button(page, "Pin this run").click()
    cost = state(page, "Array.from(part('curves').value.cost)")
    from_menu(page, "Restart with new weights")
    expect(page.locator(".counter")).to_have_text("Epoch 0")
    page.reload()
    expect(page.locator(".chart .annotation-text").filter(has_text="seed")).to_have_count(4)
    assert cost in page.evaluate("document.querySelector('.js-plotly-plot').data.map((line) => line.y)")


def test_the_landscape_is_called_a_slice_and_the_angle_closes_with_the_batch(visit):
    page = visit("?example=circle")
    train(page, 10)
    show(page, "Cost landscape")
    expect(page.locator(".panel")).to_contain_text("A slice")
    expect(page.locator(".panel .contourlayer path").first).to_be_attached()
    page.get_by_role("combobox", name="Horizontal axis").select_option("b³₁")
    wait_for(
        page, "part('landscape').value.first.layer === 3 && part('landscape').value.first.source === null"
    )
    show(page, "True gradient")
    expect(page.locator(".angles td").last).to_have_text("0°")
    angles = [int(text.rstrip("°")) for text in page.locator(".angles td").all_inner_texts()]
    assert angles == sorted(angles, reverse=True)


def test_drawn_digits_are_recognised_and_their_error_flows_back(visit):
    page = visit("?example=mnist")
    train(page, 8)
    show(page, "Draw a digit")
    recognised = 0
    for digit, strokes in DIGITS.items():
        button(page, "Wipe").click()
        for stroke in strokes:
            revision = state(page, "part('step').value.revision")
            pad = page.locator(".pad canvas").bounding_box()
            points = [
                (pad["x"] + x * pad["width"] / 100, pad["y"] + y * pad["height"] / 100) for x, y in stroke
            ]
            page.mouse.move(*points[0])
            page.mouse.down()
            for point in points[1:]:
                page.mouse.move(*point)
            page.mouse.up()
            wait_for(page, f"part('step').value.revision > {revision}")
            layout_faults(page)
        recognised += page.locator("[data-answer]").inner_text() == str(digit)
    assert recognised >= 5
    button(page.locator(".labels"), "9").click()
    expect(page.locator(".drawing")).to_contain_text("Pixel error")
    assert state(page, "part('step').value.targets.indexOf(1)") == 9


DIVERGING = {
    "high rate": (
        {"layers": [1, 6, 1], "activations": ["tanh", "linear"]},
        {"learning_rate": 3},
        "learning rate",
    ),
    "strong L2": (
        {"layers": [1, 6, 1], "activations": ["tanh", "linear"]},
        {"learning_rate": 0.1, "l2": 30},
        "L2",
    ),
    "deep linear": (
        {"layers": [1, *[6] * 6, 1], "activations": ["linear"] * 7},
        {"learning_rate": 0.3},
        None,  # No rate lets a linear network learn a sine.
    ),
}


@pytest.mark.parametrize(("network", "training", "remedy"), DIVERGING.values(), ids=DIVERGING)
def test_divergence_is_said_with_a_remedy_and_a_way_back(visit, network, training, remedy):
    page = visit(
        link_to({"network": network, "data": {"name": "sine"}, "training": {**training, "batch_size": 10}})
    )
    at_speed(page, "As fast as it can")
    button(page, "Train").click()
    expect(page.locator(".note")).to_contain_text("Training diverged")
    for _ in range(2 * len(network["activations"]) + 2):
        assert "NaN" not in page.locator("body").inner_text()
        press(page, "PageDown")
    assert not {"?", "NaN"} & set(page.locator(".drawing").inner_text().split())
    if not remedy:
        # Every remedy is tried to its end first, which takes long without a server.
        expect(page.locator(".trouble")).to_contain_text("learning rate", timeout=180_000)
        expect(page.locator(".trouble button")).to_have_text(["Back to the lowest cost"])
        page.locator(".trouble button").click()
        wait_for(page, "!status.value.stopped && part('prediction').value.cost < 10")
        return
    page.get_by_role("button", name=re.compile(f"Start again: .*{remedy}")).click()
    wait_for(page, "status.value.stopped !== 'diverged' && status.value.can_undo")
    train(page, 200)
    assert state(page, "part('prediction').value.cost") < 1


def test_the_outputs_bias_is_shown_and_a_hovered_value_stays_live(visit):
    page = visit("?example=circle")
    at_speed(page, "20 epochs a second")
    button(page, "Weights").click()
    page.locator('.neuron[data-thing="1.0"]').hover()
    hovered, bias = page.locator(".hint").text_content(), label(page, "bias", "3.0.bias").text_content()
    expect(page.locator("canvas.enlarged")).to_be_visible()
    page.keyboard.press("Space")
    expect(page.locator(".hint")).not_to_have_text(hovered)
    expect(label(page, "bias", "3.0.bias")).not_to_have_text(bias)


def test_long_numbers_are_not_cut_off(visit):
    network = {
        "layers": [1, 1, 1],
        "activations": ["linear", "linear"],
        "weights": [[[-1.2345678e-7]], [[-98765.4321]]],
    }
    page = visit(
        link_to({"network": network, "data": {"inputs": [[-123456.789]], "targets": [[-0.000123456789]]}})
    )
    send(page, "look", changes={"digits": 10})
    for _ in range(6):
        press(page, "PageDown")
        assert layout_faults(page) == []


def test_a_link_obeys_the_limits_of_the_controls(visit):
    size = limits.HIDDEN_NEURONS + 1
    document = {"network": {"layers": [2, size, 1], "activations": ["tanh", "tanh"]}, "data": {"name": "xor"}}
    page = visit(
        "#x=" + base64.urlsafe_b64encode(zlib.compress(json.dumps(document).encode())).decode().rstrip("=")
    )
    expect(page.locator(".note")).to_contain_text(f"at most {limits.HIDDEN_NEURONS} neurons")
    set_up(page, "Network")
    type_into(page, "Neurons in layer 1", str(size))
    expect(page.locator(".message")).to_contain_text(f"must be at most {limits.HIDDEN_NEURONS}")
    press(page, "PageDown")


def test_new_weights_are_new_after_a_start_at_zero(visit):
    page = visit()
    send(page, "reshape", init={"kind": "uniform", "scale": 0})
    wait_for(page, "setup.value.init.scale === 0")
    from_menu(page, "Restart with new weights")
    wait_for(page, "part('step').value.layers[0].weights.every((weight) => weight !== 0)")
