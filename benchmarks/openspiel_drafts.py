"""The first drafts of Breakthrough and of Dots and Boxes in tests/data/faults/games, written in Python for OpenSpiel.

They use plain lists and tables made in advance, and work out the end of the game once, in the move that makes it.
"""

import pyspiel

SIZE = 6  # Of Breakthrough's board.
CELLS = SIZE * SIZE
BOXES = 3  # On each side.
LINES = 2 * BOXES * (BOXES + 1)

# For each seat and cell: (action, target, whether it may capture).
_STEPS = [
    [
        [
            (cell * CELLS + cell + forward + side, cell + forward + side, side != 0)
            for side in (-1, 0, 1)
            if 0 <= cell % SIZE + side < SIZE and 0 <= cell + forward < CELLS
        ]
        for cell in range(CELLS)
    ]
    for forward in (-SIZE, SIZE)
]
_SIDES = [
    (box, box + BOXES, LINES // 2 + box + box // BOXES, LINES // 2 + box + box // BOXES + 1) for box in range(BOXES**2)
]
_BESIDE = [[sides for sides in _SIDES if line in sides] for line in range(LINES)]


class _State(pyspiel.State):
    def __init__(self, game: pyspiel.Game) -> None:
        super().__init__(game)
        self.seat, self.ended, self.result = 0, False, 0.0

    def current_player(self) -> int:
        return pyspiel.PlayerId.TERMINAL if self.ended else self.seat

    def is_terminal(self) -> bool:
        return self.ended

    def returns(self) -> list[float]:
        return [self.result, -self.result]

    def _action_to_string(self, player: int, action: int) -> str:
        return str(action)


class BreakthroughState(_State):
    def __init__(self, game: pyspiel.Game) -> None:
        super().__init__(game)
        self.board = [2] * 2 * SIZE + [0] * (CELLS - 4 * SIZE) + [1] * 2 * SIZE

    def _legal_actions(self, player: int) -> list[int]:
        board, mine, steps = self.board, player + 1, _STEPS[player]
        return [
            action
            for cell, pawn in enumerate(board)
            if pawn == mine
            for action, target, captures in steps[cell]
            if not board[target] or (captures and board[target] != mine)
        ]

    def _apply_action(self, action: int) -> None:
        source, target = divmod(action, CELLS)
        self.board[target], self.board[source] = self.board[source], 0
        if target // SIZE == (SIZE - 1) * self.seat or 2 - self.seat not in self.board:
            self.ended, self.result = True, 1.0 - 2 * self.seat
        self.seat = 1 - self.seat

    def __str__(self) -> str:
        return f"{self.board} {self.seat}"


class DotsState(_State):
    def __init__(self, game: pyspiel.Game) -> None:
        super().__init__(game)
        self.drawn, self.lead = [False] * LINES, 0

    def _legal_actions(self, player: int) -> list[int]:
        return [line for line, drawn in enumerate(self.drawn) if not drawn]

    def _apply_action(self, line: int) -> None:
        drawn, closed = self.drawn, 0
        drawn[line] = True
        for top, bottom, left, right in _BESIDE[line]:
            closed += drawn[top] and drawn[bottom] and drawn[left] and drawn[right]
        self.lead += -closed if self.seat else closed
        if not closed:
            self.seat = 1 - self.seat
        if all(drawn):
            self.ended, self.result = True, float((self.lead > 0) - (self.lead < 0))

    def __str__(self) -> str:
        return f"{self.drawn} {self.lead} {self.seat}"


def _register(name: str, state: type[_State], actions: int, plies: int) -> None:
    kind = pyspiel.GameType(
        short_name=name,
        long_name=name,
        dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
        chance_mode=pyspiel.GameType.ChanceMode.DETERMINISTIC,
        information=pyspiel.GameType.Information.PERFECT_INFORMATION,
        utility=pyspiel.GameType.Utility.ZERO_SUM,
        reward_model=pyspiel.GameType.RewardModel.TERMINAL,
        max_num_players=2,
        min_num_players=2,
        provides_information_state_string=False,
        provides_information_state_tensor=False,
        provides_observation_string=False,
        provides_observation_tensor=False,
    )
    sizes = pyspiel.GameInfo(
        num_distinct_actions=actions,
        max_chance_outcomes=0,
        num_players=2,
        min_utility=-1.0,
        max_utility=1.0,
        utility_sum=0.0,
        max_game_length=plies,
    )

    class Game(pyspiel.Game):
        def __init__(self, params: dict[str, object] | None = None) -> None:
            super().__init__(kind, sizes, params or {})

        def new_initial_state(self) -> _State:
            return state(self)

    pyspiel.register_game(kind, Game)


_register("python_breakthrough", BreakthroughState, CELLS * CELLS, 4 * CELLS)
_register("python_dots", DotsState, LINES, LINES)
