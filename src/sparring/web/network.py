"""Where the server listens, and how other devices reach it."""

import errno
import ipaddress
import socket

import psutil

from sparring.util.errors import SettingError

USUAL_PORT = 8584
_PORTS_TRIED = 20


def listen(host: str, port: int | None) -> socket.socket:
    """Without a port, the usual one or the next that is free."""
    host = host.strip().strip("[]")
    for number in [port] if port is not None else range(USUAL_PORT, USUAL_PORT + _PORTS_TRIED):
        try:
            server = socket.create_server((host, number), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
            # Its connections inherit this. Without it, each answer's body waits 40 ms for its headers' acknowledgement.
            server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return server
        except (OSError, TypeError, UnicodeError) as error:
            code = getattr(error, "errno", None)
            if code == errno.EACCES and port is not None:
                raise SettingError(f"Port {number} is not allowed to you. Choose one above 1023 with --port.") from None
            if code not in (errno.EADDRINUSE, errno.EACCES):  # Windows reserves some ports for itself.
                raise SettingError(
                    f"{host!r} is not an address of this computer. Give --host 0.0.0.0 for all, or leave it out."
                ) from None
    raise SettingError(f"Port {port or USUAL_PORT} is in use, perhaps by another Sparring. Choose another with --port.")


def is_private(server: socket.socket) -> bool:
    """Whether only this computer can reach it."""
    return ipaddress.ip_address(server.getsockname()[0]).is_loopback


def addresses(server: socket.socket) -> list[str]:
    """Where browsers find it, the likeliest first."""
    host, port = server.getsockname()[:2]
    hosts = (_own_addresses() or ["127.0.0.1"]) if ipaddress.ip_address(host).is_unspecified else [host]
    return [f"http://{f'[{one}]' if ':' in one else one}:{port}" for one in hosts]


def own_names(host: str) -> list[str]:
    name = socket.gethostname()
    return [host, name, f"{name.partition('.')[0]}.local"]


def _own_addresses() -> list[str]:
    """Containers and virtual machines mostly have addresses that begin with 172, so those come last."""
    up = {name for name, card in psutil.net_if_stats().items() if card.isup}
    cards = [one for name, card in psutil.net_if_addrs().items() if name in up for one in card]
    found = [ipaddress.ip_address(one.address) for one in cards if one.family == socket.AF_INET]
    usable = [str(address) for address in found if not (address.is_loopback or address.is_link_local)]
    return sorted(usable, key=lambda address: address.startswith("172."))
