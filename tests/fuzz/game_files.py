"""Targets for files of games, of openings and of puzzles, and for the library that takes them in."""

import contextlib
import json
import tempfile
from pathlib import Path

from fuzz.common import GAMES, game_named, never_refused, random_line, saved
from support import DATA

import sparring
from sparring.catalog.games import in_full
from sparring.formats import records
from sparring.formats.game_files import Played
from sparring.formats.kinds import is_episodes
from sparring.formats.openings import read_openings
from sparring.games.draughts.pdn import reading
from sparring.games.draughts.pdn.format import PDN
from sparring.games.go.sgf.format import SGF
from sparring.games.registry import profile_of
from sparring.games.tiles.course.records import EPISODES
from sparring.study import replay
from sparring.study.library.library import Library, Report
from sparring.study.library.query import Query
from sparring.study.puzzles import files as puzzle_files
from sparring.study.puzzles import solving
from sparring.table.history import History
from sparring.util.text_file import TextFile

_TEXTS = DATA / "faults"


def uploaded(name, text):
    return TextFile(Path(name), "utf-8", data=text.encode())


def _write_anew(games):
    """Games without a tag or a move that can be read leave a file that no command would replace."""
    Path("written.pdn").unlink(missing_ok=True)
    sparring.write_pdn("written.pdn", games)


def pdn(data):
    games = list(reading.read_games(TextFile(saved("given.pdn", data)), None))
    with never_refused():
        assert all(len(game.steps()) == game.plies for game in games)
        _write_anew(games)
        # A game whose rules are in doubt is written as it was, and their guess depends on the file's other games.
        if sound := [game for game in games if not (game.error or game.doubt)]:
            _write_anew(sound)
            again = list(reading.read_games(TextFile(Path("written.pdn")), None))
            assert [(game.start, game.final, game.error) for game in again] == [
                (game.start, game.final, None) for game in sound
            ]


