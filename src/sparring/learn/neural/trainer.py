"""One set of weights in PyTorch, with its optimiser. Any thread may ask it for a step."""

import contextlib
import math
import threading
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from sparring.jit.simd import Floats
from sparring.learn.neural.plan import INPUT, LINEAR, NOTHING, Plan
from sparring.util.errors import SettingError

_WEIGHT_DECAY = 0.01
_LARGEST_GRADIENT = 5.0
_DIVERGED = 1e4  # No loss of a sound network comes near this.
_THREADS = torch.get_num_threads()


def find_device(name: str) -> torch.device:
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if name != "auto" and not present[name]:
        raise SettingError(f"PyTorch finds no {name} device here. Give device=auto or device=cpu.")
    return torch.device(next(one for one in present if present[one]) if name == "auto" else name)


@contextlib.contextmanager
def on_this_thread() -> Iterator[None]:
    """Keep PyTorch from starting threads, since the training loop has one for each core already."""
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(_THREADS)


def forward(plan: Plan, weights: Tensor, inputs: Tensor) -> Tensor:
    """From `inputs` (positions, inputs) to the outputs (positions, actions + values). `weights` is (plan.size,)."""
    return outputs_of(plan, layers_of(plan, weights, inputs))


def layers_of(plan: Plan, weights: Tensor, inputs: Tensor) -> dict[int, Tensor]:
    """Each layer's activations, by position, row, column and channel."""
    parts = weights.split(list(plan.counts()))  # type: ignore[no-untyped-call]
    found = {INPUT: inputs.view(-1, *plan.input)}
    for index, layer in enumerate(plan.layers):
        source, kernels, biases = found[layer.source], parts[2 * index], parts[2 * index + 1]
        if math.prod(layer.out[:2]) == 1 or math.prod(layer.kernel[:2]) == 1:
            sums = functional.linear(source.reshape(-1, layer.fan_in), kernels.view(-1, layer.fan_in), biases)
            sums = sums.view(-1, *layer.out)
        else:
            kernels = kernels.view(-1, *layer.kernel).permute(0, 3, 1, 2)
            sums = functional.conv2d(source.permute(0, 3, 1, 2), kernels, biases, padding=layer.margin)
            sums = sums.permute(0, 2, 3, 1)
        sums = sums if layer.skip == NOTHING else sums + found[layer.skip]
        found[index] = sums if layer.leak == LINEAR else functional.leaky_relu(sums, layer.leak)
    return found


def outputs_of(plan: Plan, found: Mapping[int, Tensor]) -> Tensor:
    outputs = found[len(plan.played) - 1].flatten(1)
    if plan.pointer == NOTHING:
        return outputs
    return outputs + functional.pad(found[plan.pointer].flatten(1), (0, plan.outputs - plan.area))


class Trainer:
    """Threads work out their gradients side by side, each on a copy of the weights, and apply them in turn."""

    def __init__(self, plan: Plan, device: torch.device, saved: Mapping[str, NDArray[Any]]) -> None:
        """`saved` has `weights`, and may have all that `arrays` returns."""
        self.plan, self.device, self._lock = plan, device, threading.Lock()
        self._weights = torch.tensor(saved["weights"], device=device)
        self.target = torch.tensor(saved.get("target", saved["weights"]), device=device)
        self.steps = int(saved["steps"][0]) if "steps" in saved else 0
        self._optimiser = torch.optim.AdamW([self._weights], weight_decay=_WEIGHT_DECAY, fused=True)
        self._moments = torch.tensor(saved.get("moments", np.zeros((2, plan.size), np.float32)), device=device)
        step, (mean, square) = torch.tensor(float(self.steps), device=device), self._moments
        self._optimiser.state[self._weights] = {"step": step, "exp_avg": mean, "exp_avg_sq": square}

    def weights(self) -> Floats:
        with self._lock:
            return self._weights.to("cpu", copy=True).numpy()

    def load(self, weights: Floats) -> None:
        with self._lock:
            self._weights.copy_(torch.from_numpy(weights))

    def arrays(self) -> dict[str, NDArray[Any]]:
        target, moments = self.target.cpu().numpy(), self._moments.cpu().numpy()
        return {"weights": self.weights(), "target": target, "moments": moments, "steps": np.array([self.steps])}

    def tensor(self, array: NDArray[Any]) -> Tensor:
        return torch.from_numpy(array).to(self.device)

    def outputs(self, inputs: Floats) -> Floats:
        return forward(self.plan, self._weights, self.tensor(inputs)).cpu().numpy()

    def step(self, loss_of: Callable[[Tensor], Tensor], rate: float, target_every: int) -> float | None:
        """One step of AdamW. It returns the loss of the weights or, if that has diverged, takes no step."""
        with self._lock:
            weights = self._weights.clone().requires_grad_()
        loss = loss_of(weights)
        (gradient,) = torch.autograd.grad(loss, weights)
        size = float(gradient.norm())
        if not (float(loss.detach()) < _DIVERGED and math.isfinite(size)):
            return None
        with self._lock:
            self._weights.grad = gradient if size < _LARGEST_GRADIENT else gradient * (_LARGEST_GRADIENT / size)
            self._optimiser.param_groups[0]["lr"] = rate
            self._optimiser.step()
            self.steps += 1
            if target_every and self.steps % target_every == 0:
                self.target = self._weights.clone()
        return float(loss.detach())
