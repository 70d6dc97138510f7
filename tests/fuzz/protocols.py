"""Targets for what other programs and devices say: Hub, the course's shell, GTP, DXP and a Pybricks hub."""

import contextlib
import io
import re

from fuzz.common import chosen, game_named, never_refused, random_line, text_of

from sparring.arena.outside.process import ProgramFailed
from sparring.catalog.agents import find_agent
from sparring.core.agent import Entrant
from sparring.devices.pybricks.protocol import Arm, read_status
from sparring.games.draughts.dxp import protocol as dxp
from sparring.games.draughts.dxp.client import DxpEngine, DxpSettings
from sparring.games.draughts.dxp.link import Link, read_address, written
from sparring.games.draughts.dxp.server import Follower
from sparring.games.draughts.hub import protocol as hub
from sparring.games.draughts.hub.server import HubServer
from sparring.games.draughts.rules import variant_of
from sparring.games.draughts.state import board_in
from sparring.games.go.gtp.client import GtpEngine, GtpSettings
from sparring.games.go.gtp.server import GtpServer
from sparring.games.profile import EngineRequest
from sparring.games.tiles.course import protocol as shell
from sparring.games.tiles.course.client import AgentPool, ShellClient
from sparring.util import extras
from sparring.util.errors import Forfeit

_REQUEST = EngineRequest(["first"], "Sparring", None, None, 1)
_INTERNATIONAL = "draughts:variant=international"
_MOST_PLIES = 40


def hub_lines(data):
    """The server answers with lines that read back, and with only legal moves."""
    lines, said = list(io.StringIO(text_of(data))), []
    for command, arguments in map(hub.read_line, lines):
        plain = {name: " ".join(value.replace('"', "'").split()) for name, value in arguments.items()}
        assert hub.read_line(hub.write_line(command, arguments)) == (command, plain)
    HubServer(game_named("draughts"), _REQUEST, find_agent, said.append).serve(lines)
    assert all(len(line.splitlines()) == 1 and hub.read_line(line)[0] for line in said)


def hub_seeds():
    for name in ("draughts", "draughts:variant=english", "draughts:variant=international"):
        (line, played), variant = random_line(name), variant_of(game_named(name).rules)
        board = board_in(line[10]._state)
        texts = " ".join(hub.write_moves(variant, board, [move._code for move in played[10:16]]))
        start = f"hub\nset-param name=variant value={variant.name}\ninit\nnew-game\n"
        yield f'{start}pos pos={hub.write_board(variant, board)} moves="{texts}"\ngo think\nping\nquit\n'.encode()
    yield b"level time=60 inc=1 moves=10\ngo ponder\nponder-hit\nstop\n"
    yield b"level move-time=0.1 depth=3 nodes=100\ngo analyze\nlevel infinite\ngo think\nstop\n"


def shell_lines(data):
    name, text = chosen(("2584", "2048", "2584:spawn=classic"), data)
    said = []
    ShellClient(game_named(name), AgentPool(["first", "first"], find_agent), ["a", "b"], 1, said.append).serve(
        "a", io.StringIO(text)
    )
    for line in map(shell.read_line, said[1:]):
        assert line.verb in ("ready", "move")
        assert line.verb == "ready" or shell.read_line(shell.move_line(line.match, line.seat, line.number)) == line


def shell_seeds():
    drops = "".join(f"match 1 evil move {16 + 16 * (cell % 7) + cell:x}\n" for cell in range(15))
    turns = "match 1 play take turn\nmatch 1 play move 0x1\nmatch 1 evil take turn, drop 2\nmatch 1 evil take turn\n"
    return [
        f"\0match 1 open a:b\n{drops}{turns}match 1 close a\n".encode(),
        f"\1match 1 open a:c\nmatch 2 open c:b\nmatch 1 evil move 10\n{turns}match 2 play ready\n".encode(),
    ]


def play_against(agent, game):
    """An outside program makes legal moves as the first seat, or forfeits."""
    position = game.start()
    with never_refused(), contextlib.closing(agent), contextlib.suppress(Forfeit):
        for _ in range(_MOST_PLIES):
            move = position.moves()[0] if position.turn else agent.choose(position)
            assert move in position.moves()
            agent.observe(position, move)
            if (position := position.play(move)).over:
                break


# GTP


def gtp_commands(text):
    """Each answer has the protocol's form, and a command that is refused leaves the position as it was."""
    server = GtpServer(game_named("go:size=4"), _REQUEST, find_agent)
    seen = [server._position]

    def check(answer):
        assert re.fullmatch(r"[=?][0-9]* .*(\n.+)*\n", answer)
        assert answer.encode()
        assert answer[0] == "=" or server._position == seen[-1]
        seen.append(server._position)

    with never_refused():
        server.serve(io.StringIO(text), check)
        assert seen[-1].over or seen[-1].game.parse(str(seen[-1])) == seen[-1]  # A later komi may change the winner.


class Recording:
    """In place of a program's process: it says these lines, whatever it is asked."""

    def __init__(self, text):
        self._lines = iter(text.split("\n"))

    def send(self, line):
        assert line.isascii()

    def receive(self, deadline):
        return next(self._lines, None)

    def close(self, grace):
        self._lines = iter(())


