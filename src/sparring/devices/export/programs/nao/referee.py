"""Watches a game on a real board. It finds the moves, asks when it is unsure, and objects."""

from collections import namedtuple

from . import objections
from .language import tr
from .layouts import SET_UP, appearances, differing, layout_of
from .notation import move_name
from .position import START
from .rules import BLACK, after
from .settings import FIRST
from .squares import count

# For how many pictures a thing must show: before it is believed, asked about, or objected to.
SETTLED, _UNSURE, PATIENCE, _LONG_PATIENCE = 3, 6, 12, 80
# In logits: the most doubt of any square that is let pass, the most that is worth a question, and a safe lead.
_PLAIN, _POSSIBLE, _MARGIN = 3.0, 6.0, 3.0
_A_CHANGE = 1.0  # What a square that has changed costs, since most do not.

Hypothesis = namedtuple("Hypothesis", "moves layout")


class Steady(object):
    """Counts the pictures in a row that have shown the same thing."""

    def __init__(self):
        self.finding, self.pictures = None, 0

    def __call__(self, finding, pictures):
        self.pictures = self.pictures + 1 if finding == self.finding else 1
        self.finding = finding
        return self.pictures >= pictures


class Referee(object):
    """`people` are the colours whose moves it takes from the board. `steps` has each (board, move) so far.

    With `either_side`, whichever pieces open the game are the first side's. The game is `abandoned` once the
    pieces have been set up anew.
    """

    def __init__(self, sight, people, say, either_side):
        self.position, self.steps, self.question, self.abandoned = START, [], None, False
        self._sight, self._people, self._say, self._either_side = sight, people, say, either_side or FIRST == BLACK
        self.known = SET_UP  # What the board was last certain to show.
        self._steady, self._said, self._denied, self._reading, self._disputed = Steady(), "", set(), None, None
        self._hypotheses, self._troubled = self._possible(), 0

    @property
    def in_step(self):
        """Whether the board shows the game's position."""
        return self.known == layout_of(self.position.board)

    def play(self, move):
        self.steps.append((self.position.board, move))
        self.position = self.position.play(move)
        self._hypotheses = self._possible()

    def _possible(self):
        """The first is that nothing has changed. A person may have moved again before the board was seen at rest."""
        board = self.position.board
        found = [Hypothesis((), self.known), Hypothesis((), layout_of(board))]
        found += [Hypothesis((), layout_of(before)) for before, _ in self.steps[-1:] if not self.in_step]
        if board[3] in self._people and not self.position.is_over():
            moves = list(appearances(board))
            found += [Hypothesis((move,), layout) for move, layout in moves]
            for move, _ in moves if len(self._people) > 1 and self.steps else ():
                replies = () if self.position.play(move).is_over() else appearances(after(board, move))
                found += [Hypothesis((move, reply), layout) for reply, layout in replies]
        distinct = {}
        return [one for one in found if distinct.setdefault(one.layout, one) is one]

    def look(self, picture):
        """The moves that the picture shows for certain, which the caller must `play`."""
        reading = self._reading = self._sight.look(picture)
        if self._sight.lost:
            return self._wait_for_a_view()
        best, doubt, lead = self._likeliest(reading)
        if doubt > _PLAIN and self._either_side and self.known == SET_UP and len(self.steps) < 2:
            other, other_doubt, other_lead = self._likeliest(reading.from_the_other_side())
            if other_doubt <= _PLAIN and other_lead >= _MARGIN and not self._sight.covered:
                return self._swap_for(other)
        if best is self._hypotheses[0] and doubt <= _PLAIN:
            return self._rest()
        if doubt <= _PLAIN and lead >= _MARGIN:
            return self._believe(best)
        if self._sight.covered:
            return self._wait_for_a_view()
        if len(best.moves) == 1 and doubt <= _POSSIBLE and best not in self._denied:
            return self._ask(best, _UNSURE)
        if self._is_set_up_anew(reading):
            self.abandoned = self._steady("set up", PATIENCE)
            return ()
        return self._object(self._objection(reading))

    def _ranked(self, reading):
        def cost(one):
            changes = count(differing(one.layout, self.known))
            return reading.cost(one.layout) + _A_CHANGE * min(changes, 2) + _MARGIN * len(one.moves[1:])

        return sorted((cost(one), one) for one in self._hypotheses)

    def _likeliest(self, reading):
        """The hypothesis, the greatest doubt of any square in it, and its lead over those with other moves."""
        ranked = self._ranked(reading)
        cost, best = ranked[0]
        rivals = [other for other, one in ranked[1:] if one.moves != best.moves or not one.moves]
        return best, max(reading.against(best.layout)), min(rivals or [cost + 2 * _MARGIN]) - cost

    def _swap_for(self, hypothesis):
        if not self._steady(("swapped", hypothesis), SETTLED):
            return ()
        self._sight.swap_sides()
        return self._accept(hypothesis)

    def _believe(self, hypothesis):
        """A hand that rests on a square can pass for a piece, so any sign of one makes it wait longer, or ask."""
        signs = self._sight.covered + self._sight.is_strange(differing(hypothesis.layout, self.known))
        if signs > 1 and len(hypothesis.moves) == 1:
            return self._wait_for_a_view() if hypothesis in self._denied else self._ask(hypothesis, PATIENCE)
        return self._accept(hypothesis) if self._steady(hypothesis, SETTLED + signs * _UNSURE) else ()

    def _is_set_up_anew(self, reading):
        """A first move alone may have been taken back, and be made again."""
        return len(self.steps) > 1 and reading.seen(self.known, _PLAIN) in (SET_UP, SET_UP[::-1])

    def _rest(self):
        """Nothing is learned, or a piece that is slid off slowly would never be missed."""
        self._troubled = 0
        if self._steady("unchanged", SETTLED) and self._steady.pictures == SETTLED:
            self.question, self._said = None, ""
        if self._steady.pictures == _LONG_PATIENCE and not self.in_step:
            self._say(self._objection(self._reading))
        return ()

    def _accept(self, hypothesis):
        self._sight.learn(hypothesis.layout)
        self.known, self._said, self._troubled = hypothesis.layout, "", 0
        self.question, self._disputed, self._denied, self._steady = None, None, set(), Steady()
        self._hypotheses = self._possible()
        return hypothesis.moves

    def _ask(self, hypothesis, patience):
        if self._steady(("unsure", hypothesis), patience) and self._steady.pictures == patience:
            self._put_the_question(hypothesis)
        return ()

    def _put_the_question(self, hypothesis):
        if hypothesis != self.question:
            self.question, name = hypothesis, move_name(self.position.board, hypothesis.moves[0])
            how = tr("Touch the front of my head for yes, or the back for no.")
            self._say(tr("I am not sure. Was the move {move}?", move=name) + " " + how)

    def _objection(self, reading):
        board, wanted = self.position.board, layout_of(self.position.board)
        seen = reading.seen(self.known, _PLAIN)
        if count(differing(seen, wanted)) > objections.MOST_NAMED:
            self._look_about()
        if self.in_step:
            if any(seen == one.layout for one in self._hypotheses if len(one.moves) < 2):
                return tr("I cannot make out the move. Set its piece squarely.")
            return objections.explain_illegal(board, seen)
        if seen == wanted:
            return tr("I cannot make out the board. If it is right, touch the front of my head.")
        before, move = self.steps[-1]
        if layout_of(before) == self.known:
            return objections.explain_unmade(before, move, seen)
        return objections.remedy(seen, wanted)

    def _object(self, text, patience=PATIENCE):
        if self._steady(text, patience) and self._steady.pictures == patience and text != self._said:
            self.question, self._said = None, text
            self._say(text)
        return ()

    def _wait_for_a_view(self):
        self._look_about()
        if self._sight.lost:
            return self._object(tr("I cannot see the whole board. I am waiting for a clear view."), 2 * PATIENCE)
        return self._object(tr("Something is over the board. I am waiting for a clear view."), _LONG_PATIENCE)

    def _look_about(self):
        """Now and then, since it is slow."""
        self._troubled += 1
        if self._troubled % _UNSURE == 0:
            self._sight.find_again(self.known)

    def answer(self, yes):
        """To the question. If there is none, yes says that a move has been made which it has not seen."""
        asked, self.question = self.question, None
        if asked and yes:
            return self._accept(asked)
        if asked:
            self._denied.add(asked)
        if (asked or yes) and self._reading and not self._sight.lost:
            if asked or self.in_step:
                self._guess()
            else:
                self._take_as_right(layout_of(self.position.board))
        return ()

    def _guess(self):
        """It asks about the likeliest move that one misread square could hide."""
        likely = [
            one
            for _, one in self._ranked(self._reading)
            if len(one.moves) == 1
            and one not in self._denied
            and sum(doubt > _POSSIBLE for doubt in self._reading.against(one.layout)) <= 1
        ]
        if likely:
            self._put_the_question(likely[0])
        else:
            self._denied, self._said = set(), tr("I cannot make out the move. Set its piece squarely.")
            self._say(self._said)

    def _take_as_right(self, wanted):
        """One square may be misread. More are likelier to be wrong, so that has to be said twice."""
        seen = self._reading.seen(wanted, _PLAIN)
        if count(differing(seen, wanted)) > 1 and seen != self._disputed:
            self._disputed, insist = seen, tr("If it really is right, touch my head again.")
            self._say(" ".join([tr("The board does not look right."), objections.remedy(seen, wanted), insist]))
        else:
            self._accept(Hypothesis((), wanted))
            self._say(tr("I will take the board as right."))
