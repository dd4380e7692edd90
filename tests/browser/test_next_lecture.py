"""Optimisers, dropout and overfitting, as a lecturer meets them."""

import numpy as np
import pytest
from playwright.sync_api import expect

from bpengine import Run, load
from tests.browser.screen import (
    button,
    from_menu,
    layout_faults,
    send,
    set_up,
    state,
    train,
    type_into,
    wait_for,
    weights,
)


def test_the_optimisers_race_from_wherever_the_landscape_is_clicked(visit):
    page = visit("?example=valley")
    train(page, 100)
    from_menu(page, "Race the optimisers", "compare")
    names = ["Gradient descent", "Momentum", "Nesterov, η 0.11", "AdaGrad", "RMSProp", "Adam"]
    expect(page.locator(".runs .run")).to_have_text(names)
    expect(page.locator(".paths text")).to_have_text(["start", "minimum 0.00059"])
    assert layout_faults(page) == []
    cross = page.locator(".paths .minimum").bounding_box()
    page.mouse.click(cross["x"] + cross["width"] / 2, cross["y"] + cross["height"] / 2)
    wait_for(page, "status.value.step === 0")
    assert weights(page)[0] == pytest.approx([1.976, 0.498], abs=0.03)
    wait_for(page, "part('landscape').value?.rivals.filter(({ values }) => values[0][0] > 1.9).length === 5")
    page.reload()
    expect(page.locator(".trail")).to_have_count(6)
    from_menu(page, "Unpin all", "compare")
    expect(page.locator(".trail")).to_have_count(1)


def test_overfitting_is_stopped_at_its_best_and_compared_with_its_cures(visit):
    page = visit("?example=overfitting")
    train(page, 1000)
    button(page, "Pin this run").click()
    test_costs = state(page, "Array.from(part('curves').value.test_cost)")
    from_menu(page, "Back to the best test cost", "compare")
    wait_for(page, "status.value.epochs < 300")
    assert state(page, "part('prediction').value.test_cost") == min(test_costs)
    set_up(page, "Network")
    type_into(page, "Dropout", "0,2")
    page.get_by_role("combobox", name="What is compared").select_option("Test cost")
    expect(page.locator(".chart").first).to_contain_text("Dropout 0.2")
    page.wait_for_function(
        "(y) => document.querySelector('.js-plotly-plot').data[0].y.join() === y.join()", arg=test_costs
    )


def test_the_neurons_that_the_engine_drops_are_drawn_off(visit):
    circle = load("circle")
    trace = Run(circle.replace(network=circle.network.replace(dropout=[0.5, 0.5]))).peek()
    page = visit("?example=circle")
    send(page, "change_layer", dropout=0.5)
    for sample in (0, 1):
        send(page, "look", changes={"sample": sample})
        wait_for(page, f"part('step').value.row === {sample} && part('step').value.layers[0].mask")
        off = [f"{n}.{j}" for n in (1, 2) for j in np.flatnonzero(trace.layers[n - 1].mask[sample] == 0)]
        assert (
            page.locator(".neuron.dropped").evaluate_all("(all) => all.map((each) => each.dataset.thing)")
            == off
        )
    for phase in range(9):
        send(page, "phase", phase=phase)
        wait_for(page, f"status.value.phase === {phase}")
        assert layout_faults(page) == []
