"""Alpha-beta with iterative deepening and a quiescence search. Scores are logits for the side to move."""

from .rules import can_step, captures, legal_moves, steps
from .settings import GIVEAWAY, HUFFING, KING_PLIES

_WIN, _DECIDED, _INFINITE = 1000.0, 500.0, 2000.0  # A win is worth less by the plies to it.
_DEEPEST = 40
_BETWEEN_CHECKS = 64


class _OutOfBudget(Exception):
    pass


class Search(object):
    """For one move. It visits at most `most` positions, and fewer if `must_stop` says so."""

    def __init__(self, evaluate, most, must_stop):
        self.visited = 0
        self._evaluate, self._most, self._must_stop = evaluate, most, must_stop
        self._values, self._best, self._history = {}, {}, {}

    def choose(self, position, bonus=lambda: 0.0):
        """Each move's score gets one `bonus`, by which the games can be made to differ."""
        ranked = [(move, bonus()) for move in legal_moves(position.board)]
        try:
            for depth in range(_DEEPEST if len(ranked) > 1 else 0):
                alpha = -_INFINITE
                for index, (move, extra) in enumerate(list(ranked)):
                    score = extra - self._score(position.play(move), depth, -_INFINITE, extra - alpha, 1)
                    if score > alpha + 1e-9:  # A score that only equals the bound may be worse.
                        alpha = score
                        ranked.insert(0, ranked.pop(index))
                if abs(alpha) > _DECIDED:
                    break
        except _OutOfBudget:
            pass
        return ranked[0][0]

    def _score(self, position, depth, alpha, beta, ply):
        if self.visited >= self._most or (self.visited % _BETWEEN_CHECKS == _BETWEEN_CHECKS - 1 and self._must_stop()):
            raise _OutOfBudget
        self.visited += 1
        board = position.board
        moves = captures(board)
        if not (moves or can_step(board)):
            return _WIN - ply if GIVEAWAY else ply - _WIN
        if board[2] and (board in position.trail or position.draw_rule()):
            return 0.0
        if depth <= 0 and not moves:
            return self._value(position)
        if depth > 0 and (HUFFING or not moves):
            moves = legal_moves(board) if moves else steps(board)
        if len(moves) > 1:
            depth -= 1  # A forced move costs no depth.
            self._order(board, moves)
        for move in moves:
            score = -self._score(position.play(move), depth, -beta, -alpha, ply + 1)
            if score > alpha:
                alpha, self._best[board] = score, move
                if alpha >= beta:
                    self._history[move] = self._history.get(move, 0) + max(depth + 1, 0) ** 2
                    break
        return alpha

    def _order(self, board, moves):
        """The best move of an earlier visit, and then by the history heuristic."""
        best, history = self._best.get(board), self._history
        moves.sort(key=lambda move: (move != best, -history.get(move, 0)))

    def _value(self, position):
        """It fades while only kings move, so that the side ahead makes progress."""
        board = position.board
        if board not in self._values:
            self._values[board] = self._evaluate(board)
        return self._values[board] * (1 - 0.5 * len(position.trail) / KING_PLIES)
