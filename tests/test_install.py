"""Backflow runs when installed outside the checkout, with only the dependencies that it declares."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urljoin

import httpx2
import onnx
import pytest
from uv import find_uv_bin

ROOT = Path(__file__).parent.parent
CONSTRAINTS = ROOT / "constraints.txt"


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The work tree as a fresh clone would have it: nothing that git ignores, so no static/vendor/."""
    copy = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split(
        "\0"
    ):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(ROOT / name, copy / name)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for arguments in (["init", "--quiet"], ["add", "."], ["commit", "--message", "Copy the work tree"]):
        run(*git, *arguments, cwd=copy)
    return copy


@pytest.fixture(scope="module", params=["wheel", "git"])
def backflow(request, repository, tmp_path_factory):
    """The installed command, and the options that run it far from the checkout."""
    home = tmp_path_factory.mktemp(request.param)
    env = os.environ | {
        "UV_TOOL_DIR": str(home / "tools"),
        "UV_TOOL_BIN_DIR": str(home / "bin"),
        "BACKFLOW_DATABASE_URL": f"sqlite:///{home / 'rooms.db'}",
        "PYTHONPATH": "",
    }
    if request.param == "wheel":
        run(
            sys.executable,
            "-m",
            "pip",
            "wheel",
            "--no-deps",
            "--build-constraint",
            CONSTRAINTS,
            repository,
            cwd=home,
        )
        [source] = home.glob("*.whl")
    else:
        source = f"git+{repository.as_uri()}"
        env["NUMBA_DISABLE_JIT"] = "1"  # compiling is slow, and the wheel's turn has covered it
    pins = ["--constraints", CONSTRAINTS, "--build-constraints", CONSTRAINTS]
    run(find_uv_bin(), "tool", "install", "--python", sys.executable, *pins, source, cwd=home, env=env)
    return home / "bin" / "backflow", {"cwd": home, "env": env}


@pytest.fixture(scope="module")
def client(backflow):
    command, options = backflow
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with (
        subprocess.Popen([command, "serve", "--port", str(port), "--no-browser"], **options) as server,
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as client,
    ):
        try:
            deadline = time.monotonic() + 180
            while not is_healthy(client):
                assert server.poll() is None, "The server stopped."
                assert time.monotonic() < deadline, "The server never became healthy."
                time.sleep(0.1)
            yield client
        finally:
            server.terminate()


def is_healthy(client):
    try:
        return client.get("/healthz").status_code == 200
    except httpx2.ConnectError:
        return False


def test_trace_gives_the_worked_result(backflow):
    command, options = backflow
    trace = json.loads(run(command, "trace", "by-hand", "--json", **options))
    expected = json.loads((ROOT / "tests/engine/worked/by-hand.expected.json").read_text(encoding="utf-8"))
    for layer, expected_layer in zip(trace["layers"], expected["layers"], strict=True):
        assert layer["delta"][0] == pytest.approx(expected_layer["delta"][0], abs=1e-12)


def test_onnx_and_postgres_need_nothing_more(backflow):
    command, options = backflow
    run(command, "export", "mazur", "--to", "onnx", "--out", "mazur.onnx", **options)
    onnx.checker.check_model(options["cwd"] / "mazur.onnx", full_check=True)
    run(command.resolve().with_name("python"), "-c", "import psycopg", **options)


def test_page_and_the_files_that_it_names_are_served(client):
    page = client.get("/").raise_for_status().text
    addresses = re.findall(r'"([^"]*static/[^"]+\.(?:js|css|woff2))[?"]', page)
    assert any(address.endswith("main.js") for address in addresses)
    for address in addresses:
        assert client.get(address).status_code == 200, address


def test_every_script_that_the_page_can_import_is_served(client):
    found = ["/static/js/main.js", "/static/js/pupil.js"]
    for address in found:
        names = re.findall(r'(?:from|import\(?)"(\.[^"]+)"', client.get(address).raise_for_status().text)
        found += {urljoin(address, name) for name in names} - {*found}
    assert "/static/js/panels/landscape.js" in found


@pytest.mark.parametrize("name", ["inter", "stix-two-math"])
def test_fonts_are_served_with_their_licences(client, name):
    assert client.get(f"/static/vendor/{name}.woff2").content.startswith(b"wOF2")
    assert "Open Font License" in client.get(f"/static/vendor/{name}.LICENSE.txt").text
