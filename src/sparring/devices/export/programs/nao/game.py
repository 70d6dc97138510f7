"""One game, from the search for the board to the result."""

import random
import time

from . import commentary, lookout
from .language import tr
from .referee import Referee
from .robot import BLUE, GREEN, WHITE
from .search import Search
from .touch import BACK, FRONT

_VARIED_PLIES, _VARIETY = 8, 0.15  # In logits.
_LOST_FOR = 60  # Pictures, before the head turns away to search.


class Game(object):
    """`people` are the colours that NAO does not play. `limits` are the positions and the seconds for a move."""

    def __init__(self, robot, head, touch, stopping, evaluate, people, limits):
        self._robot, self._head, self._touch, self._stopping = robot, head, touch, stopping
        self._evaluate, self._people, self._limits = evaluate, people, limits

    def play(self, first):
        """After the `first` game, the head is already aimed."""
        self._sight, alike = lookout.await_the_start(self._head, self._robot.say, turning=first)
        self._referee = referee = Referee(self._sight, self._people, self._robot.say, alike)
        self._lost_for = 0
        self._touch.take()
        self._announce(commentary.on_the_turn(referee.position.board))
        while not (referee.abandoned or (referee.position.is_over() and referee.in_step)):
            if referee.position.is_over() or referee.position.board[3] in self._people:
                for move in self._watch():
                    self._make(move, own=False)
            else:
                self._make(self._choose(), own=True)
        self._robot.light(WHITE)
        self._robot.say(commentary.on_the_end(referee.position) if referee.position.is_over() else tr("Game over."))

    def _announce(self, text):
        self._announced = text
        self._show_the_turn()
        self._robot.say(text)

    def _show_the_turn(self):
        referee = self._referee
        self._robot.light(GREEN if referee.in_step and referee.position.board[3] in self._people else BLUE)

    def _make(self, move, own):
        board = self._referee.position.board
        self._referee.play(move)
        self._announce(commentary.on_a_move(board, move, own))

    def _watch(self):
        referee, touched = self._referee, self._touch.take()
        was_in_step = referee.in_step
        if touched == BACK and not referee.question:
            self._robot.say(self._announced)
        moves = referee.answer(touched == FRONT) if touched else referee.look(self._head.picture())
        self._lost_for = self._lost_for + 1 if self._sight.lost else 0
        if self._lost_for > _LOST_FOR:
            lookout.look_for(self._head, self._sight, referee.known)
        if referee.in_step != was_in_step:
            self._show_the_turn()
        return moves

    def _choose(self):
        positions, seconds = self._limits
        deadline, variety = time.time() + seconds, _VARIETY * (len(self._referee.steps) < _VARIED_PLIES)
        search = Search(self._evaluate, positions, lambda: self._stopping.is_set() or time.time() > deadline)
        move = search.choose(self._referee.position, lambda: random.uniform(0, variety))
        self._head.check_running()
        return move
