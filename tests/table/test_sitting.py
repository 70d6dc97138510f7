from support import RACE

import sparring
from sparring.core.agent import Entrant
from sparring.table.sitting import Began, Ended, Leave, Moved, Sitting


def sit(*agents):
    events = []
    Sitting(RACE.start(), [events.append], seed=1).run([Entrant("someone", agent) for agent in agents])
    return events


def test_listeners_hear_the_whole_game():
    first, *moves, last = sit(*(sparring.agent("random", RACE) for _ in range(3)))
    position = first.position
    for event in moves:
        assert event == Moved(position.turn, event.move, position := position.play(event.move))
    assert (type(first), type(last), last.position, position.over) == (Began, Ended, position, True)
    assert sparring.CHANCE in {event.seat for event in moves}


def test_a_seat_can_leave():
    class Leaver:
        def choose(self, position):
            raise Leave

    events = sit(sparring.agent("first", RACE), Leaver(), Leaver())
    assert [type(event) for event in events] == [Began, Moved, Ended]
    assert not events[-1].position.over
