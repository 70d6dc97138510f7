# Runs on the hub for `sparring table --robot pybricks:NAME`. The computer plays; this works the tower.
#
# A request is a line of three words: a serial number, a letter and a number. The answer is a line of
# numbers, which devices/pybricks/protocol.py names. An empty line only says that the computer is there.

from pybricks.hubs import ThisHub
from pybricks.parameters import Button, Port
from pybricks.pupdevices import ForceSensor, Motor
from pybricks.tools import StopWatch, read_input_byte, wait

MOTOR_PORT = Port.A
SENSOR_PORTS = (Port.E, Port.F)
BUTTONS = (Button.LEFT, Button.RIGHT, Button.CENTER)  # The first two stand in for missing sensors.
SPEED = 500  # Degrees a second.
FARTHEST = 3600  # Degrees. A target beyond this belongs to a count that has been lost.

# Milliseconds.
TICK = 10
DEBOUNCE = 30
BEEP = 100
LOOK_AGAIN = 500  # For what is not plugged in.
LONGEST_TURN = 3000
SILENCE_TO_STOP = 500
SILENCE_TO_END = 5000  # No computer can find a hub while a program runs on it.

UNPLUGGED, ARRIVED, TURNING, JAMMED, STOPPED = range(5)

hub = ThisHub()
clock = StopWatch()


class End(Exception):
    # The REPL must end with the program, or no computer could find the hub. Before Pybricks 4 it catches
    # SystemExit and prompts again, but not one that is raised while it prints an error.

    def __repr__(self) -> str:
        raise SystemExit


class Contact:
    # It counts on release, so that holding the centre button to switch off is no press.

    def __init__(self) -> None:
        self.down = False
        self.presses = 0
        self.steady_at = 0

    def update(self, down: bool) -> None:
        if down == self.down:
            self.steady_at = clock.time()
        elif clock.time() - self.steady_at >= DEBOUNCE:
            self.down, self.steady_at = down, clock.time()
            if not down:
                self.presses += 1


class Side(Contact):
    def __init__(self, port: Port) -> None:
        super().__init__()
        self.port = port
        self.sensor = None

    def look(self) -> None:
        try:
            self.sensor = self.sensor or ForceSensor(self.port)
        except OSError:
            pass

    def read(self, stand_in: bool) -> None:
        try:
            self.update(self.sensor.pressed() if self.sensor else stand_in)
        except OSError:
            self.sensor, self.down = None, False


class Arm:
    def __init__(self) -> None:
        self.motor = None
        self.state = UNPLUGGED
        self.angle = 0
        self.began_at = 0
        self.look(at_start=True)

    def look(self, at_start: bool = False) -> None:
        # The firmware counts on between programs, but not while the motor is unplugged.
        if self.state == UNPLUGGED:
            try:
                self.motor = Motor(MOTOR_PORT, reset_angle=not at_start)
                self.state = STOPPED
            except OSError:
                self.unplug()

    def unplug(self) -> None:
        motor, self.motor, self.state = self.motor, None, UNPLUGGED
        try:
            if motor:
                motor.close()
        except OSError:
            pass

    def work(self, letter: str = "", number: int = 0) -> None:
        if self.state == UNPLUGGED:
            return
        try:
            if letter == "z":
                self.motor.reset_angle(number)
            self.angle = self.motor.angle()
            if letter == "t":
                self.start(number)
            elif self.state == TURNING:
                self.watch(letter == "s")
        except OSError:
            self.unplug()

    def start(self, target: int) -> None:
        if abs(target - self.angle) > FARTHEST:
            self.stop(JAMMED)
        else:
            self.motor.run_target(SPEED, target, wait=False)
            self.state, self.began_at = TURNING, clock.time()

    def watch(self, told_to_stop: bool) -> None:
        if self.motor.done():
            self.stop(ARRIVED)
        elif self.motor.stalled() or clock.time() - self.began_at > LONGEST_TURN:
            self.stop(JAMMED)
        elif told_to_stop:
            self.stop(STOPPED)

    def stop(self, state: int) -> None:
        self.motor.stop()
        self.state = state


class Outputs:
    def __init__(self) -> None:
        self.shown = None
        self.quiet_at = None

    def work(self, letter: str = "", number: int = 0) -> None:
        if letter == "d" and number != self.shown:
            self.shown = number
            if number < 0:
                hub.display.char("!")
            else:
                hub.display.number(number)
        elif letter == "b":
            hub.speaker.beep(number, -1)  # It returns at once, so presses are counted meanwhile.
            self.quiet_at = clock.time() + BEEP
        elif self.quiet_at and clock.time() >= self.quiet_at:
            hub.speaker.beep(100, 0)
            self.quiet_at = None


def answer(line: str) -> None:
    serial, letter, number = line.split()
    arm.work(letter, int(number))
    outputs.work(letter, int(number))
    numbers = [serial, hub.battery.voltage(), arm.state, arm.angle]
    for side in sides:
        numbers += [int(side.sensor is not None), int(side.down), side.presses]
    print(*(numbers + [button.presses for button in buttons]))


def count_presses() -> None:
    pressed = hub.buttons.pressed()
    for button, name in zip(buttons, BUTTONS):
        button.update(name in pressed)
    for side, name in zip(sides, BUTTONS):
        side.read(name in pressed)


def serve() -> None:
    line = ""
    heard_at = looked_at = clock.time()
    while True:
        count_presses()
        while (byte := read_input_byte()) is not None:
            heard_at = clock.time()
            if byte != ord("\n"):
                line += chr(byte)
            elif line:
                answer(line)
                line = ""
        silence = clock.time() - heard_at
        arm.work("s" if silence > SILENCE_TO_STOP else "")
        outputs.work()
        if silence > SILENCE_TO_END:
            return
        if clock.time() - looked_at > LOOK_AGAIN and arm.state != TURNING:
            for part in [arm] + sides:
                part.look()
            looked_at = clock.time()
        wait(TICK)


try:
    hub.system.set_stop_button(None)
    arm, outputs = Arm(), Outputs()
    sides = [Side(port) for port in SENSOR_PORTS]
    buttons = [Contact() for _ in BUTTONS]
    for side in sides:
        side.look()
    print("ready")
    serve()
except Exception as error:
    print(repr(error))
raise End