def pdn_seeds():
    russian = (
        'Title\n[White "Иванов"]\n[Result "1-0"]\n1. c3-d4! {a {b} c} f6-g5 (1... b6-a5 $2 (1... fe5) 2. gh4) 1-0\n'
    )
    return [
        *(russian.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1251", "koi8-r")),
        b'[GameType "21,B,8,8,N1,0"]\r\n1. 11-15 23-19 2. 8-11* 22-17 ; remark\r\n% line\r\n1/2-1/2\r\n',
        b'[GameType "26"]\n[Huffing "true"]\n[FEN "W:WKa1:Bc3,c5,e5,g5"]\n1. a1:d4:f6:h4 +- *\n\n[Event "?"]\n1. cd4',
        b'[Variant "Poddavki"]\n/FEN "B:W21-24,K30:B1-4"/ 7... 1-5 8. 21-17 (?) 0-2',
        b'1. 32-28 19-23 2. 28x19 14x23 2-0\n[GameType "20"]\n[FEN "W:WK04:B13,20,32,37"]\n1. 4x31x42x15 1-1',
        b'[GameType "23"]\n1. 9-13 22-18 2. 10-15 *\n1. 9-14 *',
    ]


def record_files(data):
    """Records and episodes."""
    kind, content = sum(data[:1]) % 3, data[1:]
    text = (path := TextFile(saved("given.txt", content))).text()
    game = game_named("tic-tac-toe") if kind == 1 else None
    if ".py" in text.lower() or "\\u" in text or (reading.is_pdn(path, game) and not is_episodes(path.head())):
        return
    for played in replay.replay(path, game):
        assert len(played.steps()) == played.plies
        assert played.error or played.final
        PDN.rewritten(played)
    if not is_episodes(path.head()):
        sound = [record for _, record in records.read(path) if not isinstance(record, str)]
        saved("written.jsonl", "\n".join(map(records.line_of, sound)).encode())
        assert [record for _, record in records.read(TextFile(Path("written.jsonl")))] == sound


def game_file_seeds():
    def record(name, plies=None):
        line, played = random_line(name)
        start, scores = str(line[1]), None if plies else list(line[-1].scores)
        return records.line_of(records.Record(name, list(map(str, played[1:plies])), ["a", "b"], start, scores))

    episode = Played(["a", "b"], game_named("2584").start(), random_line("2584")[1][:12], None, None)
    return [
        *(b"\0" + record(name).encode() + b"\n" + record(name, 3).encode() for name in (GAMES[1], GAMES[2], GAMES[11])),
        b"\0[" + record("draughts", 4).encode() + b"]",
        b'\0{"format": 1, "game": "sticks", "moves": "1 2", "scores": [1, 0], "forfeit": "died"}',
        b"\1# a title\n1. b2 a1 2. c3\nb2,a2",
        b"\2" + EPISODES.text_of(episode).encode() + b"1\tavg = 3\n",
    ]


def sgf(data):
    """A game reads the same once it has been written again, and so does a game of Sparring's from its last position."""
    for game in SGF.read(TextFile(saved("given.sgf", data)), None):
        assert len(game.steps()) == game.plies
        assert game.error or game.final
        if text := SGF.rewritten(game):
            (again,) = SGF.read(uploaded("written.sgf", text), None)
            assert (again.final, again.error, again.seats) == (game.final, game.error, game.seats)
        if game.final and not game.final.over:
            move, seats = game.final.moves()[0], game.seats or ["", ""]
            (again,) = SGF.read(uploaded("played.sgf", SGF.text_of(Played(seats, game.final, [move], None))), None)
            assert abs(again.final.game.rules.bonus - game.final.game.rules.bonus) < 0.001
            assert again.error or _stones(again.final) == _stones(game.final.play(move))
            assert (again.error, again.seats) == (None, game.seats)


def _stones(position):
    return position.game.rules.cells(position._state)


def sgf_seeds():
    russian = "(;FF[4]CA[{}]SZ[5]PB[Иванов]PW[Ли \\] Юля]RE[B+R];B[cc]C[Хороший ход](;W[bb];B[])(;W[dd]))"
    return [
        *(russian.format(encoding).encode(encoding) for encoding in ("utf-8", "cp1251", "utf-16")),
        b"Title\n(;GM[1]SZ[9]HA[2]KM[0,5]AB[cg][gc];W[ee];B[tt];W[])\n(;SZ[3:3]KM[375]AP[foxwq];b[aa];W[ba];B[bb];W[ab])",
        b"(;SZ[4]AB[aa:bb]AW[dd]PL[W];W[cc]AE[aa];White[cb];B[ad]\n(;GM[2]SZ[8];B[fe])",
        b"(;SZ[2];B[aa];W[bb];B[ab];W[ba];B[aa];W[ab];B[aa])",
    ]


_STUDIED = ("othello", "tic-tac-toe", "connect-four", "go:size=4", "draughts", GAMES[-1])


def openings(game, file):
    for position in read_openings(file, game, profile_of(game).file_formats):
        assert (position.game, position.over) == (game, False)
        with never_refused():
            assert read_openings(uploaded("written.json", json.dumps([{"fen": str(position)}])), game, []) == [position]


def puzzles(game, file):
    """Those that are read can be written, set, hinted at and solved."""
    found, form = puzzle_files.read(file, game), profile_of(game).scoresheets
    with never_refused():
        assert puzzle_files.read(uploaded("written.json", puzzle_files.as_json(game, found, "")), game) == found
        assert not form or all(puzzle_files.as_games(form, game, found))
        for puzzle in found:
            assert puzzle.task(game)
            ply = 0
            while ply < len(puzzle.solution):
                assert solving.hint(game, puzzle, ply, 1).text
                assert solving.hint(game, puzzle, ply, 2).text
                position = solving.reached(game, puzzle, ply)
                right = position.move(solving.hint(game, puzzle, ply, solving.LAST_HINT).move)
                answers = {move: solving.replies(game, puzzle, ply, move) for move in position.moves()}
                assert answers[right]
                ply += len(answers[right])


def studies(data):
    kind, number = divmod(sum(data[:1]) % (2 * len(_STUDIED)), len(_STUDIED))
    (openings, puzzles)[kind](game_named(_STUDIED[number]), TextFile(saved("given.txt", data[1:])))


def study_seeds():
    for number, name in enumerate(_STUDIED):
        line, played = random_line(name)
        moves = [*map(str, played[:5])]
        puzzle = {"position": str(line[2]), "solution": moves[2:], "themes": ["ending"], "rating": 900, "source": "A"}
        mistake = puzzle | {"solution": moves[2:3], "also": [str(line[2].moves()[0])]}
        yield bytes([number]) + f"Some openings\n# two\n{' '.join(moves[:2])}\n{line[3]}\n".encode()
        yield bytes([number]) + json.dumps({"a": [moves, {"FEN": str(line[1])}], "b": {"moves": moves[:3]}}).encode()
        whole = {"puzzles": [puzzle, mistake], "game": in_full(game_named(name))}
        yield bytes([number + len(_STUDIED)]) + json.dumps(whole).encode()
    yield b"\3(;SZ[4];B[bb];W[cc])"
    yield b'\4[Event "A"]\n1. c3-d4 f6-g5 *'


def _known_game(name):
    """A record could name a file to run, or settings that would have to be compiled."""
    if not (known := [game for game in map(game_named, GAMES) if name in (str(game), in_full(game))]):
        raise sparring.SettingError(name)
    return known[0]


def _any_game(name):
    with contextlib.suppress(sparring.SettingError):
        return _known_game(name)
    return sparring.game(name)


def library(data):
    """Each game is counted once, and none is added twice. One that is added is found, and opens with its moves."""
    games = list(replay.replay(TextFile(saved("given.txt", data)), None, _known_game))
    first, second = Report(), Report()
    with (
        tempfile.TemporaryDirectory(dir=".") as folder,
        contextlib.closing(History(Path(folder, "history.sqlite"))) as history,
        contextlib.closing(Library(history)) as store,
        never_refused(),
    ):
        for report in (first, second):
            store.add("given", games, report, lambda _: None)
        assert first.added + first.duplicates + len(first.errors) == len(games)
        assert second == Report(0, first.added + first.duplicates, first.errors)
        traces = {one.trace().tobytes() for one in games if not one.error}
        for number in map(str, range(1, first.added + 1)):
            heading, game, _ = store.open(number, _any_game, None)
            assert (game.error, game.plies) == (None, heading["plies"])
            assert game.trace().tobytes() in traces
            assert json.dumps(heading, ensure_ascii=False, allow_nan=False).encode()
            asked = Query(game.final.game, heading["players"][0], heading["event"], position=game.final)
            assert heading in store.find(asked, 0, len(games))["games"]
            assert store.find(Query(game.final.game), 0, 0)["count"]


def library_seeds():
    othello = (
        '[Event "WC"]\n[Date "3.5.1987"]\n[Black "A"]\n[Result "33-31"]\n1. f5 d6 {a} (1... f6) 2. C3! d3c4 33-31\n'
    )
    return [
        f'Title\n{othello}\n{othello}\n[Round "2"]\n1. e6 f4 % remark\n'.encode(),
        (_TEXTS / "notation" / "othello.pgn").read_bytes(),
        b'{"format": 1, "game": "othello", "moves": "f5d6", "seats": ["A", "B"], "scores": [1, 0], "forfeit": "time"}',
        *(seed[1:] for seed in game_file_seeds()[:3]),
        *pdn_seeds()[:1],
        b'[Date "1947.05.??"]\n[Round "1"]\n1. cd4 fg5 1-0\n[Date "1947"]\n1. cd4 {good} fg5 1-0',
        *sgf_seeds()[::3],
    ]
