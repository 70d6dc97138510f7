"""The `ntuple` learner for board games."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.core.agent import Entrant
from sparring.core.random import combine
from sparring.evaluation.ntuple import Network, new_scratch
from sparring.jit.simd import Lanes
from sparring.learn.base import BaseLearner, diverged
from sparring.learn.learner import LearnerKind, RunConfig
from sparring.learn.ntuple import kernel, storage
from sparring.learn.ntuple.copies import Copies, copy_of
from sparring.learn.ntuple.settings import FIXED, USUAL_ALPHA, Settings
from sparring.learn.ntuple.tuples import lay_out, row_rates
from sparring.learn.self_play import LONGEST_TRAJECTORY, SelfPlayWorker, for_threads
from sparring.learn.settings import settings_for
from sparring.search.mcts.ntuple import NTuplePuct
from sparring.search.mcts.puct import PuctSettings
from sparring.util.memory import aligned

_PLIES_A_SLICE = 1024
_BYTES_A_SLICE = 150_000  # Threads merge their copies so seldom that each slice pays for this much of one.
_LAST_ALPHA = 0.03  # The part of alpha that is left at the end of training.
_OUTPUT_ALPHA = 0.0004  # The learning rate of the output weights, at the usual alpha.
_DIVERGED = 1e4  # No sum of a sound network comes near this.


class NTupleLearner(BaseLearner[Settings]):
    def __init__(self, config: RunConfig) -> None:
        game, earlier = config.game, config.earlier
        options = settings_for(Settings, "ntuple", config, FIXED).for_run(config)
        super().__init__(config, options)
        if earlier:
            self._layout = storage.stored_layout(earlier, game)
        else:
            self._layout = lay_out(game, options.shapes or "", options.length or 0, options.symmetric)
        sets, rows, width = shape = storage.shape_of(game, options, self._layout)
        copies = 1 + 2 * config.budget.threads * ((config.budget.threads > 1) + (options.rule == "tc"))
        self._check_memory(4 * math.prod(shape) * copies, "This network needs", "length, width or threads")
        weights, output = aligned(shape, np.float32), aligned((sets, game.seats, width), np.float32)
        self._errors = aligned((sets, rows if options.rule == "tc" else 0, 2, width), np.float32)
        self._network = storage.network_of(options, self._layout, weights, output)
        self._rates = row_rates(game, self._layout)
        self._copies = Copies((weights, output), 1)
        if earlier:
            weights[:], output[:] = storage.stored_weights(earlier, game, self._layout)
            self._errors[:] = earlier.arrays.get("errors", 0)
        else:  # Hidden units that began alike would stay alike.
            rng, hidden = np.random.default_rng(config.seed % 2**64), np.s_[..., game.seats :]
            weights[hidden] = rng.normal(0, 0.5 / math.sqrt(len(self._layout.tuples)), weights[hidden].shape)
            output[..., : game.seats], output[hidden] = np.eye(game.seats), rng.normal(0, 0.2, output[hidden].shape)

    def arrays(self) -> dict[str, NDArray[Any]]:
        return storage.to_arrays(self.options, self._layout, self._merged(), self._errors)

    def weights(self) -> list[NDArray[np.float32]]:
        return [self._merged().weights, self._network.output]

    def adopt(self, weights: Sequence[NDArray[np.float32]]) -> None:
        self._copies.merge_all()

    def agent(self) -> NTuplePuct:
        return NTuplePuct(self.config.game, self._merged(), PuctSettings())

    def examinee(self) -> NTuplePuct:
        return NTuplePuct(self.config.game, self._merged(), PuctSettings(depth=1))

    def workers(self, seed: int, quotas: Sequence[int]) -> Sequence[SelfPlayWorker]:
        self._copies = Copies((self._network.weights, self._network.output), len(quotas))
        return [
            self._worker(thread, opponents, combine(seed, thread), quotas[thread])
            for thread, opponents in enumerate(for_threads(self.config.opponents, len(quotas)))
        ]

    def _merged(self) -> Network:
        self._copies.merge_all()
        return self._network

    def _worker(self, thread: int, opponents: Sequence[Entrant], seed: int, quota: int) -> SelfPlayWorker:
        game, options, model, calls = self.config.game, self.options, self._model(thread), itertools.count(1)
        params, period = model.params[0], 2 * math.ceil(model.network.weights.nbytes / _BYTES_A_SLICE)

        def tune(progress: float) -> None:
            params["alpha"] = (options.alpha or 0) * (1 - (1 - _LAST_ALPHA) * progress)
            params["output_alpha"] = _OUTPUT_ALPHA * params["alpha"] / USUAL_ALPHA[options.rule]
            if not np.abs(model.network.output).max() + params["peak"] < _DIVERGED:
                raise diverged(options.alpha)
            if next(calls) % period == 0:
                self._copies.merge(thread)

        method = kernel.TemporalDifference(Lanes(model.network.weights.shape[2]))
        return SelfPlayWorker(game, method, model, opponents, seed=seed, quota=quota, plies=_PLIES_A_SLICE, tune=tune)

    def _model(self, thread: int) -> kernel.Model:
        options, rules, alone = self.options, self.config.game.rules, not self.config.opponents
        params = np.zeros(1, kernel.PARAMS)
        for name in ("lambda", "gamma", "epsilon", "temperature", "give_up"):
            params[name] = self.settings[name]
        # Against other agents, the learner makes only its own seat's share of the opening's moves.
        params["opening"] = (options.opening or 0) // (1 if alone else rules.seats)
        params["coherent"] = options.rule == "tc"
        params["may_be_careless"], params["careless"] = options.careless and alone, kernel.NOBODY
        weights, output = self._copies.own[thread]
        network = self._network._replace(weights=weights, output=output)
        plies = min(rules.max_plies, LONGEST_TRAJECTORY)
        return kernel.Model(
            network=network,
            errors=copy_of(self._errors) if thread else self._errors,
            rates=self._rates,
            scratch=new_scratch(rules, network),
            params=params,
            trajectory=np.zeros(plies, kernel.STEP),
            patterns=np.zeros((plies, len(self._layout.tuples)), np.int32),
            best=np.zeros((plies, rules.seats)),
            shares=np.zeros((2, rules.seats)),
        )


NTUPLE = LearnerKind("ntuple", NTupleLearner, storage.agent_from, threads=True, cluster=True, compact=storage.compacted)
