"""The `ntuple` learner for board games."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.core.agent import Entrant
from sparring.core.errors import SettingError
from sparring.core.lanes import Lanes
from sparring.core.memory import aligned
from sparring.core.randomness import combine
from sparring.core.units import write_size
from sparring.learn import settling
from sparring.learn.board import kernel, storage
from sparring.learn.board.copies import Copies, copy_of
from sparring.learn.board.settings import FIXED, USUAL_ALPHA, Settings
from sparring.learn.board.tuples import lay_out, row_rates
from sparring.learn.desk import LONGEST_TRAIL, DeskWorker, for_threads
from sparring.learn.learner import DEFAULT_MEMORY, Course
from sparring.search.valued.network import Network, new_pad
from sparring.search.valued.puct import Puct, PuctSettings

_PLIES_A_SLICE = 1024
_BYTES_A_SLICE = 150_000  # Threads merge their copies so seldom that each slice pays for this much of one.
_LAST_ALPHA = 0.03  # The part of alpha that is left at the end of training.
_OUTPUT_ALPHA = 0.0004  # The learning rate of the output weights, at the usual alpha.
_DIVERGED = 1e4  # No sum of a sound network comes near this.


class BoardLearner:
    def __init__(self, course: Course) -> None:
        game, earlier = course.game, course.earlier
        self._course = course
        self._own = own = settling.settle(Settings, "ntuple", course, FIXED).for_course(course)
        if earlier:
            self._layout = storage.stored_layout(earlier, game)
        else:
            self._layout = lay_out(game, own.shapes or "", own.length or 0, own.symmetric)
        sets, rows, width = shape = storage.shape_of(game, own, self._layout)
        _check_memory(course, own, 4 * math.prod(shape))
        weights, output = aligned(shape, np.float32), aligned((sets, game.seats, width), np.float32)
        self._errors = aligned((sets, rows if own.rule == "tc" else 0, 2, width), np.float32)
        self._network = storage.network_of(own, self._layout, weights, output)
        self._rates = row_rates(game, self._layout)
        self._copies = Copies((weights, output), 1)
        if earlier:
            weights[:], output[:] = storage.stored_weights(earlier, game, self._layout)
            self._errors[:] = earlier.arrays.get("errors", 0)
        else:  # Hidden units that began alike would stay alike.
            chance, hidden = np.random.default_rng(course.seed % 2**64), np.s_[..., game.seats :]
            weights[hidden] = chance.normal(0, 0.5 / math.sqrt(len(self._layout.tuples)), weights[hidden].shape)
            output[..., : game.seats], output[hidden] = np.eye(game.seats), chance.normal(0, 0.2, output[hidden].shape)

    @property
    def settings(self) -> dict[str, Any]:
        return settling.as_dict(self._own)

    @property
    def file_size(self) -> int:
        return sum(array.nbytes for array in self.arrays().values())

    def arrays(self) -> dict[str, NDArray[Any]]:
        return storage.to_arrays(self._own, self._layout, self._merged(), self._errors)

    def weights(self) -> list[NDArray[np.float32]]:
        return [self._merged().weights, self._network.output]

    def adopt(self, weights: Sequence[NDArray[np.float32]]) -> None:
        self._copies.merge_all()

    def agent(self) -> Puct:
        return Puct(self._course.game, self._merged(), PuctSettings())

    def examinee(self) -> Puct:
        return Puct(self._course.game, self._merged(), PuctSettings(depth=1))

    def workers(self, seed: int, quotas: Sequence[int]) -> Sequence[DeskWorker]:
        self._copies = Copies((self._network.weights, self._network.output), len(quotas))
        return [
            self._worker(thread, opponents, combine(seed, thread), quotas[thread])
            for thread, opponents in enumerate(for_threads(self._course.opponents, len(quotas)))
        ]

    def _merged(self) -> Network:
        self._copies.merge_all()
        return self._network

    def _worker(self, thread: int, opponents: Sequence[Entrant], seed: int, quota: int) -> DeskWorker:
        game, own, kit, calls = self._course.game, self._own, self._kit(thread), itertools.count(1)
        dials, period = kit.dials[0], 2 * math.ceil(kit.network.weights.nbytes / _BYTES_A_SLICE)

        def tune(progress: float) -> None:
            dials["alpha"] = (own.alpha or 0) * (1 - (1 - _LAST_ALPHA) * progress)
            dials["output_alpha"] = _OUTPUT_ALPHA * dials["alpha"] / USUAL_ALPHA[own.rule]
            if not np.abs(kit.network.output).max() + dials["peak"] < _DIVERGED:
                raise SettingError(
                    f"Learning diverged at alpha={own.alpha}. Any checkpoint is kept. Give a smaller alpha."
                )
            if next(calls) % period == 0:
                self._copies.merge(thread)

        method = kernel.TemporalDifference(Lanes(kit.network.weights.shape[2]))
        return DeskWorker(game, method, kit, opponents, seed=seed, quota=quota, plies=_PLIES_A_SLICE, tune=tune)

    def _kit(self, thread: int) -> kernel.Kit:
        own, rules, alone = self._own, self._course.game._rules, not self._course.opponents
        dials = np.zeros(1, kernel.DIALS)
        for name in ("lambda", "gamma", "epsilon", "temperature", "give_up"):
            dials[name] = self.settings[name]
        # Against other agents, the learner makes only its own seat's share of the opening's moves.
        dials["opening"], dials["coherent"] = (own.opening or 0) // (1 if alone else rules.seats), own.rule == "tc"
        dials["may_be_careless"], dials["careless"] = own.careless and alone, kernel.NOBODY
        weights, output = self._copies.own[thread]
        network, plies = self._network._replace(weights=weights, output=output), min(rules.max_plies, LONGEST_TRAIL)
        return kernel.Kit(
            network=network,
            errors=copy_of(self._errors) if thread else self._errors,
            rates=self._rates,
            pad=new_pad(rules, network),
            dials=dials,
            trail=np.zeros(plies, kernel.STEP),
            patterns=np.zeros((plies, len(self._layout.tuples)), np.int32),
            best=np.zeros((plies, rules.seats)),
            shares=np.zeros((2, rules.seats)),
        )


def _check_memory(course: Course, own: Settings, weights: int) -> None:
    threads = course.budget.threads
    size = weights * (1 + 2 * threads * (threads > 1) + 2 * threads * (own.rule == "tc"))
    if size > (course.budget.memory or DEFAULT_MEMORY):
        raise SettingError(
            f"This network needs {write_size(size)}. Give more memory, or less length, width or threads."
        )
