"""Watches a game of draughts on a real board. It finds the moves, asks when it is unsure, and objects."""

from collections.abc import Callable, Collection
from typing import Literal

import numpy as np

from sparring.core.position import Game, Move, Position
from sparring.devices.draughts_board import objections
from sparring.devices.draughts_board.move_detection import SURE, Hypothesis, hypotheses, kinds_of, likeliest, shows
from sparring.devices.vision.finder import NoBoard
from sparring.devices.vision.grid import Image
from sparring.devices.vision.tracker import BoardTracker, Kinds, Sight
from sparring.games.draughts.rules import Draughts, variant_of
from sparring.games.draughts.variants import BLACK
from sparring.table.sitting import Sitting
from sparring.util.errors import SettingError
from sparring.util.language import tr

# How long a moving picture must show a thing: before it is believed, and before anything is said against it.
_SETTLING_SECONDS, _SETTLING_FRAMES = 0.5, 3
_PATIENCE, _PATIENCE_WITH_A_HAND = 3.0, 20.0
_IN_PLACE = 0.3  # At the start, every square must be at least this likely as the position has it.
_RULED_OUT = 0.05

State = Literal["searching", "setting up", "covered", "waiting", "watching", "asking", "objecting"]


def check_game(game: Game) -> None:
    if not isinstance(game.rules, Draughts):
        raise SettingError(tr("The camera watches only draughts. Play {game} without it.", game=game.name))


