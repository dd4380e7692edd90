"""`backflow worksheet`: printable exercises and their key."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from app.cli.options import ExperimentArgument
from app.cli.output import check_output

THIS_COMPUTER = "http://127.0.0.1:8000"


def worksheet(
    experiment: ExperimentArgument,
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="The HTML file to write. Print it from a browser.")
    ],
    variants: Annotated[
        int, typer.Option(metavar="N", help="Up to 300. The first is the experiment's own next step.")
    ] = 1,
    lang: Annotated[Literal["en", "de", "cs"], typer.Option(help="The language of the sheets.")] = "en",
    notation: Annotated[
        Literal["layers", "neurons", "classic", "partials"] | None,
        typer.Option(
            help="layers has δ = ∂C/∂z, neurons e, classic δ = −∂E/∂z, and partials no δ. "
            "The default is that of an example's source, or neurons in Czech, else layers."
        ),
    ] = None,
    thresholds: Annotated[
        bool, typer.Option("--thresholds", help="Write θ = −b, which is subtracted.")
    ] = False,
    url: Annotated[
        str,
        typer.Option(
            metavar="BASE",
            envvar="BACKFLOW_PUBLIC_URL",
            help="Where pupils reach Backflow, for the links and QR codes.",
        ),
    ] = THIS_COMPUTER,
    qr: Annotated[
        bool, typer.Option(help="Print a QR code, which opens the exercise with its answers.")
    ] = True,
) -> None:
    """Write printable exercises on one learning step, and their key."""
    import bpengine
    from app.examples import source_notation
    from app.teaching.worksheet import render
    from bpengine.disk import write_whole
    from bpengine.step.notations import default_notation

    if out.suffix.lower() == ".pdf":
        raise bpengine.InputError(
            "A worksheet is an HTML file. Name it .html, and print it to PDF from a browser."
        )
    loaded = bpengine.load(experiment)
    check_output(out, experiment, loaded)
    written = notation or source_notation(experiment) or default_notation(lang)
    page = render(loaded, variants, lang, written, url if qr else None, thresholds)
    write_whole(out, page.encode())
    if qr and url == THIS_COMPUTER:
        print("The QR codes work on this computer only. Give --url, or --no-qr.", file=sys.stderr)
