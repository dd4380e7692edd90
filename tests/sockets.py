"""Speaks to a room over a real WebSocket, as a page does."""

import base64
import json
import secrets
import struct
import time
import zlib
from contextlib import suppress

import httpx2
import numpy as np
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.servers import PLAIN, new_key


def link_to(document):
    return base64.urlsafe_b64encode(zlib.compress(document.encode(), 9)).decode()


def coming_from(address):
    """Another address, as a trusted proxy would name it."""
    return {"additional_headers": {"X-Forwarded-For": address}}


def decode(frame):
    parts, start = {}, 0
    while start < len(frame):
        text, arrays = struct.unpack_from("<II", frame, start)
        base = start + 8 + text

        def revive(value, base=base):
            for name, dtype in (("$floats", "<f8"), ("$bytes", "u1")):
                if name in value:
                    return np.frombuffer(frame, dtype, value[name][1], base + value[name][0])
            if "$sparse" in value:
                at, array = base + value["$sparse"][0], np.zeros(length := value["$sparse"][1])
                is_there = np.unpackbits(np.frombuffer(frame, "u1", -(-length // 8), at), count=length) > 0
                array[is_there] = np.frombuffer(frame, "<f8", is_there.sum(), at + 8 * -(-length // 64))
                return array
            return value

        name, part = json.loads(frame[start + 8 : base], object_hook=revive)
        parts[name], start = part, base + arrays
    return parts


class Client:
    def __init__(self, url, key, hello, **options):
        """A hello that is text is sent as it is."""
        self.url, self.key, self.secret = url, key, None if isinstance(hello, str) else hello.get("secret")
        self.parts, self.options = {}, options
        self._connection = connect(
            f"{url.replace('http', 'ws', 1)}rooms/{key}/socket", max_size=None, **options
        )
        self.socket = self._connection.__enter__()
        self.socket.send(hello if isinstance(hello, str) else json.dumps(hello))

    @classmethod
    def owner(cls, url, example="xor", **options):
        hello = {
            "type": "own",
            "secret": secrets.token_hex(16),
            "start": {"type": "open", "example": example},
        }
        client = cls(url, new_key(), hello, **options)
        client.until(lambda parts: parts["setup"]["example"] == example)
        return client

    @classmethod
    def visitor(cls, url, layers, browser=None, **options):
        """A new tab with a link to a network of this shape, whether or not it is let in."""
        network = {"layers": layers, "activations": ["tanh"] * (len(layers) - 2) + ["sigmoid"]}
        start = {"type": "open", "link": link_to(json.dumps({"network": network, "data": {"name": "xor"}}))}
        hello = {"type": "own", "secret": secrets.token_hex(16), "start": start, "browser": browser}
        return cls(url, new_key(), {key: value for key, value in hello.items() if value}, **options)

    @classmethod
    def teacher(cls, url, example="xor", **options):
        client = cls.owner(url, example, **options)
        client.send("start_class")
        client.until(lambda parts: parts["classroom"]["on"])
        return client

    @classmethod
    def pupil(cls, url, key, token=None, **options):
        return cls(url, key, {"type": "follow", "pupil": token or secrets.token_hex(16)}, **options)

    def again(self, url=None):
        """The same owner on a new connection, as after a reload."""
        return Client(url or self.url, self.key, {"type": "own", "secret": self.secret}, **self.options)

    def send(self, type, **fields):
        self.socket.send(json.dumps({"type": type, **fields}))

    def send_all(self, messages):
        """Sends them as they are, for as long as the server listens."""
        with suppress(ConnectionClosed):
            for message in messages:
                self.socket.send(message)

    def post(self, path, content=b""):
        return httpx2.post(
            f"{self.url}rooms/{self.key}/{path}",
            content=content,
            headers={"Backflow-Secret": self.secret, **self.options.get("additional_headers", {})},
            verify=self.options.get("ssl", PLAIN),
            trust_env=False,
            timeout=120,
        )

    def train(self):
        """At full speed, and with no goal to stop at."""
        self.send("configure", changes={"epochs": None, "target_cost": None})
        self.send("pace", pace="max")
        self.send("play", playing=True)

    def receive(self, timeout=30):
        frame = decode(self.socket.recv(timeout))
        self.parts |= frame
        with suppress(ConnectionClosed):
            self.socket.send("ack")
        return frame

    def until(self, condition, timeout=60):
        """Receives frames until the condition holds for the latest parts, and returns those."""
        deadline = time.monotonic() + timeout
        while "setup" not in self.parts or not condition(self.parts):
            self.receive(max(0.001, deadline - time.monotonic()))
            assert time.monotonic() < deadline, "the condition never came to hold"
        return self.parts

    def refusal(self, type, **fields):
        """Sends a command that must be refused, and returns the reason."""
        self.parts.pop("notice", None)
        self.send(type, **fields)
        self.until(lambda parts: "notice" in parts)
        return self.notice

    @property
    def notice(self):
        return self.parts["notice"]["template"].format(**self.parts["notice"]["values"])

    def verdict(self):
        """How the hello was answered: "welcome", or a close code. Either way the socket is then closed."""
        with self:
            try:
                self.until(lambda parts: True)
            except ConnectionClosed as closed:
                return closed.rcvd and closed.rcvd.code
        return "welcome"

    def welcomed(self):
        self.until(lambda parts: True)
        return self

    def close_code(self):
        """Receives frames until the server closes the socket."""
        try:
            for _ in range(10_000):
                self.receive()
        except ConnectionClosed as closed:
            return closed.rcvd and closed.rcvd.code
        raise AssertionError("the socket stayed open")

    def close(self):
        self.socket.close()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()
