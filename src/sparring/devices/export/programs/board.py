# A game on a 3x3 board, against a hub that learns from its losses. It runs on SPIKE Prime, Robot
# Inventor and EV3 with Pybricks 4, and needs no motor and no sensor.
#
# With the left button you begin, and with the right one the hub does. To make it forget, hold the
# left button. In a game, left and right choose a cell, and the centre button confirms it.

from pybricks.hubs import ThisHub
from pybricks.parameters import Button
from pybricks.tools import StopWatch, wait
from urandom import choice, randint

LEARNS = True  # With False, the hub never throws a move away.
SOUND = True
YOUR_LIGHT = 100  # How bright your pieces are on the light matrix.
HUB_LIGHT = 35
STORED_AT = 0  # Where in the hub's 512 stored bytes it keeps what it has learned.

# Times are in milliseconds: 1000 is one second.
THINKING_MS = 700  # The pause before it moves.
FORGET_MS = 3000  # How long to hold the left button.

# The cells are numbered 0 to 8, row by row. A cell holds 0 if it is empty, 1 for the first
# player's piece, and 2 for the second player's.
START = (0, 0, 0, 0, 0, 0, 0, 0, 0)

# The ways to turn or mirror the board that change nothing in the game.
VIEWS = ((0, 1, 2, 3, 4, 5, 6, 7, 8),)

DRAW, GOES_ON = 2, 3  # A result is one of these, or the winner: 0 is the first player.
hub = ThisHub()
clock = StopWatch()
HAS_SCREEN = hasattr(hub, "screen")


# The hub knows no rules. It looks each position up in the table at the end of this program.


def read_table():
    # Notes where each position is in the table, and how many moves come before its own.
    index, at, count = {}, 0, 0
    while at < len(TABLE):
        index[TABLE[at] * 256 + TABLE[at + 1]] = at, count
        moves = TABLE[at + 2] % 16
        at, count = at + 3 + 2 * moves, count + moves
    return index, count


