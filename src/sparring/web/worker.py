"""The process that does heavy work for the app, at a low priority: training, a match, reviews, puzzles, or compiling.

It reads an order, and then questions, as lines of JSON, and writes its messages likewise. When its input ends, it saves
and stops, so it does not outlive a killed server.
"""

import contextlib
import dataclasses
import json
import logging
import os
import queue
import random
import signal
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import psutil

from sparring.arena.scoring import match_result
from sparring.catalog.agents import find_agent
from sparring.catalog.games import find_game
from sparring.catalog.levels import first_choice
from sparring.club.reviews import mistakes_of
from sparring.core.agent import optionally
from sparring.core.random import seed_or_new
from sparring.learn.loop import Training
from sparring.learn.metrics import Progress
from sparring.runs import contests, training
from sparring.runs.adoption import adopt_if_stronger
from sparring.study.library.library import Library
from sparring.study.library.query import Query
from sparring.study.puzzles.mining import Miner, mine
from sparring.study.puzzles.sources import sources_of
from sparring.table.history import History
from sparring.table.lesson import Lesson, Plan
from sparring.util import language, signals, stopping
from sparring.util.errors import SparringError
from sparring.util.language import tr

_UPDATE_SECONDS = 0.25


class _Server(logging.Handler):
    """Both ends of the talk with the server. The log's notices go there too."""

    def __init__(self) -> None:
        super().__init__()
        self._out = os.fdopen(os.dup(1), "w", encoding="utf-8")
        os.dup2(2, 1)  # What a user's game prints must not get among the messages.
        # On Windows, loading a library waits for as long as any thread is reading the standard input.
        self._in = os.fdopen(os.dup(0), encoding="utf-8")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self.order: dict[str, Any] = json.loads(self._in.readline())
        self.questions: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
        self.gone = threading.Event()
        self.on_gone: Callable[[], None] = lambda: os._exit(0)

    def listen(self) -> None:
        for line in self._in:
            self.questions.put(json.loads(line))
        self.gone.set()
        self.on_gone()

    def send(self, **message: object) -> None:
        with contextlib.suppress(OSError):
            print(json.dumps(message), file=self._out, flush=True)

    def emit(self, record: logging.LogRecord) -> None:
        self.send(notice=record.getMessage())


def _train(server: _Server) -> None:
    order, file = server.order, Path(server.order["file"])
    given = {key: order[key] for key in ("learner", "seconds", "threads", "against", "settings")}
    with training.set_up(training.Request(find_game(order["game"]), out=file, resume=file.exists(), **given)) as run:
        server.send(ready=True, learner=run.header.learner, all_settings=run.header.settings)
        points: int | None = None

        def report(progress: Progress) -> None:
            nonlocal points
            server.on_gone = lambda: None  # From now on there is something to save.
            header = run.header
            message: dict[str, object] = {"games": header.games, "moves": header.moves, "spent": header.seconds}
            if points != len(header.curve):
                points, message["curve"] = len(header.curve), [dataclasses.asdict(point) for point in header.curve]
            server.send(**message, notice=None)

        def between_rounds(progress: Progress) -> None:
            report(progress)
            while not server.questions.empty():
                _answer(server, run, server.questions.get())
            run.interrupted |= server.gone.is_set()

        training.run_and_keep(run, between_rounds)
        points = None
        report(run.progress)
        if order.get("adopt") and not run.interrupted:
            _challenge(server, run)
    server.send(state="paused" if run.interrupted else "done")


def _challenge(server: _Server, run: Training) -> None:
    answering = threading.Lock()

    def between_games(games: int) -> None:
        with answering:
            server.send(notice=tr("It is playing the present opponent. Games so far: {count}.", count=games))
            while not server.questions.empty():
                _answer(server, run, server.questions.get())

    stopping.signal.set(server.gone)
    between_games(0)
    adopted, report = adopt_if_stronger(run, between_games)
    server.send(adopted=adopted, adoption=report)


