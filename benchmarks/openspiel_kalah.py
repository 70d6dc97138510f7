"""The rules of examples/games/kalah.py, written in Python for OpenSpiel with plain lists."""

import pyspiel

PITS, SEEDS = 6, 4

_KIND = pyspiel.GameType(
    short_name="python_kalah",
    long_name="Kalah in Python",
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
_SIZES = pyspiel.GameInfo(
    num_distinct_actions=PITS,
    max_chance_outcomes=0,
    num_players=2,
    min_utility=-1.0,
    max_utility=1.0,
    utility_sum=0.0,
    max_game_length=1000,
)


class KalahGame(pyspiel.Game):
    def __init__(self, params: dict[str, object] | None = None) -> None:
        super().__init__(_KIND, _SIZES, params or {})

    def new_initial_state(self) -> "KalahState":
        return KalahState(self)


class KalahState(pyspiel.State):
    def __init__(self, game: KalahGame) -> None:
        super().__init__(game)
        self.sides, self.seat, self.ended = [[SEEDS] * PITS + [0] for _ in range(2)], 0, False

    def current_player(self) -> int:
        return pyspiel.PlayerId.TERMINAL if self.ended else self.seat

    def is_terminal(self) -> bool:
        return self.ended

    def _legal_actions(self, player: int) -> list[int]:
        return [pit for pit in range(PITS) if self.sides[player][pit]]

    def _apply_action(self, place: int) -> None:
        mine, theirs = self.sides[self.seat], self.sides[1 - self.seat]
        in_hand, mine[place] = mine[place], 0
        for _ in range(in_hand):
            place = place + 1 if place < 2 * PITS else 0
            if place <= PITS:
                mine[place] += 1
            else:
                theirs[place - PITS - 1] += 1
        opposite = PITS - 1 - place
        if place < PITS and mine[place] == 1 and theirs[opposite]:
            mine[PITS] += 1 + theirs[opposite]
            mine[place] = theirs[opposite] = 0
        if place != PITS:
            self.seat = 1 - self.seat
        self.ended = not (any(mine[:PITS]) and any(theirs[:PITS]))

    def _action_to_string(self, player: int, action: int) -> str:
        return str(action)

    def returns(self) -> list[float]:
        lead = sum(self.sides[0]) - sum(self.sides[1]) if self.ended else 0
        result = float((lead > 0) - (lead < 0))
        return [result, -result]

    def __str__(self) -> str:
        return f"{self.sides} {self.seat}"


pyspiel.register_game(_KIND, KalahGame)
