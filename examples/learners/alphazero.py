"""AlphaZero in your own PyTorch, for any game with winners. Sparring brings the search and the training loop.

sparring train connect-four --learner examples/learners/alphazero.py --time 2m --out mine.safetensors
sparring play connect-four examples/learners/alphazero.py:weights=mine.safetensors,sims=400
"""

import random

import numpy as np
import torch
from torch import nn

import sparring

REPLAY, BATCH, REUSE = 200_000, 512, 4  # Positions kept, positions in a step, and how often each is learned from.
EXPLORING_PLIES = 12


class Network(nn.Module):
    """From observations to logits: of the actions, and of the seats' shares, counted from the seat to move."""

    def __init__(self, inputs: int, actions: int, seats: int, width: int):
        super().__init__()
        self.first = nn.Linear(inputs, width)
        self.blocks = nn.ModuleList(nn.Sequential(nn.LayerNorm(width), nn.Linear(width, width)) for _ in range(3))
        self.policy, self.value = nn.Linear(width, actions), nn.Linear(width, seats)

    def forward(self, observations):
        hidden = self.first(observations.float()).relu()
        for block in self.blocks:
            hidden = hidden + block(hidden).relu()
        return self.policy(hidden), self.value(hidden)


class AlphaZero:
    def __init__(self, game, seed, threads, sims=32, width=192, parallel=256, rate=0.002):
        torch.manual_seed(seed)
        torch.set_num_threads(threads)
        self.game, self.sims, self.rate, start = game, sims, rate, game.start()
        sizes = len(start.observation()), len(start.mask()), game.seats
        self.network = Network(*sizes, width)
        self.optimiser = torch.optim.AdamW(self.network.parameters(), fused=True)
        self.search = sparring.search_agent(game, self.evaluate, sims, seed=seed)
        self.positions = [self.past_chance(start) for _ in range(parallel)]
        self.histories = [[] for _ in range(parallel)]
        self.replay = [np.zeros((REPLAY, size), kind) for size, kind in zip(sizes, ("i1", "f4", "f4"), strict=True)]
        self.stored = self.steps = 0

    @torch.inference_mode()
    def evaluate(self, positions):
        logits, shares = self.network(torch.from_numpy(np.array([one.observation() for one in positions])))
        order = (np.arange(self.game.seats) - np.array([one.turn for one in positions])[:, None]) % self.game.seats
        return logits.softmax(1), np.take_along_axis(shares.softmax(1).numpy(), order, 1)

    def past_chance(self, position):
        while position.turn == sparring.CHANCE:
            position = position.play(random.choices(position.moves(), position.chances())[0])
        return position

    def play(self):
        """Make a move in every game, and return the last positions of those that end."""
        temperatures = [1.0 if len(history) < EXPLORING_PLIES else 0.2 for history in self.histories]
        found, ended = self.search.search(self.positions, noise=0.25, temperature=temperatures), []
        for index, (move, policy, values) in enumerate(zip(*found, strict=True)):
            self.histories[index].append((self.positions[index], policy, values))
            position = self.past_chance(self.positions[index].play(move))
            if position.over:
                ended.append(position)
                self.remember(self.histories[index], np.array(position.scores))
                position, self.histories[index] = self.past_chance(self.game.start()), []
            self.positions[index] = position
        return ended

    def remember(self, history, scores):
        """A value's target is half the game's result, and half what the search expected."""
        seats = np.arange(self.game.seats)
        for position, policy, values in history:
            row = position.observation(), policy, (scores + values)[(seats + position.turn) % len(seats)] / 2
            for column, entry in zip(self.replay, row, strict=True):
                column[self.stored % REPLAY] = entry
            self.stored += 1

    def learn(self, progress):
        ended, losses = self.play(), {}
        self.optimiser.param_groups[0]["lr"] = self.rate * (1.05 - progress)
        while self.steps < REUSE * self.stored // BATCH:
            rows = np.random.randint(min(self.stored, REPLAY), size=BATCH)
            observations, policies, shares = (torch.from_numpy(column[rows]) for column in self.replay)
            logits, values = self.network(observations)
            losses = {"policy": nn.functional.cross_entropy(logits, policies)}
            losses["value"] = nn.functional.cross_entropy(values, shares)
            self.optimiser.zero_grad()
            sum(losses.values()).backward()
            self.optimiser.step()
            self.steps += 1
        return sparring.Learned(ended, len(self.positions), losses)

    def agent(self):
        return sparring.search_agent(self.game, self.evaluate, self.sims)

    def examinee(self):
        return sparring.search_agent(self.game, self.evaluate, sims=1)

    def save(self):
        return self.network.state_dict()

    def load(self, arrays):
        self.network.load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()})