class Referee:
    """`people` are the seats whose moves it takes from the board. Whatever it has to say goes to `say`.

    `state` is what it is doing, `question` the move that it has asked about, and `seen` the board as it last looked.
    """

    def __init__(self, sitting: Sitting, people: Collection[int], say: Callable[[str], None]) -> None:
        check_game(sitting.position.game)
        self.tracker = BoardTracker(variant_of(sitting.position.game.rules).squares.size)
        self.state: State = "searching"
        self.seen: Kinds | None = None
        self._sitting, self._people, self._say = sitting, people, say
        self._known: Kinds | None = None  # What the board was last certain to show.
        self._asked: tuple[Position, Move] | None = None
        self._denied: set[tuple[Position, Move]] = set()
        self._finding: object = None
        self._disputed = np.zeros(0)  # The board as it looked when it was last called right in vain.
        self._since, self._frames, self._now, self._settled, self._said = 0.0, 0, 0.0, False, ""

    @property
    def question(self) -> Move | None:
        return self._asked[1] if self._asked and self._asked[0] == self._sitting.position else None

    @property
    def in_sync(self) -> bool:
        """Whether the board shows the game's position."""
        return self._known is not None and bool((self._known == kinds_of(self._sitting.position)).all())

    def look(self, image: Image, seconds: float, *, settled: bool = False) -> tuple[Move, ...]:
        """The moves that the picture shows for certain, which the caller must make.

        `seconds` is when it was taken. A `settled` picture is judged at once, and not waited out.
        """
        self._now, self._settled = seconds, settled
        try:
            self.tracker.look(image, closely=settled)
        except NoBoard as error:
            self.seen = None
            return self._object("searching", str(error))
        if self.tracker.covered:
            return self._wait_for_a_view()
        if self._known is None or self.tracker.layout is None:
            return self._orient()
        sight = self.tracker.sight(self._known)
        self.seen = sight.odds.argmax(axis=1)
        return self._watch(sight) if self.in_sync else self._await(sight, self._known)

    def answer(self, yes: bool) -> tuple[Move, ...]:
        """To the question. If there is none, yes says that the board is right as it stands."""
        move, position, self._asked = self.question, self._sitting.position, None
        if move and yes:
            return self._accept(Hypothesis((move,), kinds_of(position.play(move))))
        if move:
            self._denied.add((position, move))
            self._say(tr("Then give me the move, or set its piece squarely."))
        elif yes and self.tracker.layout is not None:
            self._take_as_right(kinds_of(position))
        return ()

    def _take_as_right(self, wanted: Kinds) -> None:
        """One square may be misread. More are likelier to be wrong, so that has to be said twice."""
        if self.seen is None or self.tracker.covered:
            self._say(tr("I cannot see the whole board. Say so again when I can."))
            return
        sight = self.tracker.sight(wanted)
        seen = np.where(sight.of(wanted) < _RULED_OUT, sight.odds.argmax(axis=1), wanted)
        if (seen != wanted).sum() > 1 and not np.array_equal(seen, self._disputed):
            self._disputed = seen
            insist = tr("If it really is right, say so again.")
            self._say(" ".join([tr("The board does not look right."), self._remedy(seen, wanted), insist]))
            return
        self._accept(Hypothesis((), wanted))
        self._say(tr("I will take the board as right."))

    def _remedy(self, seen: Kinds, wanted: Kinds) -> str:
        return objections.remedy(self._sitting.position.game, seen, wanted)

    def swap_sides(self) -> None:
        if self._known is None or self._sitting.steps[1:] or not self._is_symmetric(self._known):
            raise SettingError(tr("The sides can be swapped only in the opening position."))
        self.tracker.swap_sides()
        self._say(tr("The sides are swapped."))

    def _is_stable(self, finding: object, seconds: float) -> bool:
        if finding != self._finding:
            self._finding, self._since, self._frames = finding, self._now, 0
        self._frames += 1
        return self._settled or (self._now - self._since >= seconds and self._frames >= _SETTLING_FRAMES)

    def _object(self, state: State, text: str, patience: float = _PATIENCE) -> tuple[Move, ...]:
        due = self._is_stable(text, patience)
        if due or state != "objecting":
            self.state = state
        elif self.state in ("covered", "searching"):
            self.state = "watching"
        if due and (text != self._said or (self._settled and state != "covered")):
            self._say(text)
            self._said = text
        return ()

    def _wait_for_a_view(self) -> tuple[Move, ...]:
        text = tr("Something is over the board. I am waiting for a clear view.")
        return self._object("covered", text, _PATIENCE_WITH_A_HAND)

    def _accept(self, hypothesis: Hypothesis) -> tuple[Move, ...]:
        self.tracker.learn(hypothesis.kinds)
        self._disputed = np.zeros(0)
        self._known, self._asked, self._said, self._finding, self.state = hypothesis.kinds, None, "", None, "watching"
        return hypothesis.moves

    def _orient(self) -> tuple[Move, ...]:
        """A game that is taken up again may find its last move not yet made on the board, or its next one made."""
        position, steps = self._sitting.position, self._sitting.steps
        choices = [kinds_of(position), *(kinds_of(step.position) for step in steps[-1:])]
        choices += [one.kinds for one in hypotheses(position, 1)[1:] if position.turn in self._people]
        first = self.tracker.orient(choices[0])
        self.seen = first.odds.argmax(axis=1)
        near = (first.of(choices[0]) < 0.5).sum() <= 8
        costs = [
            self.tracker.orient(kinds).cost(kinds)
            for kinds in (choices if near and first.of(choices[0]).min() < 0.5 else choices[:1])
        ]
        kinds = choices[best := int(np.argmin(costs))]
        if (self.tracker.orient(kinds).of(kinds) < _IN_PLACE).any():
            self._known = None
            self.tracker.orient(choices[0])
            wrong = tr("This is not the game's position.")
            return self._object("setting up", f"{wrong} {self._remedy(self.seen, choices[0])}")
        if not self._is_stable(("ready", best), _SETTLING_SECONDS):
            self._known = None
            return ()
        self._say(
            tr("I can see the board. The corner a1 is on White's right.")
            if self.tracker.mirrored
            else tr("I can see the board.")
        )
        if best > len(steps[-1:]):
            self._known = choices[0]
            return self._watch(self.tracker.sight(self._known))
        return self._accept(Hypothesis((), kinds))

    def _is_symmetric(self, kinds: Kinds) -> bool:
        return bool((np.where(kinds, 3 - kinds, 0)[::-1] == kinds).all())

    def _swaps_for(self, sight: Sight, wanted: Callable[[Sight], bool]) -> bool:
        """Whoever opens the game has the first side's pieces, unless those are plainly the white ones."""
        assert self._known is not None
        either = self.tracker.sides_alike or variant_of(self._sitting.position.game.rules).first == BLACK
        return (
            either
            and len(self._sitting.steps) < 2
            and self._is_symmetric(self._known)
            and wanted(sight.from_the_other_side())
        )

    def _watch(self, sight: Sight) -> tuple[Move, ...]:
        position = self._sitting.position
        if position.turn not in self._people:
            return ()
        candidates = hypotheses(position, len(self._people))
        best, certain = likeliest(sight, candidates)
        swapped = not certain and self._swaps_for(sight, lambda other: likeliest(other, candidates)[1])
        if swapped:
            best, certain = likeliest(sight.from_the_other_side(), candidates)
        if not certain:
            if best.moves and self._finding == best.moves and self._now - self._since < _PATIENCE and not self._settled:
                return ()  # A move that was plain a moment ago is not forgotten for one poor frame.
            return self._wait_for_a_view() if self.tracker.hidden > 1 else self._ask_or_object(sight, best)
        if not self._is_stable(best.moves, _SETTLING_SECONDS):
            return ()
        if swapped:
            self.tracker.swap_sides()
        if not best.moves:  # Nothing is learned, or a piece that is slid off slowly would never be missed.
            self._asked, self._said, self.state = None, "", "watching"
            return ()
        return self._accept(best)

    def _ask_or_object(self, sight: Sight, best: Hypothesis) -> tuple[Move, ...]:
        """A clear picture of something wrong gets an objection, and an unclear one of a legal move a question."""
        position, known = self._sitting.position, kinds_of(self._sitting.position)
        seen = np.where(sight.of(known) < 1 - SURE, sight.odds.argmax(axis=1), known)
        if (
            best.moves
            and (asked := (position, best.moves[0])) not in self._denied
            and sight.of(best.kinds).min() > 0.01
        ):
            if self._is_stable(asked, 2 * _SETTLING_SECONDS) and self._asked != asked:
                self._asked, self.state = asked, "asking"
                self._say(tr("I am not sure. Was the move {move}?", move=position.game._shown(asked[1])))
            return ()
        if (seen == known).all() or any((seen == one.kinds).all() for one in hypotheses(position, 1)):
            return self._object(
                "objecting", tr("I cannot make out the move. Give it to me, or set its piece squarely.")
            )
        self._asked = None
        objection = objections.explain_illegal(position, seen)
        if not self._sitting.steps and self._swaps_for(sight, lambda _: True):
            objection += " " + tr("If the other pieces are to move first, swap the sides.")
        return self._object("objecting", objection)

    def _with_exchanges(self, sight: Sight, known: Kinds) -> Sight:
        """The comparer may pass a piece for the one that it has replaced, so there a sure reading counts instead."""
        alone = self.tracker.sight(known, compared=False)
        replaced = (known > 0) & (alone.of((3 - known) % 3) >= SURE)
        return Sight(np.where(replaced[:, None], alone.odds, sight.odds))

    def _await(self, sight: Sight, known: Kinds) -> tuple[Move, ...]:
        """The game has moved on, or back, and the board must follow."""
        position, steps = self._sitting.position, self._sitting.steps
        wanted = kinds_of(position)
        swapped = not shows(sight, wanted, known) and self._swaps_for(sight, lambda other: shows(other, wanted, known))
        if swapped or shows(sight, wanted, known):
            if self._is_stable("made", _SETTLING_SECONDS):
                if swapped:
                    self.tracker.swap_sides()
                self._accept(Hypothesis((), wanted))
            return ()
        if position.turn in self._people:  # The reply may have come before the board was seen at rest.
            best, certain = likeliest(self._with_exchanges(sight, known), hypotheses(position, 1))
            if certain and best.moves and not shows(sight, known, wanted):
                return self._accept(best) if self._is_stable(best.moves, _SETTLING_SECONDS) else ()
        if any(shows(sight, kinds, wanted) for kinds in (known, *(kinds_of(step.position) for step in steps[-1:]))):
            self._is_stable("unchanged", 0)
            self.state = "waiting"
            return ()
        if self.tracker.hidden > 1:
            return self._wait_for_a_view()
        seen = sight.odds.argmax(axis=1)
        if steps and (kinds_of(steps[-1].position) == known).all():
            return self._object("objecting", objections.explain_unmade(steps[-1].position, steps[-1].move, seen))
        return self._object(
            "objecting", self._remedy(seen, wanted) or tr("I cannot make out the board. If it is right, say so.")
        )
