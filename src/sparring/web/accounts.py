"""Whether a connection comes from the account that runs the server. Where that cannot be told, it does not."""

import contextlib
import ipaddress
import os
import socket
import struct
import sys
from pathlib import Path

import psutil

Address = tuple[str, int]

_last_found = 0  # A browser asks again and again, so its process is looked at first.


def is_own(client: Address, server: Address) -> bool:
    """Whether this account holds the socket that connects `client` to `server`."""
    if sys.platform == "linux":
        return _in_socket_table(client, server, os.geteuid())
    return _in_own_process(client, server)


def _in_socket_table(client: Address, server: Address, user: int) -> bool:
    """Linux names each socket's user, even where a sandboxed browser hides its open files."""
    for table, family in (("tcp", socket.AF_INET), ("tcp6", socket.AF_INET6)):
        with contextlib.suppress(OSError):
            ends = f" {_as_listed(client, family)} {_as_listed(server, family)} "
            if rest := Path("/proc/net", table).read_text("ascii").partition(ends)[2]:
                _state, _queues, _timer, _retries, uid, _timeout, inode = rest.split(maxsplit=7)[:7]
                return int(uid) == user and inode != "0"  # A closed socket has no inode, and is listed as root's.
    return False


def _as_listed(address: Address, family: socket.AddressFamily) -> str:
    """In hexadecimal, with each word of the host in the machine's own byte order."""
    host, port = address
    packed = socket.inet_pton(family, f"::ffff:{host}" if family == socket.AF_INET6 and ":" not in host else host)
    return "".join(f"{word:08X}" for (word,) in struct.iter_unpack("=I", packed)) + f":{port:04X}"


def _in_own_process(client: Address, server: Address) -> bool:
    """Windows and macOS show the sockets of an account's own processes. The newest are the likeliest."""
    global _last_found
    ends, user = [_plain(client), _plain(server)], psutil.Process().username()
    for pid in sorted(psutil.pids(), key=lambda pid: (pid != _last_found, -pid)):
        with contextlib.suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            sockets = process.net_connections("tcp") if process.username() == user else []
            if any(one.raddr and [_plain(one.laddr), _plain(one.raddr)] == ends for one in sockets):
                _last_found = pid
                return True
    return False


def _plain(address: Address) -> Address:
    host = ipaddress.ip_address(address[0])
    return str(getattr(host, "ipv4_mapped", None) or host), address[1]
