"""Opens the app for a command, and tells people where it is."""

import contextlib
import io
import os
import socket
import sys
import threading
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sparring.cli import output
from sparring.util.language import tr
from sparring.util.settings import require
from sparring.web import network
from sparring.web.site import Site


class Links(NamedTuple):
    own: str
    pupils: list[str]


class App(NamedTuple):
    """`names` are the host names that it answers to."""

    site: Site
    listener: socket.socket
    names: Sequence[str]

    def links(self, page: str) -> Links:
        keys, addresses = self.site.keys, network.addresses(self.listener)
        pupils = [f"{address}/{page}?key={keys.pupils}" for address in addresses if keys.pupils]
        return Links(f"{addresses[0]}/{page}?key={keys.teacher}", pupils)

    def browse(self, page: str) -> None:
        """Without a screen, `webbrowser` would start a text browser over the command's own output."""
        import webbrowser

        if sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
            link = f"{self.site.address}/{page}?key={self.site.keys.new_ticket()}"
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()


@contextlib.contextmanager
def opened(
    host: str, port: int | None, files: Sequence[str] = (), *, classroom: bool = False, new_secrets: bool = False
) -> Iterator[App]:
    require("--port", port, 0, 65535)
    with network.listen(host, port) as listener:
        shared = classroom or not network.is_private(listener)
        with contextlib.closing(Site(files, classroom=shared, new_secrets=new_secrets)) as site:
            site.address = network.addresses(listener)[0]
            yield App(site, listener, network.own_names(host) if shared else ())


def announce(links: Links) -> None:
    if not links.pupils:
        output.say(tr("Sparring is at {link}  Ctrl-C stops it.", link=links.own))
        return
    output.say(tr("For the class: {link}", link=links.pupils[0]))
    output.picture(_qr_code(links.pupils[0]))
    for other in links.pupils[1:]:
        output.say(tr("On another network: {link}", link=other))
    output.say(tr("For the teacher alone: {link}", link=links.own))
    output.say(tr("Ctrl-C stops it."))


def _qr_code(link: str) -> str:
    import segno

    blocks = (sys.stdout.encoding or "").lower().startswith("utf")
    segno.make(link, micro=False).terminal(picture := io.StringIO(), border=2, compact=blocks)
    return picture.getvalue().rstrip("\n")
