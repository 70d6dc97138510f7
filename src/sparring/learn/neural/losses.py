"""What each neural learner minimises. A batch has the replay's columns, with features turned into inputs."""

from collections.abc import Mapping

import torch
from torch import Tensor
from torch.nn import functional

from sparring.learn.neural.trainer import Trainer, forward, layers_of, outputs_of

Batch = Mapping[str, Tensor]

_NEVER = -1e9  # The value or logit of an illegal action.
_SCORE_WEIGHT = 10.0  # Of the squared error in a share of the board, beside a cell's cross-entropy.


def q_loss(gamma: float, uses_target: bool, trainer: Trainer, batch: Batch, weights: Tensor) -> Tensor:
    """Double Q-learning (van Hasselt and others, 2016): the network picks the next action, and the target values it."""
    plan = trainer.plan

    def values(by: Tensor, inputs: Tensor) -> Tensor:
        outputs = forward(plan, by, inputs)
        return outputs[:, : plan.actions] + outputs[:, plan.actions :]

    with torch.no_grad():
        ahead, allowed = values(weights, batch["next"]), batch["allowed"] > 0
        best = ahead.masked_fill(~allowed, _NEVER).argmax(1, keepdim=True)
        later = (values(trainer.target, batch["next"]) if uses_target else ahead).gather(1, best)
        wanted = batch["reward"] + gamma * later * allowed.any(1, keepdim=True)
    return functional.smooth_l1_loss(values(weights, batch["features"]).gather(1, batch["action"].long()), wanted)


def zero_loss(ownership: float, trainer: Trainer, batch: Batch, weights: Tensor) -> Tensor:
    """Cross-entropy, of the policy among the legal actions and of the seats' shares."""
    plan, found, policy = trainer.plan, layers_of(trainer.plan, weights, batch["features"]), batch["policy"].float()
    logits, values = outputs_of(plan, found).tensor_split([plan.actions], 1)
    wanted = functional.normalize(policy.clamp(min=0), p=1)
    loss = functional.cross_entropy(logits.masked_fill(policy < 0, _NEVER), wanted)
    loss = loss + functional.cross_entropy(values, batch["shares"])
    if not ownership:
        return loss
    cells, scores = found[len(plan.played)].flatten(1, 2), found[len(plan.played) + 1].flatten(1)
    return loss + ownership * _ownership_loss(cells, scores, batch["ending"].long())


def _ownership_loss(cells: Tensor, scores: Tensor, ending: Tensor) -> Tensor:
    """KataGo's further targets (Wu, 2019). `cells` is (positions, area, kinds), and `scores` (positions, kinds)."""
    shares = functional.one_hot(ending, scores.shape[1]).float().mean(1)
    return functional.cross_entropy(cells.transpose(1, 2), ending) + _SCORE_WEIGHT * functional.mse_loss(scores, shares)
