"""A club's changes through the app's API, for durability.py. Each clerk knows what must be stored afterwards."""

import contextlib
import json
import random
import sqlite3
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any

import httpx

import sparring
from sparring.club.practice import Practice
from sparring.study.puzzles.files import shipped
from sparring.table.autosave import OWNER
from sparring.table.history import History

GAME = "connect-four"
NAMES = "Ann", "Bo", "Cy", "Di", "Ed", "Flo"
Facts = Mapping[Hashable, object]


class Clerk(ABC):
    """`facts` are what the server has acknowledged. A change without an answer may be there or not, but not in part."""

    def __init__(self, home: Path) -> None:
        self.home, self.chance, self.acknowledged, self.begun = home, random.Random(1), 0, 0
        self.facts, self.in_doubt = dict[Hashable, object](), dict[Hashable, object]()

    @abstractmethod
    def some_changes(self, http: httpx.Client, name: str) -> None:
        """Under a name that is new."""

    @abstractmethod
    def stored(self, http: httpx.Client) -> Facts: ...

    def work(self, http: httpx.Client, rounds: int = 10**9) -> httpx.Response | None:
        """Until the server is gone, or refuses. Returns the refusal."""
        try:
            for _ in range(rounds):
                self.begun += 1
                self.some_changes(http, f"n{self.begun:06}")
        except httpx.HTTPStatusError as refusal:
            self.in_doubt.clear()
            return refusal.response
        except httpx.TransportError:
            pass
        return None

    def change(self, http: httpx.Client, request: str, key: Hashable, value: object, **content: Any) -> Any:
        self.in_doubt = {key: value}
        answer = http.request(*request.split(), **content).raise_for_status().json()
        self.facts[key], self.in_doubt, self.acknowledged = value, {}, self.acknowledged + 1
        return answer

    def wrong(self, http: httpx.Client) -> int:
        """How many things are lost, or half made, or made though they were refused."""
        found, count = self.stored(http), 0
        for key in {*self.facts, *self.in_doubt, *found}:
            count += found.get(key) not in (known := self.facts.get(key), self.in_doubt.get(key, known))
        self.facts, self.in_doubt = dict(found), {}
        return count


class Pupils(Clerk):
    def some_changes(self, http: httpx.Client, name: str) -> None:
        listed = {"names": "\n".join(NAMES), "class": name}
        first, second, *_ = self.change(http, "POST /pupils", name, {*NAMES}, json=listed)["added"]
        self.change(http, f"PATCH /pupils/{first['id']}", name, {"Gil", *NAMES[1:]}, json={"name": "Gil"})
        self.change(http, f"DELETE /pupils/{second['id']}", name, {"Gil", *NAMES[2:]})

    def stored(self, http: httpx.Client) -> Facts:
        classes = defaultdict[Hashable, set[str]](set)
        for pupil in read(http, "/pupils")["pupils"]:
            classes[pupil["class"]].add(pupil["name"])
        return classes


class Tournaments(Clerk):
    """Each fact is a tournament's results, round by round."""

    def some_changes(self, http: httpx.Client, name: str) -> None:
        asked, boards = {"name": name, "game": GAME, "names": "\n".join(NAMES)}, len(NAMES) // 2
        results: list[str | None] = [None] * boards
        made = self.change(http, "POST /tournaments", name, results, json=asked)
        for number in range(made["length"] * boards):
            if number == len(results):
                self.change(http, f"POST /tournaments/{made['id']}/rounds", name, results := results + [None] * boards)
            entered = {"board": number % boards + 1, "result": self.chance.choice(["1-0", "1/2-1/2", "0-1"])}
            results = [*results[:number], entered["result"], *results[number + 1 :]]
            self.change(http, f"POST /tournaments/{made['id']}/results", name, results, json=entered)

    def stored(self, http: httpx.Client) -> Facts:
        each = [read(http, f"/tournaments/{one['id']}") for one in read(http, "/tournaments")["tournaments"]]
        return {one["name"]: [board["result"] for boards in one["rounds"] for board in boards] for one in each}


class Puzzles(Clerk):
    """Each fact is whether a try at a puzzle is missed and done. One that has only been set counts for nothing."""

    def some_changes(self, http: httpx.Client, name: str) -> None:
        tried = http.post("/puzzles/next", json={"game": GAME}).raise_for_status().json()
        place, missed = f"POST /puzzles/attempts/{tried['id']}", tried["missed"]
        solution = next(one.solution for one in shipped(sparring.game(GAME)) if one.position == tried["position"])
        if not missed:
            wrong = next(move for move in sparring.game(GAME).parse(tried["position"]).moves() if move != solution[0])
            self.change(http, f"{place}/moves", tried["id"], (True, False), json={"move": str(wrong)})
        self.change(http, f"{place}/resign", tried["id"], (True, True))

    def stored(self, http: httpx.Client) -> Facts:
        with contextlib.closing(History(self.home / "history.sqlite")) as history:
            return {one.id: (one.missed, bool(one.done)) for one in Practice(history, OWNER).attempts("missed")}


class Games(Clerk):
    """Each fact is how many games a player has in the library: a file's, or one that was saved from the board."""

    def some_changes(self, http: httpx.Client, name: str) -> None:
        self.change(http, "POST /library/files", (GAME, name), len(NAMES), content=record(name, len(NAMES)))
        sheet = {"game": "draughts", "tags": {"White": name}, "moves": [{"move": "c3-d4", "comment": "A note."}]}
        self.change(http, "POST /library/analyses", ("draughts", name), 1, json=sheet)

    def stored(self, http: httpx.Client) -> Facts:
        """They are looked for by their first position, so the index must have them too."""
        counts = defaultdict[Hashable, int](int)
        for game in (GAME, "draughts"):
            skip, start = 0, str(sparring.game(game).start())
            while page := read(http, "/library", game=game, position=start, skip=skip)["games"]:
                skip += len(page)
                for one in page:
                    counts[game, one["players"][0]] += 1
        return counts


CLERKS = {"Pupils": Pupils, "Tournaments": Tournaments, "Tries at puzzles": Puzzles, "The library": Games}


def read(http: httpx.Client, path: str, **asked: Any) -> Any:
    return http.get(path, params=asked).raise_for_status().json()


def record(player: str, games: int) -> str:
    """Of different games, too short to be over."""
    lines = (
        {"game": GAME, "seats": [player, "Bo"], "moves": [str(1 + number // 7**ply % 7) for ply in range(6)]}
        for number in range(games)
    )
    return "".join(f"{json.dumps(line)}\n" for line in lines)


def opens_whole(home: Path) -> bool:
    for path in home.glob("*.sqlite"):
        with contextlib.closing(sqlite3.connect(path)) as db:
            if [*db.execute("PRAGMA integrity_check"), *db.execute("PRAGMA foreign_key_check")] != [("ok",)]:
                return False
    return True
