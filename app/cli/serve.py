"""`backflow serve`."""

import socket
import webbrowser
from typing import Annotated

import typer

from app.cli.engine import note, prepare_engine


def serve(
    host: Annotated[
        str | None, typer.Option(help="0.0.0.0 opens it to the network. [default: 127.0.0.1]")
    ] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="[default: 8000]")] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Start the server and open the page."""
    import uvicorn

    from app.server import create_app
    from app.settings import Settings
    from bpengine import InputError

    given = {"host": host, "port": port}
    settings = Settings(**{key: value for key, value in given.items() if value is not None})
    try:
        listener = socket.create_server((settings.host, settings.port))
    except OSError as error:
        raise InputError(
            "Cannot listen on {host}, port {port}: {reason}. Choose another with --port or --host.",
            host=settings.host,
            port=str(settings.port),
            reason=str(error.strerror).partition(" (")[0],
        ) from None
    prepare_engine()
    address = (
        f"http://{'127.0.0.1' if settings.host == '0.0.0.0' else settings.host}:{listener.getsockname()[1]}/"
    )
    note(f"Running at {address} (Ctrl+C stops it)")
    if browser:
        webbrowser.open(address)
    config = uvicorn.Config(
        create_app(settings),
        log_level="warning",
        ws_per_message_deflate=False,
        ws_max_size=2**17,
        timeout_graceful_shutdown=1,
    )
    uvicorn.Server(config).run([listener])
