"""`sparring serve`."""

import gc
from typing import Annotated

import typer

from sparring.cli import options, output


def serve(
    files: Annotated[
        list[str] | None, typer.Argument(metavar="[FILE.py]...", help="Games of your own, to add to the gallery.")
    ] = None,
    host: options.Host = "127.0.0.1",
    port: options.Port = None,
    browser: options.Browser = True,
    classroom: Annotated[
        bool, typer.Option("--classroom", help="Ask even your own account for a secret, as behind a tunnel.")
    ] = False,
    new_secrets: Annotated[bool, typer.Option("--new-secrets", help="Make the old links stop working.")] = False,
    warm_up: Annotated[bool, typer.Option(help="Compile the opponents in the background, ahead of their use.")] = True,
    as_json: options.Json = False,
) -> None:
    """Open the app in the browser. This is what `sparring` alone does."""
    gc.disable()  # Collecting during the imports frees nothing, and takes a fifth of the start.
    try:
        from sparring.cli import hosting
        from sparring.web import serving
    finally:
        gc.freeze()  # Nor need a later collection walk through them, and stall every game.
        gc.enable()

    with hosting.opened(host, port, files or (), classroom=classroom, new_secrets=new_secrets) as app:

        def announce() -> None:
            links = app.links("")
            if not output.answer({"link": links.own, "class_link": next(iter(links.pupils), None)}):
                hosting.announce(links)
            if browser:
                app.browse("")

        serving.serve(app.site, app.listener, app.names, warm_up, announce)
