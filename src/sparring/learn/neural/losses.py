"""What each neural learner minimises. A batch has the replay's columns, with features turned into inputs."""

from collections.abc import Mapping

import torch
from torch import Tensor
from torch.nn import functional

from sparring.learn.neural.trainer import Trainer, forward

Batch = Mapping[str, Tensor]

_NEVER = -1e9  # The value or logit of an illegal action.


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


def zero_loss(trainer: Trainer, batch: Batch, weights: Tensor) -> Tensor:
    """Cross-entropy, of the policy among the legal actions and of the seats' shares."""
    outputs, policy = forward(trainer.plan, weights, batch["features"]), batch["policy"].float()
    logits, values = outputs[:, : trainer.plan.actions], outputs[:, trainer.plan.actions :]
    wanted = functional.normalize(policy.clamp(min=0), p=1)
    policy_loss = functional.cross_entropy(logits.masked_fill(policy < 0, _NEVER), wanted)
    return policy_loss + functional.cross_entropy(values, batch["shares"])
