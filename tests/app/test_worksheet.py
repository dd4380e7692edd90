import html
import math
import re
from itertools import combinations

import numpy as np
import pytest
from typer.testing import CliRunner

from app import links
from app.cli import cli
from app.teaching.exercises import exercise, exercises, questioned
from app.teaching.mistakes import candidates
from app.teaching.worksheet import render
from app.teaching.worksheet_formula import variants_of
from bpengine import InputError, Run, load
from bpengine.printing.key import Key
from bpengine.step.mistakes import MISTAKES
from bpengine.step.notations import NOTATIONS, notation_of
from tests.engine.test_wiring import EXERCISES
from tests.networks import TANGLED, WIRED

FUNCTIONS = {
    "exp": math.exp,
    "ln": lambda x: math.log(x) if x else 0,
    "sgn": np.sign,
    "σ": lambda z: 1 / (1 + math.exp(-z)),
    "tanh": math.tanh,
    "ReLU": lambda z: max(z, 0),
    "LReLU": lambda z: max(z, z / 100),
    "softplus": lambda z: math.log1p(math.exp(z)),
    "id": lambda z: z,
}
BASE = "https://example.org/backflow"


def under_way(layers, activations, samples=1, **training):
    inputs = [[0.5 + row] * layers[0] for row in range(samples)]
    data = {"inputs": inputs, "targets": [[1] + [0] * (layers[-1] - 1)] * samples}
    network = {"layers": layers, "activations": activations}
    run = Run(load({"network": network, "data": data, "training": {"batch_size": samples, **training}}))
    run.step()
    return run.saved()


@pytest.fixture(
    params=[
        *("by-hand", "mazur", "han-kamber", "hagan", "xor", "xor-skip"),
        *(str(EXERCISES / f"{name}.json") for name in ("no-biases", "skip-edge")),
        {"network": WIRED, "data": {"name": "xor"}, "training": {"cost": "absolute", "momentum": 0.5}},
        TANGLED | {"training": {"cost": "mean_squared"}},
        ([2, 2, 1], ["tanh", "sigmoid"], 4, {"cost": "cross_entropy"}),
        (
            [4, 4, 3],
            ["relu", "softmax"],
            1,
            {"cost": "cross_entropy", "momentum": 0.9, "l2": 0.1, "l1": 0.01},
        ),
        ([2, 3, 2, 1], ["tanh", "relu", "linear"], 1, {}),
        ([1, 1], ["sigmoid"], 1, {}),
    ],
    ids=lambda form: str(form)[-40:],
)
def experiment(request):
    form = request.param
    return load(form) if isinstance(form, str | dict) else under_way(*form[:3], **form[3])


def test_the_first_exercise_is_the_next_step(experiment):
    np.testing.assert_allclose(
        Run(exercise(experiment, 1)).peek().parameters, Run(experiment).peek().parameters
    )


def test_variants_differ_and_keep_the_mistakes_apart(experiment):
    variants = exercises(experiment, range(1, 41))
    assert len({links.encode(variant) for variant in variants}) == 40
    assert exercise(experiment, 7) == variants[6]
    for trace in (Run(variant).peek() for variant in variants[1:]):
        assert not np.isin(trace.inputs, (0, 1)).any()
        for value in questioned(trace):
            numbers = [(None, value.of(trace)), *candidates(trace, value)]
            assert all(abs(a - b) >= 0.002 for (m, a), (n, b) in combinations(numbers, 2) if m != n)


def test_by_hand_variants_need_no_calculator_and_show_every_mistake():
    for variant in exercises(load("by-hand"), range(2, 41)):
        trace = Run(variant).peek()
        assert not any(layer.z.any() for layer in trace.layers)
        assert not (trace.parameters * 64 % 1).any()
        assert {found.mistake for value in questioned(trace) for found in candidates(trace, value)} == set(
            MISTAKES
        )


@pytest.mark.parametrize("thresholds", [False, True])
@pytest.mark.parametrize("notation", NOTATIONS)
def test_the_keys_arithmetic_gives_its_results(experiment, notation, thresholds):
    trace = Run(exercise(experiment, 2)).peek()
    key = Key(trace, notation_of(notation, thresholds), "en")
    lines = [*key.forward(0), key.batch_cost(), *key.backward(0)]
    lines += [line for index in range(len(trace.layers)) for line in key.update(index + 1)]
    python = str.maketrans({"−": "-", "·": "*", "²": "**2", "½": "0.5", "\N{NARROW NO-BREAK SPACE}": ""})
    worked = [line for line in lines if line.working and not line.working.startswith("f(", 2)]
    assert len(worked) >= 6
    for line in worked:
        number = eval(
            re.sub("∣(.*?)∣", r"abs(\1)", line.working[2:].translate(python).replace(";", ",")), FUNCTIONS
        )
        tolerance = 1e-9 if line.result.startswith("=") else 0.01
        assert number == pytest.approx(
            float(line.result[2:].translate(python)), rel=tolerance, abs=tolerance / 5
        )


