"""`sparring serve`."""

from __future__ import annotations

import contextlib
import gc
import io
import sys
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from sparring.cli import options, output
from sparring.core.language import tr
from sparring.core.settings import require

if TYPE_CHECKING:
    from sparring.web.visitors import Secrets


def serve(
    files: Annotated[
        list[str] | None, typer.Argument(metavar="[FILE.py]...", help="Games of your own, to add to the gallery.")
    ] = None,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. 0.0.0.0 opens it to a classroom, with a secret.")
    ] = "127.0.0.1",
    port: Annotated[int | None, typer.Option(metavar="N", help="By default 8584, or the next that is free.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the page.")] = True,
    classroom: Annotated[
        bool, typer.Option("--classroom", help="Ask for the secrets on 127.0.0.1 too, as behind a tunnel.")
    ] = False,
    new_secrets: Annotated[bool, typer.Option("--new-secrets", help="Make the old links stop working.")] = False,
    warm_up: Annotated[bool, typer.Option(help="Compile the opponents in the background, ahead of their use.")] = True,
    as_json: options.Json = False,
) -> None:
    """Open the app in the browser. This is what `sparring` alone does."""
    gc.disable()  # Collecting during the imports frees nothing, and takes a fifth of the start.
    try:
        from sparring.web import network, serving
        from sparring.web.site import Site
    finally:
        gc.freeze()  # Nor need a later collection walk through them, and stall every game.
        gc.enable()

    require("--port", port, 0, 65535)
    with network.listen(host, port) as server:
        shared = classroom or not network.is_private(server)
        with contextlib.closing(Site(files or (), classroom=shared, new_secrets=new_secrets)) as site:
            addresses = network.addresses(server)
            site.address = addresses[0]
            own = f"{site.address}/" + (f"?key={site.keys.teacher}" if site.keys else "")

            def announce() -> None:
                _announce(own, addresses, site.keys)
                if browser:
                    threading.Thread(target=_open, args=(own,), daemon=True).start()

            serving.serve(site, server, network.own_names(host) if shared else (), warm_up, announce)


def _announce(own: str, addresses: Sequence[str], keys: Secrets | None) -> None:
    links = [f"{address}/?key={keys.pupils}" for address in addresses] if keys else []
    if output.answer({"link": own, "class_link": next(iter(links), None)}):
        return
    if not links:
        output.say(tr("Sparring is at {link}  Ctrl-C stops it.", link=own))
        return
    output.say(tr("For the class: {link}", link=links[0]))
    output.say(_qr_code(links[0]))
    for other in links[1:]:
        output.say(tr("On another network: {link}", link=other))
    output.say(tr("For the teacher alone: {link}", link=own))
    output.say(tr("Ctrl-C stops it."))


def _qr_code(link: str) -> str:
    import segno

    blocks = (sys.stdout.encoding or "").lower().startswith("utf")
    segno.make(link, micro=False).terminal(picture := io.StringIO(), border=2, compact=blocks)
    return picture.getvalue().rstrip("\n")


def _open(link: str) -> None:
    """Without a screen, the module would start a text browser over the server's own output."""
    import os
    import webbrowser

    if sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        webbrowser.open(link)
