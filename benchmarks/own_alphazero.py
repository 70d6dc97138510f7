"""examples/learners/alphazero.py beside alpha-zero-general, on Connect Four with the same network.

ALPHA_ZERO_GENERAL names a checkout of github.com/suragnair/alpha-zero-general, which needs tqdm. Its coach, search and
rules run unchanged, with the settings of its main.py. The network's wrapper trains as its own PyTorch wrappers do.
"""

import contextlib
import runpy
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import torch
from common import ROUNDS, Trial, begin_table, needed, outcome, row, run_parts
from torch.nn import functional

import sparring
from sparring.util.units import read_seconds

sys.path.insert(0, needed("ALPHA_ZERO_GENERAL"))
from Coach import Coach
from connect4.Connect4Game import Connect4Game
from MCTS import MCTS

EXAMPLE = Path(__file__).parents[1] / "examples" / "learners" / "alphazero.py"
OURS = SimpleNamespace(**runpy.run_path(str(EXAMPLE)))
GAME = sparring.game("connect-four")
ROWS, COLS, SIMS = 6, 7, 25
_SETTINGS = {
    "numIters": 1000,
    "numEps": 100,
    "tempThreshold": 15,
    "updateThreshold": 0.6,
    "maxlenOfQueue": 200_000,
    "numMCTSSims": SIMS,
    "arenaCompare": 40,
    "cpuct": 1,
    "numItersForTrainExamplesHistory": 20,
}
_EPOCHS, _BATCH = 10, 64


class PeerGame(Connect4Game):
    """Without the two names that NumPy 2 has dropped."""

    def __init__(self):
        super().__init__(np_pieces=np.zeros((ROWS, COLS), int))

    def stringRepresentation(self, board):
        return board.tobytes()


class PeerNetwork:
    def __init__(self, game):
        self.network = OURS.AlphaZero(GAME, 1, torch.get_num_threads(), parallel=1).network
        self.inputs = self.network.first.in_features

    def observations(self, boards):
        """The peer's boards have 1 for the mover and -1 for the other."""
        found = np.zeros((len(boards), self.inputs), np.int8)
        cells = np.reshape(boards, (len(boards), -1)) % 3
        np.put_along_axis(found, 3 * np.arange(ROWS * COLS) + cells, 1, 1)
        return torch.from_numpy(found)

    @torch.inference_mode()
    def predict(self, board):
        logits, shares = self.network(self.observations([board]))
        return logits.softmax(1)[0].numpy(), 2 * float(shares.softmax(1)[0, 0]) - 1

    def train(self, examples):
        boards, policies, results = zip(*examples, strict=True)
        inputs, optimiser = self.observations(boards), torch.optim.Adam(self.network.parameters(), fused=True)
        policies, results = (torch.tensor(np.array(part), dtype=torch.float32) for part in (policies, results))
        for _ in range(_EPOCHS * (len(examples) // _BATCH)):
            rows = torch.randint(len(examples), (_BATCH,))
            logits, shares = self.network(inputs[rows])
            loss = functional.cross_entropy(logits, policies[rows])
            loss += functional.mse_loss(2 * shares.softmax(1)[:, 0] - 1, results[rows])
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()

    def save_checkpoint(self, folder, filename):
        torch.save(self.network.state_dict(), Path(folder, filename))

    def load_checkpoint(self, folder, filename):
        self.network.load_state_dict(torch.load(Path(folder, filename)))


class TimedCoach(Coach):
    """It finishes the iteration in which its time runs out."""

    deadline, games = float("inf"), 0

    def executeEpisode(self):
        if self.games % self.args.numEps == 0 and time.perf_counter() > self.deadline:
            raise TimeoutError
        self.games += 1
        return super().executeEpisode()


class PeerPlayer:
    def __init__(self, coach):
        self.coach = coach

    def reset(self, seed):
        np.random.seed(seed % 2**32)
        self.search = MCTS(self.coach.game, self.coach.nnet, self.coach.args)

    def choose(self, position):
        board = position.observation()[: 3 * ROWS * COLS].reshape(ROWS, COLS, 3) @ np.array([0, 1, -1])
        return str(1 + np.argmax(self.search.getActionProb(board, temp=0)))


def new_coach(folder: Path) -> TimedCoach:
    np.random.seed(1)
    return TimedCoach(PeerGame(), PeerNetwork(None), SimpleNamespace(**_SETTINGS, checkpoint=str(folder)))


def peer_speed(folder: Path, threads: int, seconds: float = 4) -> float:
    torch.set_num_threads(threads)
    coach, positions, began = new_coach(folder), 0, time.perf_counter()
    while time.perf_counter() < began + seconds:
        coach.mcts = MCTS(coach.game, coach.nnet, coach.args)
        positions += len(coach.executeEpisode()) // 2  # Each comes with its mirror image.
    return positions / (time.perf_counter() - began)


def own_speed(seconds: float = 4) -> float:
    learner = OURS.AlphaZero(GAME, 1, 2, sims=SIMS)
    learner.play()
    positions, began = 0, time.perf_counter()
    while time.perf_counter() < began + seconds:
        learner.play()
        positions += len(learner.positions)
    return positions / (time.perf_counter() - began)


def speed(trial: Trial) -> None:
    """Positions of self-play a second, without training. The peer has the better of one and two threads."""
    rounds = [(own_speed(), max(peer_speed(trial.folder, threads) for threads in (1, 2))) for _ in range(ROUNDS)]
    ratios = sorted(ours / theirs for ours, theirs in rounds)
    begin_table("Simulations a move", "The example", "alpha-zero-general", "Ratio (range)")
    spread = f"{np.median(ratios):.1f} ({ratios[0]:.1f} to {ratios[-1]:.1f})"
    row([SIMS, *(f"{one:,.0f}" for one in np.median(rounds, axis=0)), spread])


def strength(trial: Trial) -> None:
    """One trains after the other. Then each plays with its own search, at the same simulations."""
    seconds, file = read_seconds(trial.time or "10m"), trial.folder / "alphazero.safetensors"
    ours = sparring.train(GAME, EXAMPLE, seconds=seconds, threads=2, seed=1, out=file, force=True, exam_games=0)
    torch.set_num_threads(max((1, 2), key=lambda threads: peer_speed(trial.folder, threads)))
    coach, began = new_coach(trial.folder), time.perf_counter()
    coach.deadline = began + seconds
    with contextlib.suppress(TimeoutError), contextlib.redirect_stdout(sys.stderr):
        coach.learn()
    took, players = time.perf_counter() - began, [f"{EXAMPLE}:weights={file},sims={SIMS}", PeerPlayer(coach)]
    result = sparring.match(GAME, players, games=400, random_moves=4, seed=1)
    begin_table("The example's training", "The peer's", "The example's score")
    trainings = f"{ours.seconds:.0f} s, {ours.games:,} games", f"{took:.0f} s, {coach.games:,} games"
    row([*trainings, outcome(vars(result.agents[0]))])


if __name__ == "__main__":
    run_parts({"speed": speed, "strength": strength})
