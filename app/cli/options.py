"""Arguments that several commands share."""

from typing import Annotated

import typer

ExperimentArgument = Annotated[
    str, typer.Argument(metavar="EXPERIMENT", help="An experiment file, or the name of a built-in example.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print strict JSON and nothing else.")]
