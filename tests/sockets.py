"""Speaks to a room over a real WebSocket, as a page does."""

import json
import secrets
import struct
import time

import numpy as np
from websockets.sync.client import connect


def new_key():
    return "".join(secrets.choice("ABCDEFGHJKLMNPQRSTUVWXYZ23456789") for _ in range(6))


def decode(frame):
    parts, start = {}, 0
    while start < len(frame):
        text, arrays = struct.unpack_from("<II", frame, start)
        base = start + 8 + text

        def revive(value, base=base):
            for name, dtype in (("$floats", "<f8"), ("$bytes", "u1")):
                if name in value:
                    return np.frombuffer(frame, dtype, value[name][1], base + value[name][0])
            return value

        name, part = json.loads(frame[start + 8 : base], object_hook=revive)
        parts[name], start = part, base + arrays
    return parts


class Client:
    def __init__(self, url, key, hello, **options):
        self.url, self.key, self.secret = url, key, hello.get("secret")
        self.parts = {}
        self._connection = connect(
            f"{url.replace('http', 'ws', 1)}rooms/{key}/socket", max_size=None, **options
        )
        self.socket = self._connection.__enter__()
        self.socket.send(json.dumps(hello))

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
    def pupil(cls, url, key, token=None):
        return cls(url, key, {"type": "follow", "pupil": token or secrets.token_hex(16)})

    def again(self, url=None):
        """The same owner on a new connection, as after a reload."""
        return Client(url or self.url, self.key, {"type": "own", "secret": self.secret})

    def send(self, type, **fields):
        self.socket.send(json.dumps({"type": type, **fields}))

    def receive(self, timeout=30):
        frame = decode(self.socket.recv(timeout))
        self.socket.send("ack")
        self.parts |= frame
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
        notice = self.until(lambda parts: "notice" in parts)["notice"]
        return notice["template"].format(**notice["values"])

    def close(self):
        self.socket.close()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()
