"""`backflow serve`."""

import gc
import os
import signal
import sys
import webbrowser
from typing import Annotated

import typer

from app import limits
from app.cli.engine import note, prepare_engine

# The event loop lets go of the interpreter at every send, and then waits this long for a busy thread.
SWITCH_SECONDS = 0.0002
# A frame makes hundreds of objects that go again by themselves.
YOUNG_OBJECTS = 20_000


def serve(
    host: Annotated[
        str | None, typer.Option(help="0.0.0.0 opens it to the network. [default: 127.0.0.1]")
    ] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="[default: 8000]")] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Start the server and open the page."""
    # What is imported stays for good. Searching it for garbage slows the start, and later stalls the stream.
    gc.disable()
    # BLAS would start threads that are never used.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    import uvicorn

    from app.server.application import create_app
    from app.server.listening import configure, listen
    from app.server.settings import Settings

    settings = Settings.read(host=host, port=port)
    config = configure(
        create_app(settings),
        loop="app.cli.windows:EventLoop" if sys.platform == "win32" else "auto",
        forwarded_allow_ips=[str(network) for network in settings.trusted_proxies],
    )
    listener = listen(settings.host, settings.port)
    _allow_many_sockets()
    prepare_engine()
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS)
    gc.enable()
    sys.setswitchinterval(SWITCH_SECONDS)
    address = f"http://{settings.url_host}:{listener.getsockname()[1]}/"
    note(f"Running at {address} (Ctrl+C stops it)")
    if browser:
        webbrowser.open(address)
    # uvicorn passes the signal on after the last save. Leave then, even if a thread waits for the database.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: os._exit(0))
    uvicorn.Server(config).run([listener])


def _allow_many_sockets() -> None:
    """macOS starts a program with 256 open files, and Linux often with 1024."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 2 * limits.SOCKETS if most == resource.RLIM_INFINITY else min(2 * limits.SOCKETS, most)
        if 0 <= allowed < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
