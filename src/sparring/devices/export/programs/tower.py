# A tower of cubes that plays sticks, and learns from every game. It runs on SPIKE Prime, Robot
# Inventor and EV3 with Pybricks 4. Point the arm straight down before you start it.
#
# The left button starts a game for two people, and the right one a game against the robot. Press
# your sensor once for each cube that you take. To make the robot forget, hold the left button.

from pybricks.hubs import ThisHub
from pybricks.parameters import Button, Color, Port
from pybricks.pupdevices import ForceSensor, Motor
from pybricks.tools import StopWatch, wait
from urandom import randint

PILE = 11  # Cubes in the tower. PILE times TAKE must be 254 or less, or the beads will not fit.
TAKE = 2  # The most cubes in one move.
LAST_LOSES = False  # With True, whoever takes the last cube loses.

# Side 1 is the robot's. EV3 calls its ports 1 and 2 E and F. With no sensors, use the hub's left
# and right buttons.
MOTOR_PORT = Port.A
SENSOR_PORTS = (Port.E, Port.F)
TURN = 360  # Degrees that push one cube to side 2. With a minus sign, the sides change places.
NEAR = 5  # The arm has arrived when it is this many degrees from its target.
SPEED = 500  # Degrees a second.
SOUND = True

# Times are in milliseconds: 1000 is one second.
JAM_MS = 3000  # The arm is jammed if it is this late.
BOUNCE_MS = 40  # A button that is up for less than this has only bounced.
NEXT_PRESS_MS = 1000  # How long you have for another press, after you let go.
THINKING_MS = 1000  # The pause before it moves.
FORGET_MS = 3000  # How long to hold the left button.

GAMES_A_SECOND = 1  # The two sets of boxes practise against each other. From 0 to 100.
WIN_BEADS = 10  # A win adds this many beads of each colour that was drawn.

# For each pile: the first player's box, and the second player's. A box has the beads for taking 1
# cube, 2 cubes, and so on. A pile that is not listed starts with one bead of each colour.
STARTING_BEADS = {}

SIDE_1, SIDE_2, LEFT, RIGHT, CENTRE = range(5)
hub = ThisHub()
clock = StopWatch()
HAS_SCREEN = hasattr(hub, "screen")


# The matchboxes. All the beads lie in one row of bytes, so a colour has at most 255.


def box(seat, left):
    first = (seat * PILE + left - 1) * TAKE
    return range(first, first + min(TAKE, left))


def fresh_beads():
    row = bytearray([1] * (2 * PILE * TAKE))
    for left, boxes in STARTING_BEADS.items():
        for seat in range(2 if left <= PILE else 0):
            for place, count in zip(box(seat, left), boxes[seat]):
                row[place] = count
    return row


def draw_bead(seat, left):
    # The more beads a colour has, the more often it comes out.
    places = box(seat, left)
    ticket = randint(1, max(1, sum(beads[place] for place in places)))
    for place in places:
        ticket -= beads[place]
        if ticket <= 0:
            return place - places[0] + 1
    return 1


def learn(moves):
    # The winner's colours get more beads, and the loser's lose half. Returns the winner's seat.
    winner = 1 - moves[-1][0] if LAST_LOSES else moves[-1][0]
    for seat, left, taken in moves:
        places = box(seat, left)
        drawn = places[taken - 1]
        if seat == winner:
            if beads[drawn] + WIN_BEADS > 255:  # The box is full, so halve every colour.
                for place in places:
                    beads[place] = (beads[place] + 1) // 2
            beads[drawn] = min(255, beads[drawn] + WIN_BEADS)
        else:
            beads[drawn] //= 2
            for place in places:
                beads[place] = max(1, beads[place])
    save()
    return winner


def practise():
    # The game starts from any pile, so that every box gets used.
    seat, left, moves = randint(0, 1), randint(1, PILE), []
    while left:
        taken = draw_bead(seat, left)
        moves.append((seat, left, taken))
        seat, left = 1 - seat, left - taken
    winner = learn(moves)
    wins[winner] = min(wins[winner] + 1, 99999999)


# The hub keeps the beads when you switch it off with its button. A checksum, stored with them,
# shows whether they are damaged or come from another program. Then it stores nothing over them,
# until you make it forget.


def checksum(row, total):
    for count in row:
        total = (total * 31 + count) % 16777213
    return total


def packed(row):
    total = checksum(row, STAMP)
    return bytes([total >> 16, total >> 8 & 255, total & 255]) + bytes(row)


def save():
    if may_store:
        hub.system.storage(0, write=packed(beads))


def load():
    global beads, may_store
    stored = hub.system.storage(0, read=3 + len(beads))
    if stored == packed(stored[3:]):
        beads = bytearray(stored[3:])
    elif any(stored):
        may_store = False
        show("F", "Storage full", "Hold < to clear")
        tune(220, 220, 220)
        pause(2000)


def forget():
    global beads, wins, may_store
    beads, wins, may_store = fresh_beads(), [0, 0], True
    save()
    show("X", "Fresh boxes")
    tune(440, 330, 220)
    pause(2000)


# The buttons, the screen and the sound. The program always waits by calling tick, so that it
# misses no press and the boxes go on practising.