def gtp_answers(text):
    agent = GtpEngine(game := game_named("go:size=4"), [], GtpSettings())
    agent._process = Recording(text)
    play_against(agent, game)


def gtp_lines(data):
    read, text = chosen((gtp_commands, gtp_answers), data)
    read(text)


def gtp_seeds():
    return [
        b"\0001 name\nboardsize 3\nkomi -0.5\nclear_board\nplay b B2 # hi\n2 genmove w\nundo\nshowboard\nquit\n",
        b"\0boardsize 7\nfixed_handicap 3\nreg_genmove W\nclear_board\nplace_free_handicap 20\nknown_command undo\n",
        b"\0set_free_handicap a1 C3\nplay w pass\nplay black pass\nfinal_score\nfinal_status_list dead\ngenmove b\n",
        b"\0time_settings 60 10 5\ntime_left b 3.5 2\nkgs-genmove_cleanup b\nlist_commands\nplay b z99\n",
        b"\1hello\n=\n\n=\n\n= \n\n= B2\n\n=\n\n= c3\n\n=\n\n= PASS\n\n=\n\n= resign\n\n",
        b"\1=\n\n=\n\n? unacceptable\nkomi\n\n",
    ]


# DXP


class Wire:
    """In place of a socket: it gives these bytes a few at a time, and then hangs up."""

    def __init__(self, data):
        self._data = io.BytesIO(data)

    def recv(self, most):
        return self._data.read(min(most, 50))

    def sendall(self, message):
        assert re.fullmatch(rb"(R01.{32}[WZ]\d{6}(A|B.{51})|A.{32}[012]|M(\d\d){5,}|E[0-3][01]|C.*|K[02])\0", message)

    def setsockopt(self, *option):
        pass

    settimeout = close = setsockopt


class WiredEngine(DxpEngine):
    def _connect(self):
        raise ProgramFailed("no longer answers")


def dxp_initiator(data):
    """Sparring follows. A request that it reads is the same once it has been written again."""
    game = game_named(_INTERNATIONAL)
    follower = Follower(game, Entrant("first", find_agent("first", game, 1)), _REQUEST, str.encode)
    with never_refused(), contextlib.suppress(ProgramFailed):
        follower._answer(Link(Wire(data)), None)
    request = dxp.read_request(game, data.partition(b"\0")[0].decode("latin-1"))
    with never_refused():
        assert dxp.read_request(game, dxp.write_request(request)) == request
        for move in request.start.moves():
            assert request.start.play(dxp.read_move(request.start, dxp.write_move(request.start, move, 1))) == (
                request.start.play(move)
            )


def dxp_follower(data):
    agent = WiredEngine(game := game_named(_INTERNATIONAL), ("", 0), DxpSettings())
    agent._link = Link(Wire(data))
    play_against(agent, game)


def dxp_address(data):
    """It is only read."""
    address = read_address(text_of(data))
    with never_refused():
        assert read_address(written(address)) == address


def hub_output(data):
    """Bluetooth cuts a Pybricks hub's output anywhere, and that makes no difference."""
    lines = data.decode(errors="replace").split("\n")
    for status in filter(None, map(read_status, lines)):
        numbers = *status[:4], *status.sides[1], *status.sides[2], *status.buttons.values()
        assert status.arm in Arm
        assert read_status(" ".join(str(int(number)) for number in numbers)) == status
    if extras.installed("pybricks"):
        assert _heard([data]) == _heard(data[at : at + 19] for at in range(0, len(data), 19))


def _heard(pieces):
    from sparring.devices.pybricks.bluetooth import Connection

    connection = Connection("")
    for piece in pieces:
        connection._on_output(piece)
    return connection._ready, connection._status, str(connection._stopped()).encode()


def links(data):
    (dxp_initiator, dxp_follower, dxp_address, hub_output)[sum(data[:1]) % 4](data[1:])


def link_seeds():
    def seed(kind, *messages):
        return bytes([kind]) + "".join(f"{message}\0" for message in messages).encode()

    def moves_from(position, seat):
        """Those of one seat, when both make their first."""
        for _ in range(12):
            if not position.over:
                yield from [dxp.write_move(position, position.moves()[0], 1)] * (position.turn == seat)
                position = position.play(position.moves()[0])

    game = game_named(_INTERNATIONAL)
    for start in map(game.parse, (str(game.start()), "W:WK4,45:B13,20,32,37,K5", "B:W6:BK46,40")):
        request = dxp.write_request(dxp.Request("Other", 1, 1, 75, start))
        yield seed(0, request, *moves_from(start, 0), "CHello", "B001W", "E10", request)
    yield seed(1, "Chi", dxp.write_acceptance("Other", dxp.ACCEPTED), "B001W", *moves_from(game.start(), 0), "E10")
    yield from (b"\2localhost:27531", b"\2[::1]:80", b"\x0227531")
    yield b"\3ready\r\n0 8000 1 10000090 1 0 2 0 1 0 3 4 5\r\nTraceback\r\nOSError: [Errno 19] ENODEV\r\n"
