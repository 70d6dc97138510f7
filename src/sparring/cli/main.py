"""The `sparring` command: its list of commands, and what becomes of errors.

Each command imports the engine only when it runs, so that `--help` stays quick.
"""

import contextlib
import logging
import os
import sys
from typing import Annotated

import typer

import sparring
from sparring.cli import (
    analyse,
    boxes,
    check,
    clips,
    compare,
    convert,
    doctor,
    engine,
    games,
    info,
    match,
    output,
    play,
    replay,
    see,
    serve,
    streams,
    table,
    train,
)
from sparring.core import language, signals
from sparring.core.errors import GameError, SparringError, UnsolvedError, unknown

app = typer.Typer(
    name="sparring",
    help="Game opponents that teach themselves on a laptop, then play you. Alone, it opens the app in the browser.",
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 110},
)
_COMMANDS = games.games, play.play, train.train, compare.compare, info.info, boxes.boxes, match.match, match.tournament
for command in (
    serve.serve,
    *_COMMANDS,
    replay.replay,
    analyse.analyse,
    analyse.solve,
    check.check,
    check.perft,
    engine.engine,
    engine.endgames,
    convert.convert,
    see.see,
    table.table,
    clips.clips,
    doctor.doctor,
):
    app.command()(command)


@app.callback(invoke_without_command=True)
def _top(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
    spoken: Annotated[
        str | None, typer.Option("--language", metavar="en|ru", help="Of the games' messages. By default the system's.")
    ] = None,
) -> None:
    if version:
        typer.echo(f"sparring {sparring.__version__}")
        raise typer.Exit
    if spoken is not None:
        if not (code := language.known(spoken)):
            raise unknown("language", spoken, language.LANGUAGES)
        context.with_resource(language.speaking(code))
    if context.invoked_subcommand is None:
        serve.serve()


def run(arguments: list[str]) -> int:
    """Run one command line, and return its exit status."""
    with output.command(as_json="--json" in arguments), language.speaking(language.of_the_system()):
        return _run(arguments)


def _run(arguments: list[str]) -> int:
    notices, log = output.Notices(), logging.getLogger("sparring")
    log.addHandler(notices)
    try:
        status = app(arguments, prog_name="sparring", standalone_mode=False) or 0
    except SparringError as error:
        output.fail(str(error))
        return output.FAILED if isinstance(error, UnsolvedError | GameError) else output.MISTAKE
    except typer.TyperException as error:
        message = error.format_message() if hasattr(error, "format_message") else str(error)
        command = getattr(getattr(error, "ctx", None), "command_path", "sparring")
        output.fail(f"{message.rstrip('.')}{'' if message.endswith('?') else '.'} See `{command} --help`.")
        return output.MISTAKE
    except OSError as error:
        with contextlib.suppress(OSError):  # It may be the output itself that failed.
            output.fail(f"{error}. Check the disk, and where the output goes.")
        return output.MISTAKE
    except streams.Unread:
        return output.FAILED
    except (KeyboardInterrupt, typer.Abort):
        status = output.INTERRUPTED
    except Exception as error:
        from sparring.core.user_code import blame, cause, ran_user_code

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
    streams.prepare()
    signals.interrupt_once()
    status = output.INTERRUPTED
    with contextlib.suppress(KeyboardInterrupt):  # Another may come while the first is being reported.
        status = run(sys.argv[1:])
    if status == output.INTERRUPTED:
        # A thread may still be inside the compiler, where an orderly shutdown would wait for it or crash it.
        with contextlib.suppress(OSError, KeyboardInterrupt):
            sys.stdout.flush()
        os._exit(status)
    sys.exit(status)
