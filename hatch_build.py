"""Fills static/vendor/ with the bundled page and its fonts, from the libraries that deno.lock names.

Every installation runs this as a build hook. `make vendor` runs it alone.
"""

import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from fontTools import subset
from fontTools.ttLib import TTFont
from fontTools.varLib.instancer import instantiateVariableFont
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).parent
PACKAGES = ROOT / "node_modules"
VENDOR = ROOT / "static" / "vendor"

LICENCES = {
    "lit-html": "lit-html/LICENSE",
    "signals-core": "@preact/signals-core/LICENSE",
    "plotly-basic": "plotly.js-basic-dist-min/LICENSE",
    "inter": "inter-ui/LICENSE.txt",
    "stix-two-math": "@fontsource/stix-two-math/LICENSE",
}


def span(first: str, last: str) -> str:
    return "".join(map(chr, range(ord(first), ord(last) + 1)))


# The fonts keep only these characters, to load quickly. Any other is drawn in a font of the system.
SHARED = span(" ", "~") + "\N{NO-BREAK SPACE}\N{THIN SPACE}\N{NARROW NO-BREAK SPACE}"
SHARED += "ΔΘΣαβγδεηθλμξπστφ" + "−·×÷∘≈≠≤≥±∂∇′‖½√∞→←↑↓…"
TEXT = SHARED + "ÄÖÜäöüß" + "ÁČĎÉĚÍŇÓŘŠŤÚŮÝŽáčďéěíňóřšťúůýž" + "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ˡ₀₁₂₃₄₅₆₇₈₉₊₋" + "“”„‘’‚–—°•✓✗©ŷ↔"
# <mi> draws a letter from Unicode's mathematical italics, where h stands apart as ℎ.
MATH = SHARED + span("𝐴", "𝑧") + "ℎ" + "𝛥𝛩𝛴𝛼𝛽𝛾𝛿𝜀𝜂𝜃𝜆𝜇𝜉𝜋𝜎𝜏𝜑𝜕𝛻" + "∑⋅⊙⊤∈⋯⋮⋱⏟⏞‾ˆ\u0302\u0305"


def cut_down(source: str, characters: str, features: list[str]) -> TTFont:
    font = TTFont(PACKAGES / source, recalcTimestamp=False)
    subsetter = subset.Subsetter(subset.Options(layout_features=features, hinting=False))
    subsetter.populate(text=characters)
    subsetter.subset(font)
    return font


def write_fonts() -> None:
    inter = cut_down("inter-ui/variable/InterVariable.woff2", TEXT, ["kern", "locl", "tnum"])
    instantiateVariableFont(inter, {"wght": (400, 700), "opsz": None}).save(VENDOR / "inter.woff2")
    stix = "@fontsource/stix-two-math/files/stix-two-math-latin-400-normal.woff2"
    cut_down(stix, MATH, ["kern"]).save(VENDOR / "stix-two-math.woff2")


def fetch_packages() -> None:
    # A school's proxy may have its own certificate, which the system trusts and deno by default does not.
    environment = {"DENO_TLS_CA_STORE": "system,mozilla", "DENO_NO_UPDATE_CHECK": "1", **os.environ}
    if subprocess.run(["deno", "install", "--frozen", "--quiet"], cwd=ROOT, env=environment).returncode:
        raise SystemExit(
            "Could not fetch the page's libraries and fonts from the npm registry. Name a proxy in "
            "HTTPS_PROXY, its certificate in SSL_CERT_FILE, or a mirror in NPM_CONFIG_REGISTRY."
        )


def fill_vendor() -> None:
    fetch_packages()
    shutil.rmtree(VENDOR, ignore_errors=True)
    VENDOR.mkdir()
    shutil.copyfile(PACKAGES / "plotly.js-basic-dist-min/plotly-basic.min.js", VENDOR / "plotly-basic.js")
    for name, source in LICENCES.items():
        shutil.copyfile(PACKAGES / source, VENDOR / f"{name}.LICENSE.txt")
    write_fonts()
    subprocess.run(["deno", "task", "--quiet", "bundle"], cwd=ROOT, check=True)


class VendorHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        fill_vendor()


if __name__ == "__main__":
    fill_vendor()