def _answer(server: _Server, run: Training, question: dict[str, Any]) -> None:
    try:
        if question["ask"] == "save":
            run.save()
            return server.send(reply=question["number"], answer=None)
        position, agent = find_game(question["game"]).parse(question["position"]), run.learner.examinee()
        optionally(agent, "reset", question["seed"])
        if question["ask"] == "choose":
            return server.send(reply=question["number"], answer=str(agent.choose(position)))
        ranked = optionally(agent, "analyse", position)
        server.send(reply=question["number"], answer=[(str(move), float(value)) for move, value in ranked])
    except SparringError as error:
        server.send(reply=question["number"], refusal=str(error))


def _match(server: _Server) -> None:
    order, told = server.order, 0.0
    game = find_game(order["game"])
    request = contests.Request(
        game, order["agents"], order["games"], random_moves=order["random_moves"], keeps_moves=False
    )
    with contests.set_up(request) as contest:
        server.send(ready=True)
        stopping.signal.set(server.gone)
        deadline = threading.Timer(order["seconds"], server.gone.set)
        deadline.daemon = True
        deadline.start()

        def report(games: int, *, final: bool = False) -> None:
            nonlocal told
            server.on_gone = lambda: None
            if (final or time.monotonic() - told > _UPDATE_SECONDS) and (result := match_result(contest)):
                keys = "wins", "draws", "losses", "score", "interval"
                scores = [{key: getattr(agent, key) for key in keys} for agent in result.agents]
                server.send(games=games, results=scores, notice=None)
                told = time.monotonic()

        with contextlib.suppress(stopping.Stopped):
            contest.play(1, report)
        report(len(contest.outcomes), final=True)
    server.send(state="done")


def _review(server: _Server) -> None:
    server.send(ready=True)
    while question := server.questions.get():
        try:
            game = find_game(question["game"])
            start = game.start() if question["start"] is None else game.parse(question["start"])
            server.send(reply=question["number"], answer=mistakes_of(start, question["moves"], question["seat"]))
        except SparringError as error:
            server.send(reply=question["number"], refusal=str(error))


def _mine(server: _Server) -> None:
    order, game, seed = server.order, find_game(server.order["game"]), seed_or_new(None)
    miner, query = Miner(game, seed, known=order["known"]), Query(game, order["player"], origin=order["origin"])
    games = Library(History()).shuffled(query, random.Random(seed)) if order["library"] else None
    sources = miner.self_play() if games is None else sources_of(games, game)
    for puzzle in mine(miner, sources, order["count"], order["seconds"], lambda *_: None):
        server.send(puzzle=puzzle)


def _warm_up(server: _Server) -> None:
    """Leave in the disk cache what the first games will need."""
    server.send(ready=True)
    for agent in ("level-2", "best:time=10ms"):
        for name, text in server.order["games"].items():
            server.send(warming=name, notice=None)
            with contextlib.suppress(SparringError):
                game = find_game(text)
                player, position = find_agent(agent, game, 0), first_choice(game)
                optionally(player, "analyse", position)
                player.choose(position)
    Lesson(Plan()).boxes.prepare()
    server.send(state="done", notice=None)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The server hears Ctrl-C too, and closes the input.
    signals.outlast_window()
    with contextlib.suppress(psutil.Error):
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 15))
    server = _Server()
    logging.getLogger("sparring").addHandler(server)
    threading.Thread(target=server.listen, daemon=True).start()
    with language.on_page(server.order["language"]):
        try:
            jobs = {"training": _train, "match": _match, "reviews": _review, "puzzles": _mine, "warm-up": _warm_up}
            jobs[server.order["kind"]](server)
        except SparringError as error:
            server.send(state="failed", error=str(error))
    os._exit(0)  # The listening thread holds the input's lock, which an orderly exit would wait for.


if __name__ == "__main__":
    main()