def tick():
    global practised_at
    wait(10)
    now, buttons = clock.time(), hub.buttons.pressed()
    down = [is_pressed(sensor) for sensor in sensors]
    down += [button in buttons for button in (Button.LEFT, Button.RIGHT, Button.CENTER)]
    for control in range(5):
        gap = now - down_at[control]
        is_new = down[control] and not was_down[control] and gap > BOUNCE_MS
        if is_new and (gap <= NEXT_PRESS_MS or not presses[control]):
            presses[control] += 1
        was_down[control] = down[control]
        if down[control]:
            down_at[control] = now
    if GAMES_A_SECOND and now - practised_at >= 1000 / GAMES_A_SECOND:
        practised_at = now
        practise()
    draw(now)


def is_pressed(sensor):
    try:
        return sensor is not None and sensor.pressed()
    except OSError:  # Its cable has come out.
        return False


def pause(time):
    until = clock.time() + time
    while clock.time() < until:
        tick()


def wait_for(*controls):
    for control in controls:
        presses[control] = 0
    while True:
        tick()
        for control in controls:
            if presses[control]:
                return control


def show(new_sign, *new_words):
    # The light matrix shows the sign, or with no sign the cubes left. EV3's screen shows the words.
    global sign, words
    sign, words = new_sign, new_words


def draw(now):
    global drawn
    score = str(wins[0]) + ":" + str(wins[1])
    if HAS_SCREEN:
        lines = words + ("Cubes " + str(cubes), "Games " + str(sum(wins)), "Wins " + score)
        if lines != drawn:
            drawn = lines
            hub.screen.clear()
            for line in lines:
                hub.screen.print(line)
    elif sign:
        text = sign + " " + score + " " if sign == "?" else sign
        hub.display.char(text[now // 700 % len(text)] if now % 700 < 600 else " ")
    elif cubes > 99:
        hub.display.char("+")
    else:
        hub.display.number(cubes)


def tune(*notes):
    if SOUND:
        for note in notes:
            hub.speaker.beep(note, -1)
            pause(100)
        hub.speaker.beep(0, 0)


# The motor. Each target is a whole number of turns from the start, so errors never add up.


def push_cube(side):
    global target, cubes
    target += TURN if side == SIDE_2 else -TURN
    while not reached_target():
        # Fingers may be in the works, so the motor stays off until the centre button is pressed.
        motor.stop()
        before = sign, words
        show("!", "Jam! Free the arm", "Centre: go on")
        tune(880, 220, 880, 220)
        wait_for(CENTRE)
        show(before[0], *before[1])
    cubes -= 1


def reached_target():
    late = clock.time() + abs(TURN) * 1000 // SPEED + JAM_MS
    motor.run_target(SPEED, target, wait=False)
    while abs(motor.angle() - target) > NEAR:
        tick()
        if motor.stalled() or clock.time() > late:
            return False
    return True


# The game.


def persons_move(side, most):
    controls = side, LEFT + side
    while True:
        count = sum(presses[control] for control in controls)
        quiet = clock.time() - max(down_at[control] for control in controls)
        if count >= most or (count and quiet > NEXT_PRESS_MS):
            return min(count, most)
        tick()


def give_turn(side, with_robot):
    # Presses count from now on, even while the last cubes are still on their way.
    presses[side] = presses[LEFT + side] = 0
    names = ("My turn", "Your turn") if with_robot else ("Player 1", "Player 2")
    show("", names[side])
    if not HAS_SCREEN:
        hub.light.on((Color.RED, Color.GREEN)[side])


def play(with_robot):
    first = randint(SIDE_1, SIDE_2) if with_robot else SIDE_2
    sides, seat, left, moves = (first, 1 - first), 0, PILE, []
    give_turn(first, with_robot)
    while left:
        side = sides[seat]
        tune((392, 523)[side])
        if with_robot and side == SIDE_1:
            pause(THINKING_MS)
            taken = draw_bead(seat, left)
        else:
            taken = persons_move(side, min(TAKE, left))
        moves.append((seat, left, taken))
        seat, left = 1 - seat, left - taken
        if left:
            give_turn(sides[seat], with_robot)
        for _ in range(taken):
            tune(784)
            push_cube(side)
    winner = sides[learn(moves)]
    names = ("I win", "You win") if with_robot else ("Player 1 wins", "Player 2 wins")
    show("<>"[winner], names[winner], "Centre: again")
    if not HAS_SCREEN:
        hub.light.on((Color.RED, Color.GREEN)[winner])
    tune(523, 659, 784, 1047)


def menu():
    # Returns True for a game against the robot.
    while True:
        show("?", "< Two people", "> With the robot")
        if wait_for(LEFT, RIGHT) == RIGHT:
            return True
        until = clock.time() + FORGET_MS
        while clock.time() - down_at[LEFT] <= BOUNCE_MS and clock.time() < until:
            tick()
        if clock.time() < until:
            return False
        forget()


def sensor_on(port):
    try:
        return ForceSensor(port)
    except OSError:
        return None


if not HAS_SCREEN:
    hub.system.set_stop_button(Button.BLUETOOTH)  # This frees the centre button.
sensors = [sensor_on(port) for port in SENSOR_PORTS]
presses, was_down, down_at = [0] * 5, [True] * 5, [0] * 5
sign, words, drawn = "", (), ()
cubes, wins, practised_at = PILE, [0, 0], 0
beads = fresh_beads()
STAMP = checksum(beads, checksum((PILE, TAKE, LAST_LOSES), 1))
may_store = True
load()
try:
    motor = Motor(MOTOR_PORT)
    target = motor.angle()
    while True:
        cubes = PILE
        play(menu())
        wait_for(CENTRE)
except OSError:
    show("M", "Plug the motor in", "and start again")
    wait_for(CENTRE)
