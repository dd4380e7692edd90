"""Starts PostgreSQL and nginx for a test, on loopback and apart from any that the machine runs."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.servers import free_port

DEPLOY = Path(__file__).parents[2] / "deploy"


def eventually(condition, seconds=40, every=0.05):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "the condition never came to hold"
        time.sleep(every)
    return outcome


class Postgres:
    def __init__(self, programs, folder):
        self.programs, self.folder, self.port = programs, folder, free_port()
        self.url = f"postgresql://backflow@127.0.0.1:{self.port}/postgres"
        # It refuses to run as root.
        self._account = {"user": "postgres", "group": "postgres"} if os.geteuid() == 0 else {}
        if self._account:
            shutil.chown(folder, **self._account)
        self._run("initdb", "--auth=trust", "--username=backflow", "--no-sync", "--locale=C", "-E", "UTF8")

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k '' -F"
        self._run("pg_ctl", "start", "--wait", "--log", "log", "--options", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=fast")

    @contextmanager
    def stopped(self):
        self.stop()
        try:
            yield
        finally:
            self.start()

    def _run(self, program, *arguments):
        command = [self.programs / program, "-D", self.folder / "data", *arguments]
        subprocess.run(command, check=True, cwd=self.folder, stdout=subprocess.DEVNULL, **self._account)


@contextmanager
def running_postgres():
    pytest.importorskip("psycopg")
    if not (found := sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))):
        pytest.skip("PostgreSQL is not installed")
    # Not pytest's folder, which no other user may enter.
    with tempfile.TemporaryDirectory() as folder:
        postgres = Postgres(found[-1].parent, Path(folder))
        postgres.start()
        try:
            yield postgres
        finally:
            postgres.stop()


@contextmanager
def running_nginx(folder, ports):
    """Runs deploy/nginx.conf with only its addresses and certificate replaced. Yields the page's URL."""
    if not (nginx := shutil.which("nginx", path=f"{os.defpath}:/usr/sbin")) or not shutil.which("openssl"):
        pytest.skip("nginx or openssl is not installed")
    port, site = free_port(), (DEPLOY / "nginx.conf").read_text("utf-8")
    for old, new in {
        "backflow-1:8000": f"127.0.0.1:{ports[0]}",
        "backflow-2:8000": f"127.0.0.1:{ports[-1]}",
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/nginx/tls": str(folder),
    }.items():
        assert old in site
        site = site.replace(old, new)
    request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out certificate.pem -subj /CN=test -addext"
    subprocess.run(
        ["openssl", *request.split(), "subjectAltName=IP:127.0.0.1"],
        cwd=folder,
        check=True,
        capture_output=True,
    )
    temporary = "".join(
        f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ {temporary}\n{site} }}", "utf-8"
    )
    with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            eventually(lambda: process.poll() is not None or _listens(port))
            assert process.poll() is None, "nginx ended while starting"
            yield f"https://127.0.0.1:{port}/backflow/"
        finally:
            process.kill()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
