"""The simulated brick on a pty, speaking the NXT's telegrams, and a person who plays on it."""

import contextlib
import os
import queue
import random
import select
import struct
import threading
import time
from pathlib import Path
from typing import NamedTuple

from sparring.devices.nxt.brick import BUTTONS, Memory, Mode
from sparring.devices.nxt.simulator import SimulatedBrick
from sparring.devices.tower.phrases import PHRASES

NOT_FOUND, NO_SPACE, CLOSED, EXISTS, UNKNOWN = 0x87, 0x82, 0x88, 0x8F, 0xBE
LONGEST, HANDLES, LISTING = 64, 16, 0


def name_in(data):
    return data[:20].partition(b"\0")[0].decode("ascii")


def with_clips(brick):
    brick.flash |= {f"sp8_{name}.rso": bytes(800) for name in PHRASES}
    return brick


class OpenFile(NamedTuple):
    name: str
    size: int
    data: bytearray


class Firmware:
    """`rests` has the arm's angle each time that the motor was let go. `writing` has the open files, by handle."""

    def __init__(self, brick):
        self.brick, self.rests, self.writing = brick, [], {}
        self._listing = []

    def answer(self, telegram):
        assert len(telegram) <= LONGEST
        kind, opcode, data = telegram[0], telegram[1], telegram[2:]
        result = getattr(self, f"on_{opcode:02x}", lambda _: UNKNOWN)(data) or b""
        return (
            None
            if kind & 0x80
            else bytes([2, opcode, result])
            if type(result) is int
            else bytes([2, opcode, 0]) + result
        )

    def on_02(self, data):
        self.brick.play(name_in(data[1:]))

    def on_03(self, _):
        self.brick.beep()

    def on_04(self, data):
        _, power, mode, regulation, _, state, limit = struct.unpack("<BbBBbBI", data)
        mode = Mode(mode if state else 0) & ~(Mode.COAST if regulation else Mode.REGULATED)
        self.brick.set_output(power, mode, limit)
        if not mode:
            self.rests.append(self.brick.arm.angle)

    def on_05(self, data):
        if data[1:] == b"\x01\x60":
            self.brick.count_presses(data[0] + 1)

    def on_06(self, _):
        angle, output = self.brick.motor().angle, self.brick.output
        return struct.pack("<BbBBbBIiii", 0, output.power, 1, 0, 0, 0x20 * output.running, 0, angle, angle, angle)

    def on_07(self, data):
        counting, _, down, presses = self.brick.sensor(data[0] + 1)
        raw = 183 if down else 1023
        return struct.pack("<BBBBBHHhh", data[0], 1, 0, counting, 0x60 * counting, raw, raw, presses, raw)

    def on_0b(self, _):
        return struct.pack("<H", self.brick.millivolts())

    def on_0d(self, _):
        return struct.pack("<I", 600_000)

    def on_81(self, data):
        """As in LEGO's firmware, an open file holds its name, and is listed only once it is closed whole."""
        name, size = name_in(data), struct.unpack("<I", data[20:])[0]
        if name in self.brick.flash or name in (file.name for file in self.writing.values()):
            return EXISTS
        if size > self.brick.connect().free_bytes:
            return NO_SPACE
        handle = min(set(range(HANDLES)) - {LISTING, *self.writing})
        self.writing[handle] = OpenFile(name, size, bytearray())
        return bytes([handle])

    def on_83(self, data):
        self.writing[data[0]].data.extend(data[1:])
        return struct.pack("<BH", data[0], len(data) - 1)

    def on_84(self, data):
        if (file := self.writing.pop(data[0], None)) and len(file.data) == file.size:
            self.brick.upload(file.name, bytes(file.data))
        return data if file or data[0] == LISTING else CLOSED

    def on_85(self, data):
        return NOT_FOUND if self.brick.flash.pop(name_in(data), None) is None else data

    def on_86(self, data):
        self._listing = [item for item in self.brick.files().items() if item[0].endswith(name_in(data)[1:])]
        return self.on_87(data)

    def on_87(self, _):
        name, size = self._listing.pop() if self._listing else (None, 0)
        return struct.pack("<B20sI", LISTING, name.encode(), size) if name else NOT_FOUND

    def on_94(self, data):
        module, offset, size = struct.unpack("<IHH", data)
        return struct.pack("<IH", module, size) + self.brick.peek(Memory(module, offset), size)

    def on_95(self, data):
        module, offset, size = struct.unpack("<IHH", data[:8])
        assert module != BUTTONS.module
        self.brick.poke(Memory(module, offset), data[8:])
        return struct.pack("<IH", module, size)

    def on_9b(self, _):
        return struct.pack("<15s7s4xI", b"NXT", b"\0\x16\x53\1\2\3", self.brick.connect().free_bytes)


