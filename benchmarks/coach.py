"""The coach: how sound its puzzles are, how soon it finds them, its library, and a class that solves and plays."""

import asyncio
import random
import re
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import numpy as np
from app import PAUSE, PUPILS, Times, enter, pupil, spread
from common import Trial, begin_table, outside, row, run_parts, serving, whole_command

import sparring
from sparring.games.draughts.moves import origin_of, target_of
from sparring.games.registry import profile_of
from sparring.games.tactics import WINNING, positions_of
from sparring.jit.kernels import compiled
from sparring.study.puzzles.files import shipped
from sparring.study.puzzles.mining import CHECKING_SECONDS

SAMPLES = {"draughts": 150, "draughts:variant=international": 150, "draughts:variant=english": 50}
SAMPLES |= {"connect-four": 300, "othello": 300}
GAMES, SEARCHES = 100_000, 200
SECONDS, BACKLOG = 60, 60


def sound_puzzles(name: str) -> list[object]:
    game = sparring.game(name)
    agent = sparring.agent(profile_of(game).tactics.judge(10 * CHECKING_SECONDS), game)
    sample, sound = random.Random(1).sample(shipped(game), SAMPLES[name]), 0
    for puzzle in sample:
        steps = zip(positions_of(game.parse(puzzle.position), puzzle.solution), puzzle.solution, strict=False)
        own = [(position, move) for position, move in list(steps)[::2] if len(position.moves()) > 1]
        sound += all(
            [one for one, value in agent.analyse(position) if value >= WINNING] == [move] for position, move in own
        )
    return [f"`{name}`", len(sample), f"{sound / len(sample):.1%}"]


def soundness(_: Trial) -> None:
    """A new agent, with ten times the nodes, must find just the solution's move winning wherever there is a choice."""
    begin_table("Shipped puzzles", "Sampled", "Still unique and winning")
    with ThreadPoolExecutor(2) as threads:
        for cells in threads.map(sound_puzzles, SAMPLES):
            row(cells)


def sheet(trial: Trial) -> None:
    """The first run has an empty cache and no tablebases."""
    begin_table("Ten puzzles from `ussr1947.pdn`, as a sheet", "Seconds")
    games, places = (
        outside("pdn", "russian", "ussr1947.cp866.pdn"),
        {"SPARRING_HOME": trial.folder, "NUMBA_CACHE_DIR": trial.folder / "cache"},
    )
    for name in ("The first time", "Later"):
        seconds, _ = whole_command(
            "puzzles", "draughts", "--from", games, "--count", 10, "--sheet", trial.folder / "a.html", **places
        )
        assert (trial.folder / "a.html").read_text("utf-8").count("<figure>") == 10
        row([name, f"{seconds:.1f}"])


def write_games(file: Path) -> list[str]:
    """Random games of Russian draughts, which share fewer positions than real ones. Returns some of their positions."""
    game, chance, positions = sparring.game("draughts"), random.Random(1), []
    play, names = compiled(random_game, game.rules, purpose="random games"), game.rules.laws.squares.names
    codes, stream = np.zeros(120, np.int64), np.ones(1, np.uint64)
    with file.open("w", encoding="utf-8") as out:
        for number in range(GAMES):
            count = play(game.rules.start(), codes, stream)
            moves = [
                f"{names[origin_of(code)]}{':' if code >> 16 else '-'}{names[target_of(code)]}"
                for code in codes[:count].tolist()
            ]
            tags = {"Event": f"Турнир {number // 100}", "Date": f"{1950 + number % 70}.01.01", "GameType": 25}
            tags |= {colour: f"Игрок {chance.randrange(3000)}" for colour in ("White", "Black")}
            text = " ".join(f"{ply // 2 + 1}. {move}" if ply % 2 == 0 else move for ply, move in enumerate(moves))
            out.write(
                "".join(f'[{key} "{value}"]\n' for key, value in tags.items())
                + f"{text} {chance.choice(['1-0', '0-1', '1/2-1/2'])}\n\n"
            )
            if len(positions) < SEARCHES:
                positions.append(str(game.parse(" ".join(moves[: chance.randrange(1, 20)]))))
    return positions


def random_game(rules, state, codes, stream) -> int:
    """It stops short of a capture that would need its whole route written."""
    moves = np.empty(rules.max_moves + 1, np.int64)
    for ply in range(codes.size):
        if rules.turn(state) < 0:
            return ply
        codes[ply] = rules._guided_move(state, moves, stream)
        if ((moves[: rules.moves(state, moves)] ^ codes[ply]) & 4095 == 0).sum() > 1:
            return ply
        rules.play(state, codes[ply])
    return codes.size


