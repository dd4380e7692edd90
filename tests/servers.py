"""Starts the real server in a process of its own."""

import os
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass

import psutil

SERVE = [sys.executable, "-c", "from app.cli import main; main()", "serve", "--no-browser"]


@dataclass
class Server:
    port: int
    process: subprocess.Popen

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/"

    def connections(self):
        sockets = psutil.Process(self.process.pid).net_connections()
        return sum(
            each.status == psutil.CONN_ESTABLISHED and each.laddr.port == self.port for each in sockets
        )


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running_server(folder, port=None, *, log=None, **settings):
    """Keeps its rooms in `folder`. Settings are named as in `Settings`. `log` is an open file."""
    port = port or free_port()
    settings = {"host": "127.0.0.1", "database_url": f"sqlite:///{folder}/rooms.db", **settings}
    environment = {f"BACKFLOW_{name.upper()}": str(value) for name, value in settings.items()}
    command = [*SERVE, "--port", str(port)]
    server = Server(port, subprocess.Popen(command, env=os.environ | environment, stdout=log, stderr=log))
    try:
        _wait_until_healthy(server)
        yield server
    finally:
        server.process.kill()
        server.process.wait()


def _wait_until_healthy(server):
    while True:
        assert server.process.poll() is None, "the server ended while starting"
        try:
            return urllib.request.urlopen(server.url + "healthz", timeout=120).close()
        except OSError:
            time.sleep(0.1)
