"""The `sparring` command: its list of commands, and what becomes of errors.

Each command imports the engine only when it runs, so that `--help` stays quick.
"""

import contextlib
import copy
import gc
import itertools
import logging
import os
import pkgutil
import sys
from typing import Annotated

import typer

from sparring.cli import output, parsing, serve, streams
from sparring.cli.help import usage_error
from sparring.util import language, shell, signals, threads
from sparring.util.errors import GameError, SparringError, UnsolvedError, os_cause, unknown
from sparring.util.language import tr
from sparring.util.version import VERSION

_OBJECTS_A_COLLECTION = 50_000  # Importing Numba makes many that stay, and collecting them more often frees nothing.

app = typer.Typer(
    name="sparring",
    cls=parsing.Group,
    help="Game opponents that teach themselves on a laptop, then play you. Alone, it opens the app in the browser.",
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 110},
)
# In the order of `--help`. Each is the function of that name, in the module of that name or else in the one given here.
_COMMANDS = (
    *("serve", "games", "play", "train", "compare", "info", "boxes", "match", "tournament", "replay", "analyse"),
    *("solve", "check", "perft", "engine", "endgames", "convert", "see", "table", "clips", "doctor"),
    *("export", "puzzles", "problem", "practise", "drill"),
)
_MODULES = {"tournament": "match", "solve": "analyse", "perft": "check", "endgames": "engine"}
_MODULES |= {"puzzles": "coach.puzzles", "problem": "coach.puzzles", "practise": "coach.practice"}
_MODULES |= {"drill": "coach.practice"}
# Each has its commands in the module of its name in `coach`.
_GROUPS = {
    "library": ("Keep games, and search them by player, event or position.", "add find show"),
    "pupils": (
        "Keep a class: its cards, mistakes, ratings and homework.",
        "add list change cards report homework give export erase",
    ),
    "club": ("Run a club's tournament between people.", "new pair result withdraw end table delete"),
}
for name in _COMMANDS:
    app.command(cls=parsing.Command)(pkgutil.resolve_name(f"sparring.cli.{_MODULES.get(name, name)}:{name}"))
for name, (about, members) in _GROUPS.items():
    app.add_typer(group := typer.Typer(cls=parsing.Group, help=about, rich_markup_mode=None), name=name)
    for member in members.split():
        function = "listed" if member == "list" else member
        group.command(member, cls=parsing.Command)(pkgutil.resolve_name(f"sparring.cli.coach.{name}:{function}"))


@app.callback(invoke_without_command=True)
def _top(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
    spoken: Annotated[
        str | None,
        typer.Option(
            "--language", metavar="en|ru", help="Of the games, the help and file errors. By default the system's."
        ),
    ] = None,
) -> None:
    if version:
        typer.echo(f"sparring {VERSION}")
        raise typer.Exit
    if spoken is not None and not language.known(spoken):
        raise unknown("language", spoken, language.LANGUAGES)
    if context.invoked_subcommand is None:
        serve.serve()


def run(arguments: list[str]) -> int:
    """Run one command line, and return its exit status."""
    arguments = _language_first(arguments)
    with output.command(as_json="--json" in arguments), language.speaking(_language_of(arguments)):
        return _run(arguments)


def _language_first(arguments: list[str]) -> list[str]:
    """`--language` is an option of `sparring` itself, but people also write it among a command's."""
    for at, word in enumerate(itertools.takewhile(lambda word: word != "--", arguments)):
        option, equals, _ = word.partition("=")
        if option == "--language":
            end = at + (1 if equals else 2)
            return [*arguments[at:end], *arguments[:at], *arguments[end:]] if end <= len(arguments) else [word]
    return arguments


def _language_of(arguments: list[str]) -> str:
    """Read before Typer parses anything, since its help and its errors need it."""
    words = [
        part
        for word in itertools.takewhile(lambda word: word not in (*_COMMANDS, *_GROUPS), arguments)
        for part in word.split("=", 1)
    ]
    asked = next((language.known(value) for option, value in itertools.pairwise(words) if option == "--language"), None)
    return asked or language.of_the_system()


def _app_for(arguments: list[str]) -> typer.Typer:
    """Without the other commands, if the first word names one. Typer would build them all before it runs any."""
    if not arguments or arguments[0] not in _COMMANDS:
        return app
    alone = copy.copy(app)
    alone.registered_commands, alone.registered_groups = [app.registered_commands[_COMMANDS.index(arguments[0])]], []
    return alone


def _run(arguments: list[str]) -> int:
    notices, log = output.Notices(), logging.getLogger("sparring")
    log.addHandler(notices)
    try:
        status = _app_for(arguments)(arguments, prog_name="sparring", standalone_mode=False) or 0
    except SparringError as error:
        output.fail(str(error))
        return output.FAILED if isinstance(error, UnsolvedError | GameError) else output.MISTAKE
    except typer.TyperException as error:
        message = error.format_message() if hasattr(error, "format_message") else str(error)
        command = getattr(getattr(error, "ctx", None), "command_path", "sparring")
        output.fail(usage_error(message, command))
        return output.MISTAKE
    except OSError as error:
        with contextlib.suppress(OSError):  # It may be the output itself that failed.
            trouble = f"{os_cause(error)}: {error.filename}" if error.filename else os_cause(error)
            output.fail(tr("{cause}. Check the disk, and where the output goes.", cause=trouble))
        return output.MISTAKE
    except streams.Unread:
        return output.FAILED
    except (KeyboardInterrupt, typer.Abort):
        status = output.INTERRUPTED
    except Exception as error:
        from sparring.util.user_code import blame, cause, ran_user_code

        if not ran_user_code(error):
            raise
        output.fail(f"{blame(error)}: {cause(error)}. Mend that line; `sparring check` may say more.")
        return output.FAILED
    finally:
        log.removeHandler(notices)
    if status == output.INTERRUPTED:
        output.interrupted()
    return int(status)


def main() -> None:
    """The entry point."""
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    streams.prepare()
    signals.interrupt_once()
    status = output.INTERRUPTED
    with contextlib.suppress(KeyboardInterrupt):  # Another may come while the first is being reported.
        status = run(shell.expanded(sys.argv[1:]))
    if status == output.INTERRUPTED or threads.compiling():
        # A thread may still be inside the compiler, where an orderly shutdown would wait for it or crash it.
        with contextlib.suppress(OSError, KeyboardInterrupt):
            sys.stdout.flush()
        os._exit(status)
    sys.exit(status)