def games(trial: Trial) -> None:
    positions, home = write_games(file := trial.folder / "games.pdn"), trial.folder / "home"
    whole_command("replay", outside("pdn", "russian", "ussr1947.cp866.pdn"))  # So that the reader is compiled.
    seconds, peak = whole_command("library", "add", file, SPARRING_HOME=home)
    begin_table(f"A library of {GAMES:,} games", "Measured")
    with file.open(encoding="utf-8") as lines:  # Line by line, since a child's peak memory starts at its parent's.
        row(["Plies a game", f"{sum(len(re.findall(r'[a-h][1-8][-:]', line)) for line in lines) / GAMES:.0f}"])
    row(["Added, games a second, from start to exit", f"{GAMES / seconds:,.0f}"])
    row(["Peak memory while adding", f"{peak:.0f} MB"])
    row(
        [
            "The PDN file; the library's",
            "; ".join(f"{one.stat().st_size / 1e6:.0f} MB" for one in (file, home / "library.sqlite")),
        ]
    )
    with serving(trial.folder, "--no-warm-up") as links, httpx.Client(timeout=60, trust_env=False) as http:

        def timed(**search: str) -> float:
            began = time.perf_counter()
            found = http.get(
                f"http://{urlsplit(links['link']).netloc}/api/v1/library", params={"game": "draughts", **search}
            )
            assert found.json()["count"]
            return time.perf_counter() - began

        timed()
        searches = {
            "A position": [{"position": text} for text in positions],
            "The opening, which all games reach": [{"position": "start"}] * 20,
            "A player": [{"player": f"игрок {number}"} for number in range(2000, 2020)],
        }
        for name, each in searches.items():
            row([f"{name}, through the app: median, 95% and slowest, ms", spread([timed(**search) for search in each])])
    row(
        [
            "Peak memory of `library find`",
            f"{whole_command('library', 'find', 'draughts', SPARRING_HOME=home)[1]:.0f} MB",
        ]
    )


async def solver(link: str, until: float, times: Times, seed: int) -> None:
    """One move in three is wrong, and counts as answered once its refutation has come."""
    chance, place = random.Random(seed), urlsplit(link).netloc
    solutions = {one.position: one.solution for one in shipped(sparring.game("draughts"))}
    async with httpx.AsyncClient(base_url=f"http://{place}/api/v1", timeout=120, trust_env=False) as http:
        await enter(http, link)
        while time.perf_counter() < until:
            state = (await http.post("/puzzles/next", json={"game": "draughts"})).raise_for_status().json()
            path, left, frame = (
                f"/puzzles/attempts/{state['id']}",
                solutions[state["position"]][::2],
                state["frames"][0],
            )
            while left:
                await asyncio.sleep(chance.uniform(*PAUSE))
                wrong = [one["move"] for one in frame["moves"] if one["move"] != left[0]]
                move, began = (
                    chance.choice(wrong) if wrong and chance.random() < 1 / 3 else left.pop(0),
                    time.perf_counter(),
                )
                state = (await http.post(f"{path}/moves", json={"move": move})).raise_for_status().json()
                times.acknowledged.append(time.perf_counter() - began)
                if not state["right"]:
                    (await http.post(f"{path}/why", json={"move": move})).raise_for_status()
                times.answered.append(time.perf_counter() - began)
                frame = [frame, *state["frames"]][-1]


def play_a_game(link: str, seed: int) -> None:
    chance = random.Random(seed)
    with httpx.Client(base_url=f"http://{urlsplit(link).netloc}/api/v1", timeout=120, trust_env=False) as http:
        http.post("/sign-in", json={"code": urlsplit(link).query.removeprefix("code=")})
        state = http.post("/tables", json={"game": "draughts", "seats": ["human", "human"]}).json()
        while not state["over"]:
            state = http.post(
                f"/tables/{state['id']}/moves", json={"move": chance.choice(state["position"]["moves"])["move"]}
            ).json()


def classroom(trial: Trial) -> None:
    """Half solve and half play. There are games to review from start to end."""
    with (
        serving(trial.folder, "--classroom", "--no-warm-up") as links,
        httpx.Client(timeout=120, trust_env=False) as teacher,
    ):
        address = f"http://{urlsplit(links['link']).netloc}"
        teacher.get(links["link"])
        added = teacher.post(
            f"{address}/api/v1/pupils", json={"names": "\n".join(f"Pupil {at}" for at in range(PUPILS))}
        ).json()["added"]
        cards = [f"{address}/sign-in?code={one['code']}" for one in added]

        async def lesson(cards: list[str], seconds: float) -> list[Times]:
            times, until = [Times(), Times()], time.perf_counter() + seconds
            await asyncio.gather(
                *(
                    pupil(card, "draughts", until, times[1], at) if at % 2 else solver(card, until, times[0], at)
                    for at, card in enumerate(cards)
                )
            )
            return times

        asyncio.run(lesson(cards[:4], 5))  # Whatever needs compiling is compiled.
        for seed in range(BACKLOG):
            play_a_game(cards[seed % PUPILS], seed)
        before = teacher.get(f"{address}/api/v1/pupils").json()["unreviewed"]
        solving, playing = asyncio.run(lesson(cards, SECONDS))
        after = teacher.get(f"{address}/api/v1/pupils").json()["unreviewed"]
    begin_table("Pupils", "Moves", "Acknowledged, ms", "Answered, ms")
    both = Times(solving.acknowledged + playing.acknowledged, solving.answered + playing.answered)
    for name, times in {"Solving": solving, "Playing": playing, "All": both}.items():
        row([name, len(times.answered), spread(times.acknowledged), spread(times.answered)])
    print(f"\nGames waiting for their review: {before} at the start, and {after} at the end.")


if __name__ == "__main__":
    run_parts({"soundness": soundness, "sheet": sheet, "library": games, "class": classroom})