def look_up(cells, seat):
    # Returns the result and the moves. A move is its number, from where, to where, and its beads.
    for view in VIEWS:
        code = seat
        for cell in view:
            code = code * 3 + cells[cell]
        if code in INDEX:
            break
    at, first = INDEX[code]
    moves = []
    for number in range(TABLE[at + 2] % 16):
        path, beads = TABLE[at + 3 + 2 * number], TABLE[at + 4 + 2 * number]
        moves.append((first + number, view[path // 16], view[path % 16], beads))
    return TABLE[at + 2] // 16, moves


# The matchboxes. Each move has one bit, which says whether it has been thrown away.


def kept(moves):
    return [move for move in moves if not thrown[move[0] // 8] >> move[0] % 8 & 1]


def draw_bead(moves):
    # The more beads a move has, the more often it comes out.
    moves = kept(moves) or moves
    ticket = randint(1, max(1, sum(move[3] for move in moves)))
    for move in moves:
        ticket -= move[3]
        if ticket <= 0:
            return move
    return choice(moves)


def learn_from_loss(turns):
    # Throw the last move away. If that empties its box, the move before it was a mistake too.
    for moves, move in reversed(turns):
        thrown[move[0] // 8] |= 1 << move[0] % 8
        if kept(moves):
            break
    save()


# The hub keeps the bits when you switch it off with its button. A checksum, stored with them,
# shows whether they are damaged or come from another program. Then it stores nothing over them,
# until you make it forget.


def checksum(row, total):
    for count in row:
        total = (total * 31 + count) % 16777213
    return total


def flipped(row):
    # The bits are stored upside down, or another program would take all their zeros for free room.
    return bytes([255 - byte for byte in row])


def packed(row):
    total = checksum(row, STAMP)
    return bytes([total >> 16, total >> 8 & 255, total & 255]) + flipped(row)


def save():
    if may_store:
        hub.system.storage(STORED_AT, write=packed(thrown))


def load():
    global thrown, may_store
    stored = hub.system.storage(STORED_AT, read=3 + len(thrown))
    for row in (flipped(stored[3:]), stored[3:]):  # Older exports did not flip them.
        if stored[:3] == packed(row)[:3]:
            thrown = bytearray(row)
            save()
            return
    if any(stored):
        may_store = False
        show_sign("F", "Storage full", "Hold < to clear")
        tune(220, 220, 220)
        wait(2000)


def forget():
    global thrown, may_store
    thrown, may_store = bytearray(len(thrown)), True
    save()
    show_sign("X", "Fresh boxes")
    tune(440, 330, 220)
    wait(2000)


# The buttons, the screen and the sound.


def next_press(blink=None):
    # The cell that is given blinks on the light matrix until a button goes down.
    held = True
    while True:
        wait(20)
        buttons = hub.buttons.pressed()
        for button in (Button.LEFT, Button.RIGHT, Button.CENTER):
            if button in buttons and not held:
                return button
        held = bool(buttons)
        if blink is not None and not HAS_SCREEN:
            hub.display.pixel(blink // 3 * 2, blink % 3 * 2, 100 * (clock.time() // 200 % 2))


def show_sign(sign, *words):
    if HAS_SCREEN:
        hub.screen.clear()
        for line in words:
            hub.screen.print(line)
    else:
        hub.display.char(sign)


def show_board(cells, person, cursor=None):
    # On EV3's screen your pieces are discs, and the hub's are rings.
    if HAS_SCREEN:
        hub.screen.clear()
    else:
        hub.display.off()
    for cell, piece in enumerate(cells):
        row, column, yours = cell // 3, cell % 3, piece == person + 1
        if HAS_SCREEN:
            x, y = 49 + 40 * column, 24 + 40 * row
            hub.screen.draw_box(x - 20, y - 20, x + 20, y + 20)
            if piece:
                hub.screen.draw_circle(x, y, 11, fill=yours)
            if cell == cursor:
                for size in (15, 16, 17):
                    hub.screen.draw_box(x - size, y - size, x + size, y + size)
        elif piece:
            hub.display.pixel(row * 2, column * 2, YOUR_LIGHT if yours else HUB_LIGHT)


def tune(*notes):
    if SOUND:
        for note in notes:
            hub.speaker.beep(note, 100)


# The game.


def choose_cell(cells, person, choices):
    place = 0
    while True:
        show_board(cells, person, choices[place])
        button = next_press(choices[place])
        if button == Button.CENTER:
            return choices[place]
        place = (place + (1 if button == Button.RIGHT else -1)) % len(choices)


def persons_move(cells, person, moves):
    # Choose an empty cell, or a piece and then its target. To change your mind, choose it again.
    while True:
        origin = choose_cell(cells, person, sorted({move[1] for move in moves}))
        by_target = {move[2]: move for move in moves if move[1] == origin}
        if origin in by_target:
            return by_target[origin]
        target = choose_cell(cells, person, sorted(by_target) + [origin])
        if target != origin:
            return by_target[target]


def play(person):
    cells, seat, turns = list(START), 0, []
    result, moves = look_up(cells, seat)
    while result == GOES_ON:
        show_board(cells, person)
        if seat == person:
            move = persons_move(cells, person, moves)
        else:
            wait(THINKING_MS)
            tune(392)
            move = draw_bead(moves)
            turns.append((moves, move))
        cells[move[1]] = 0
        cells[move[2]] = seat + 1
        seat = 1 - seat
        result, moves = look_up(cells, seat)
    if result == person and LEARNS:
        learn_from_loss(turns)
    show_board(cells, person)
    wait(2000)
    if result == DRAW:
        show_sign("=", "A draw", "Centre: again")
        tune(523, 523)
    elif result == person:
        show_sign("+", "You win", "Centre: again")
        tune(523, 659, 784, 1047)
    else:
        show_sign("-", "I win", "Centre: again")
        tune(784, 659, 523)


def menu():
    # Returns the person's seat: 0 to begin, and 1 to go second.
    while True:
        show_sign("?", "< You begin", "> I begin")
        button = next_press()
        if button == Button.RIGHT:
            return 1
        if button == Button.LEFT:
            until = clock.time() + FORGET_MS
            while Button.LEFT in hub.buttons.pressed() and clock.time() < until:
                wait(20)
            if clock.time() < until:
                return 0
            forget()


# For each position: two bytes for its cells and whose turn it is, and one for its result and how
# many moves it has. Then two for each move: its cells, and its beads.
TABLE = b"\x00\x00\x20"

if not HAS_SCREEN:
    hub.system.set_stop_button(Button.BLUETOOTH)  # This frees the centre button.
INDEX, MOVES = read_table()
STAMP = checksum(TABLE, 1)
thrown = bytearray((MOVES + 7) // 8)
may_store = True
load()
while True:
    play(menu())
    next_press()
