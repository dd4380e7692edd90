"""The page's scripts, styles and fonts, as a browser gets them. hatch_build.py makes them ready."""

import json
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
STATIC = ROOT / "static"
BUNDLED = STATIC / "vendor" / "page"


@cache
def every_file() -> dict[str, Path]:
    """By their addresses under static/."""
    plotly = Path(str(distribution("plotly").locate_file("plotly/package_data/plotly.min.js")))
    plain = (STATIC / "icon.svg", *STATIC.glob("vendor/*.*"))
    return {
        **{file.relative_to(STATIC).as_posix(): file for file in plain},
        **{file.relative_to(BUNDLED).as_posix(): file for file in BUNDLED.glob("*/**/*.*")},
        "vendor/plotly.js": plotly,
    }


@cache
def modules(script: str) -> list[str]:
    """What a script imports, however deep. Preloaded, they arrive together and not one level at a time."""
    imports, found = json.loads((BUNDLED / "imports.json").read_bytes()), [script]
    for module in found:
        found += [name for name in imports[module] if name not in found]
    return [f"static/js/{name}" for name in found]
