"""The `backflow` command. Each command imports the engine only when it runs, so that --help is instant."""

import sys

import typer

from app.cli import data, export, serve, trace, train, worksheet

cli = typer.Typer(
    help="Backpropagation made visible. Without a command, starts the server and opens the page.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (serve.serve, trace.trace, train.train, data.data, export.export, worksheet.worksheet):
    cli.command()(command)


def main() -> None:
    try:
        cli(sys.argv[1:] or ["serve"], prog_name="backflow")
    except ValueError as error:
        from bpengine import InputError

        if not isinstance(error, InputError):
            raise
        print(f"backflow: {error}", file=sys.stderr)
        sys.exit(2)
