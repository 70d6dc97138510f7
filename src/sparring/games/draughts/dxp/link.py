"""A TCP connection that carries DXP's messages, each ended by a zero byte."""

import re
import socket
import time
from urllib.parse import urlsplit

from sparring.arena.outside.process import ProgramFailed
from sparring.util import stopping
from sparring.util.errors import SettingError

USUAL_PORT = 27531
LOOPBACK = "127.0.0.1"
_HOST = re.compile(r"[\w%:-]+(?:\.[\w%-]+)*\.?")  # A name, or an address of either version.
_LONGEST = 127
_MOST_HELD = 1 << 12
_SENDING_SECONDS = 5.0


def read_address(text: str) -> tuple[str, int]:
    """From `HOST:PORT`, or either alone."""
    try:
        parts = urlsplit(f"//{':' * text.strip().isdecimal()}{text.strip()}")
        host, more = (parts.hostname or LOOPBACK).encode("idna").decode(), parts.path or parts.query or parts.fragment
        if parts.netloc and "@" not in parts.netloc and not more and _HOST.fullmatch(host):
            return host, USUAL_PORT if parts.port is None else parts.port
    except ValueError:
        pass
    raise SettingError(f"{text!r} is not an address. Give a host and a port, such as {LOOPBACK}:{USUAL_PORT}.")


def written(address: tuple[str, int]) -> str:
    return f"[{address[0]}]:{address[1]}" if ":" in address[0] else f"{address[0]}:{address[1]}"


def _printable(text: str) -> str:
    return re.sub("[^ -~]", "?", text)


class Link:
    """It raises `ProgramFailed` once the other end has gone. Two messages in a row are sent `gap` seconds apart."""

    def __init__(self, connection: socket.socket, gap: float = 0.0) -> None:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._connection, self._held = connection, b""
        self._gap, self._quiet_until = gap, 0.0

    def send(self, message: str) -> None:
        time.sleep(max(self._quiet_until - time.monotonic(), 0))
        self._quiet_until = time.monotonic() + self._gap
        self._connection.settimeout(_SENDING_SECONDS)
        try:
            self._connection.sendall(f"{_printable(message[:_LONGEST])}\0".encode())
        except OSError:
            raise ProgramFailed("dropped the link") from None

    def receive(self, deadline: float) -> str | None:
        """The next message, or None if there is none by the deadline, which goes by `time.monotonic`."""
        while (left := deadline - time.monotonic()) > 0:
            stopping.check()
            message, ended, rest = self._held.partition(b"\0")
            if ended:
                self._held, self._quiet_until = rest, 0.0
                return _printable(message.decode("latin-1").lstrip("\r\n"))
            if len(message) > _MOST_HELD:
                raise ProgramFailed("sent something that is not DXP")
            self._held += self._read(min(left, stopping.POLL_SECONDS))
        return None

    def _read(self, seconds: float) -> bytes:
        self._connection.settimeout(seconds)
        try:
            if data := self._connection.recv(_MOST_HELD):
                return data
        except TimeoutError:
            return b""
        except OSError:
            pass
        raise ProgramFailed("dropped the link")

    def close(self) -> None:
        self._connection.close()