def test_each_link_opens_its_own_exercise(experiment):
    page = render(experiment, 2, "cs", "neurons", BASE)
    addresses = [html.unescape(address).split("#x=") for address in re.findall('<a href="(.*?)"', page)]
    assert {start for start, _ in addresses} == {f"{BASE}/?lang=cs&notation=neurons"}
    assert [links.decode(text) for _, text in addresses] == exercises(experiment, [1, 2])


def test_an_examples_title_is_in_the_sheets_language():
    page = render(load("by-hand"), 1, "de", "layers", BASE)
    assert '<p class="title">Per Hand</p>' in page


def test_a_title_stays_text():
    page = render(load("by-hand").replace(title="<script>{x}</script>"), 1, "en", "layers", BASE)
    assert "<script" not in page
    assert "&lt;script&gt;{x}" in page


def test_what_is_refused():
    for experiment, variants, base, cause in [
        (load("xor"), 301, BASE, "from 1 to 300"),
        (load("xor"), 1, "javascript:alert(1)", "address"),
        (load("mnist"), 1, BASE, "network is too large"),
        (under_way([2, 2, 1], ["tanh", "tanh"], 5), 1, BASE, "batch size to at most 4"),
    ]:
        with pytest.raises(InputError, match=cause):
            render(experiment, variants, "en", "layers", base)


def test_the_command(tmp_path):
    out = tmp_path / "sheet.html"
    assert CliRunner().invoke(cli, ["worksheet", "by-hand", "--lang", "de", "--out", str(out)]).exit_code == 0
    assert all(text in out.read_text(encoding="utf-8") for text in ("Lösung", "Θ = −2,5", "= 0,0625"))


def test_qr_codes_point_to_the_public_address_or_are_left_off(tmp_path):
    out, public = tmp_path / "sheet.html", {"BACKFLOW_PUBLIC_URL": "https://school.example/nets/"}
    command = ["worksheet", "by-hand", "--out", str(out)]
    assert "this computer only" in CliRunner().invoke(cli, command).stderr
    assert CliRunner().invoke(cli, command, env=public).stderr == ""
    assert 'href="https://school.example/nets/?lang=en' in out.read_text(encoding="utf-8")
    CliRunner().invoke(cli, [*command, "--no-qr"], env=public)
    assert not re.search('<a |class="qr"', out.read_text(encoding="utf-8"))


def test_even_the_smallest_exercises_have_300_variants():
    neuron = under_way([1, 1], ["sigmoid"])
    assert len({links.encode(each) for each in exercises(neuron, range(1, 301))}) == 300
    square = load({"formula": "x^2", "values": {"x": 3}})
    assert len({each.values["x"] for each in variants_of(square, 300)}) == 300


def plain_text(page):
    return html.unescape(re.sub(r"<style>.*?</style>|<[^>]*>|\s", "", page, flags=re.DOTALL))


def test_a_sheet_has_the_pages_letters():
    text = plain_text(render(load("by-hand"), 1, "en", "neurons", BASE))
    assert all(rule in text for rule in ("ejl=dj−yjl", "E=½·Σj(dj−yjl)²", "e=−∂E/∂y", "Target𝑑1"))
    assert not re.search("C=|∂C|−a|σ|η", text)


def test_relu_is_not_written_as_sigma():
    text = plain_text(render(under_way([2, 2, 1], ["relu", "linear"]), 1, "en", "layers", BASE))
    assert "ReLU′(z11)" in text
    assert "σ" not in text


def test_mazurs_key_lists_no_right_number_as_a_mistake():
    page = render(load("mazur"), 1, "en", "layers", BASE)
    right = re.search(r"0\.1497\d+", plain_text(page[: page.index('class="mistakes"')]))[0]
    wrong = re.findall(r"0\.1\d+", page[page.index('class="mistakes"') :])
    assert float(right) == pytest.approx(0.149780716, abs=1e-6)
    assert len(wrong) == len(set(wrong)) > 5
    assert right not in wrong
