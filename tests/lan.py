"""Two computers and the link between them, made of Linux network namespaces."""

import contextlib
import ctypes
import os
import shutil
import subprocess
from pathlib import Path

import pytest

CARD, NOBODY = "eth0", "02:00:00:00:00:99"
CLONE_NEWNET = 0x40000000


def _enter(namespace):
    if ctypes.CDLL(None, use_errno=True).setns(namespace.fileno(), CLONE_NEWNET):
        raise OSError(ctypes.get_errno(), "setns")


class Host:
    def __init__(self, name, address):
        self.name, self.address = f"sparring-{os.getpid()}-{name}", address

    def ip(self, words):
        subprocess.run(["ip", "-netns", self.name, *words.split()], check=True)

    @contextlib.contextmanager
    def inside(self):
        """The sockets that this thread opens meanwhile, and the programs that it starts, are this host's for good."""
        with open("/proc/thread-self/ns/net") as outside, open(f"/run/netns/{self.name}") as own:
            _enter(own)
            try:
                yield
            finally:
                _enter(outside)

    def set_tcp(self, **settings):
        with self.inside():
            for name, value in settings.items():
                Path(f"/proc/sys/net/ipv4/tcp_{name}").write_text(str(value))

    def is_sending_to(self, other):
        """Whether any connection has bytes that are not yet acknowledged."""
        command = ["ss", "--net", self.name, "--no-header", "--tcp", "state", "established", "dst", other.address]
        return any(int(line.split()[1]) for line in subprocess.check_output(command).splitlines())

    @contextlib.contextmanager
    def unheard_by(self, other):
        """All that this host sends is lost, and neither end is told: as with a poor radio link."""
        self.ip(f"neighbour replace {other.address} lladdr {NOBODY} dev {CARD}")
        try:
            yield
        finally:
            self.ip(f"neighbour delete {other.address} dev {CARD}")

    @contextlib.contextmanager
    def unplugged(self):
        self.ip(f"link set {CARD} down")
        try:
            yield
        finally:
            self.ip(f"link set {CARD} up")


@contextlib.contextmanager
def linked_hosts():
    """Two hosts that reach each other and nothing else."""
    if not shutil.which("ip"):
        pytest.skip("Network namespaces need Linux and iproute2")
    one, other = hosts = Host("one", "192.0.2.1"), Host("other", "192.0.2.2")
    with contextlib.ExitStack() as made:
        for host in hosts:
            if (added := subprocess.run(["ip", "netns", "add", host.name], capture_output=True, text=True)).returncode:
                pytest.skip(f"This account cannot make a network namespace: {added.stderr.strip()}")
            made.callback(subprocess.run, ["ip", "netns", "delete", host.name], check=True)
        one.ip(f"link add {CARD} type veth peer name {CARD} netns {other.name}")
        for host in hosts:
            # An IPv6 address would come seconds later, and Chromium drops its requests at any change of address.
            host.ip(f"link set {CARD} addrgenmode none")
            host.ip(f"address add {host.address}/24 dev {CARD}")
            host.ip(f"link set {CARD} up")
            host.ip("link set lo up")
        yield hosts
