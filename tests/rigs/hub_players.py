"""People at a stand-in hub. They know only what its screen, its light and its cubes show them."""

import re

from rigs.hub import BUTTONS, SENSORS

from sparring.catalog.agents import find_agent
from sparring.catalog.games import find_game
from sparring.devices.export import targets

WINS = {
    "prime": {"<": 1, ">": 2},
    "ev3": {"I win": 1, "You win": 2, "Player 1 wins": 1, "Player 2 wins": 2},
}
TURNS = {"My turn": 1, "Your turn": 2, "Player 1": 1, "Player 2": 2}


def program(game="sticks", agent=None, **constants):
    """The exported text, with any constants changed as a pupil would."""
    found = find_game(game)
    (text,) = targets.export(found, "pybricks", agent and find_agent(agent, found, 1)).files.values()
    text = text.decode()
    for name, value in constants.items():
        text = re.sub(rf"(?m)^{name} = \S+", f"{name} = {value}", text, count=1)
    return text


def stored_boxes(hub, pile=11, take=2):
    """By seat and by the cubes left."""
    stored = iter(hub.storage[3:])
    return [{left: [next(stored) for _ in range(take)][:left] for left in range(1, pile + 1)} for _ in range(2)]


def side_to_move(hub):
    if hub.model == "prime":
        return {"RED": 1, "GREEN": 2}[hub.light]
    return next((TURNS[line] for line in hub.screen if line in TURNS), None)


def start_tower_game(hub, with_robot):
    hub.sees("?", "< Two people")
    hub.press("RIGHT" if with_robot else "LEFT")


def tower_game(hub, rules, chance, with_robot, choose=None):
    """Returns the moves as (side, cubes), the side to which each cube fell, and the side that is named as winner.

    The people press as soon as it is their turn or after a while, with contacts that bounce, and also out of turn.
    """
    start_tower_game(hub, with_robot)
    hub.cubes, moves, left = [], [], rules.pile
    controls = SENSORS if "E" in hub.plugged else BUTTONS
    hub.until(lambda: side_to_move(hub))
    side = side_to_move(hub)
    while left:
        hub.until(lambda: side_to_move(hub) == side)  # noqa: B023
        if with_robot and side == 1:
            hub.press(controls[2], then=0)
            # Whether it takes another cube shows only when the arm has come to rest.
            hub.until(lambda: len(hub.cubes) > rules.pile - left)  # noqa: B023
            while len(hub.cubes) < rules.pile and _another_cube(hub):
                pass
            taken = len(hub.cubes) - (rules.pile - left)
        else:
            taken = choose(left) if choose else chance.randint(1, min(rules.take, left))
            hub.run(chance.choice([0, 0, 300, 2500]))
            if chance.random() < 0.3:
                hub.press(controls[3 - side], then=60)
            for press in range(taken):
                hub.run(chance.choice([60, 300, 900]) if press else 0)
                hub.press(controls[side], held=20, then=10)
                hub.press(controls[side], held=chance.choice([30, 150, 1500] if press + 1 < taken else [30]), then=0)
        moves.append((side, taken))
        left -= taken
        if left and not (with_robot and side == 1):
            hub.until(lambda: side_to_move(hub) != side)  # noqa: B023
            # A quick player moves while the cubes before theirs are falling, but waits for those of the move before.
            hub.until(lambda: len(hub.cubes) >= rules.pile - left - taken)  # noqa: B023
        side = 3 - side
    hub.until(lambda: len(hub.cubes) >= rules.pile)
    winner = WINS[hub.model][hub.sees(*WINS[hub.model])]
    hub.run(600)
    hub.press("CENTER")
    return moves, hub.cubes, winner


def _another_cube(hub):
    before = len(hub.cubes)
    hub.run(1000)
    return len(hub.cubes) > before


def faults(rules, moves, cubes, winner):
    """How many cubes are lost, extra or on the wrong side, and whether the wrong winner was named."""
    owed = [side for side, taken in moves for _ in range(taken)]
    wrong = sum(one != other for one, other in zip(owed, cubes, strict=False)) + abs(len(owed) - len(cubes))
    wrong += sum(not 1 <= taken <= rules.take for _, taken in moves)
    return wrong, winner != (3 - moves[-1][0] if rules.misere else moves[-1][0])


def board_on(hub):
    """The person's cells, the hub's cells, and the cell under the cursor, which blinks on a light matrix."""
    if hub.model == "ev3":
        hub.run(30)
        cell = lambda x, y: y // 40 * 3 + (x - 29) // 40  # noqa: E731
        pieces = {cell(*shape[1:3]): shape[3] for shape in hub.screen if shape[0] == "circle"}
        rings = [cell(*shape[1:3]) for shape in hub.screen if shape[0] == "box" and shape[3] - shape[1] < 40]
        return {at for at in pieces if pieces[at]}, {at for at in pieces if not pieces[at]}, next(iter(rings), None)
    looks = []
    for _ in range(2):
        hub.run(200)
        looks.append({one[1] // 2 * 3 + one[2] // 2: one[3] for one in hub.screen if one[0] == "pixel"})
    cursor = next((at for at in looks[1] if {looks[0].get(at), looks[1][at]} == {0, 100}), None)
    steady = {at: light for at, light in looks[1].items() if at != cursor}
    return {at for at in steady if steady[at] == 100}, {at for at in steady if 0 < steady[at] < 100}, cursor


def pick_cell(hub, cell, button="RIGHT"):
    for _ in range(20):
        if board_on(hub)[2] == cell:
            return hub.press("CENTER")
        hub.press(button)
    raise AssertionError(f"The cursor never came to {cell}")


def board_game(hub, game, seat, choose):
    """Returns the last position, and the sign. The hub's moves are read off the screen and played by our rules."""
    hub.sees("?", "< You begin")
    hub.press("RIGHT" if seat else "LEFT")
    position, cells = game.start(), lambda at: list(game.rules.cells(at._state))
    while not position.over:
        if position.turn == seat:
            before, position = cells(position), position.play(choose(position))
            changed = [(now, cell) for cell, now in enumerate(cells(position)) if now != before[cell]]
            for _, cell in sorted(changed):
                pick_cell(hub, cell)
            continue
        hub.run(1000)
        _, its_cells, cursor = board_on(hub)
        (position,) = (
            after
            for after in map(position.play, position.moves())
            if {cell for cell, piece in enumerate(cells(after)) if piece == 2 - seat} == its_cells - {cursor}
        )
    sign = hub.sees("+", "-", "=", "You win", "I win", "A draw")
    hub.run(600)
    hub.press("CENTER")
    return position, {"You win": "+", "I win": "-", "A draw": "="}.get(sign, sign)