class PtyBrick:
    """Each message is `delay` seconds on its way. With `pieces`, replies come in two; with `cut`, only the first."""

    def __init__(self, path, delay=0.03):
        self.path, self.address, self.delay = Path(path), f"nxt:{path}", delay
        self.brick = with_clips(SimulatedBrick())
        self.firmware, self.pieces, self.cut, self._stalled_until = Firmware(self.brick), False, False, 0.0
        self._thread = None
        self.plug()

    def stall(self, seconds):
        self._stalled_until = time.monotonic() + seconds

    def plug(self):
        import tty  # Windows has none.

        master, slave = os.openpty()
        tty.setraw(slave)
        self.path.symlink_to(os.ttyname(slave))
        self._gone = threading.Event()
        self._thread = threading.Thread(target=self._serve, args=(master, slave), daemon=True)
        self._thread.start()

    def close(self):
        self._gone.set()
        self._thread.join()
        self.path.unlink(missing_ok=True)

    def _serve(self, master, slave):
        held, coming, going = b"", [], []
        while not self._gone.is_set():
            waits = [one[0][0] - time.monotonic() for one in (coming, going) if one]
            if select.select([master], [], [], max(0.0005, min([0.05, *waits])))[0]:
                held += os.read(master, 4096)
            now = time.monotonic()
            while len(held) >= 2 and len(held) >= (end := 2 + int.from_bytes(held[:2], "little")):
                coming.append((now + self.delay, held[2:end]))
                held = held[end:]
            while coming and max(coming[0][0], self._stalled_until) <= now:
                if reply := self.firmware.answer(coming.pop(0)[1]):
                    data, due = len(reply).to_bytes(2, "little") + reply, now + self.delay
                    split = random.randrange(1, len(data)) if self.pieces or self.cut else len(data)
                    going += [(due, data[:split]), (due + 0.02 * self.pieces, data[split:] * (not self.cut))]
            while going and max(going[0][0], self._stalled_until) <= now:
                os.write(master, going.pop(0)[1])
        os.close(master)
        os.close(slave)


class Pupil:
    """Hears the brick's clips, and presses at random. `presses` has the sensor and the count of each move."""

    def __init__(self, brick, seed, games, pile=11):
        self.brick, self.chance, self.wanted, self.pile = brick, random.Random(seed), games, pile
        self.presses, self.winners, self._plan = [], [], queue.PriorityQueue()
        self._menu(1.0)

    def _menu(self, when):
        self._plan.put((when, self.chance.choice(["left", "right", "right"])))

    def act(self, seconds):
        """Call it often, with the time since the tower first showed its menu."""
        while self.brick.played:
            clip = self.brick.played.popleft().removeprefix("sp8_").removesuffix(".rso")
            if port := {"turn_you": 2, "turn_1": 1, "turn_2": 2}.get(clip):
                left = self.pile - len(self.brick.arm.cubes) % self.pile
                count, when = self.chance.randint(1, min(2, left)), seconds + self.chance.uniform(0, 0.5)
                self.presses.append((port, count))
                for second in range(count):
                    self._plan.put((when + second * self.chance.uniform(0.3, 1.0), f"sensor-{port}"))
            elif clip.startswith("win_"):
                self.winners.append(clip.removeprefix("win_"))
                if len(self.winners) < self.wanted:
                    self._plan.put((seconds + 1.5, "centre"))
                    self._menu(seconds + 2.5)
        with contextlib.suppress(IndexError):
            while self._plan.queue[0][0] <= seconds:
                self.brick.tap(self._plan.get()[1])


def audit(pupil, games):
    """How many presses, cubes and winners differ from the games, each given as its seats' names and its moves."""
    presses, cubes, winners = [], [], []
    for names, moves in games:
        sides = [1, 2] if names == ["matchboxes", "human"] else [2, 1]
        presses += [(sides[ply % 2], int(move)) for ply, move in enumerate(moves) if names[ply % 2] == "human"]
        cubes += [2 * sides[ply % 2] - 3 for ply, move in enumerate(moves) for _ in range(int(move))]
        last = (len(moves) - 1) % 2
        winners.append(str(sides[last]) if names[0] == names[1] else "you" if names[last] == "human" else "me")
    pairs = (presses, pupil.presses), (cubes, pupil.brick.arm.cubes), (winners, pupil.winners)
    return [abs(len(one) - len(other)) + sum(map(lambda a, b: a != b, one, other)) for one, other in pairs]
