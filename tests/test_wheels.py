"""Installing needs no compiler: all that it takes has a wheel, on each system and each Python."""

import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

import pytest
from uv import find_uv_bin

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
REQUIREMENTS = "\n".join(PROJECT["build-system"]["requires"] + PROJECT["project"]["dependencies"])
PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
SYSTEMS = [
    "x86_64-pc-windows-msvc",
    "aarch64-apple-darwin",
    "x86_64-apple-darwin",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
]


def resolve_for(system, python):
    def resolve(requirements, *options):
        command = [find_uv_bin(), "pip", "compile", "-", "--python", sys.executable, "--no-python-downloads"]
        command += ["--python-platform", system, "--python-version", python, *options]
        result = subprocess.run(command, input=requirements, capture_output=True, text=True, check=False)
        assert result.returncode == 0, result.stderr
        return result.stdout

    # `make run` takes the pinned releases. `uv tool` and pipx take the latest, whether it has a wheel or not.
    pinned = resolve(REQUIREMENTS, "--only-binary", ":all:", "--constraints", ROOT / "constraints.txt")
    return pinned, resolve(resolve(REQUIREMENTS), "--only-binary", ":all:")


@pytest.fixture(scope="module")
def resolved():
    """Side by side, as most of the time goes to waiting for the index."""
    with ThreadPoolExecutor(5) as threads:
        yield {each: threads.submit(resolve_for, *each) for each in product(SYSTEMS, PYTHONS)}


@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize("system", SYSTEMS)
def test_everything_has_a_wheel(resolved, system, python):
    assert all("numpy==" in pins for pins in resolved[system, python].result())
