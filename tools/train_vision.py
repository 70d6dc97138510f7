"""Trains the camera's networks on generated pictures alone, and writes them as ONNX. It needs PyTorch and onnx.

python tools/train_vision.py pictures --seconds 4500 --start src/sparring/devices/vision/models --out models
"""

import argparse
import math
import os
import threading
import time
from collections import deque
from pathlib import Path

import numpy as np
import torch
from torch import nn
from vision_nets import Comparer, Finder, Reader, comparer_losses, export, finder_losses, reader_losses, restoring
from vision_samples import EMPTY, MOMENTS, SIZE, STRIDE, sample, sitting

from sparring.devices.vision import nets

CROP, BATCH = 256, 12
SAMPLES_A_LOT = 16
SAVING_SECONDS = 120
HARDEST, EASIEST = 0.08, 0.008  # The losses between which a picture is drawn the more often, the harder it was.
HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()  # Elsewhere it is emulated, which is slower than float32.


class Endless(torch.utils.data.Dataset):
    def __init__(self, make, first):
        self.make, self.first = make, first

    def __len__(self):
        return 1 << 30

    def __getitem__(self, index):
        return self.make(self.first + index)


class Pool:
    """The latest samples. Making one takes longer than learning from it, so each is used several times."""

    def __init__(self, size):
        self.made, self.priorities, self._arrays = 0, torch.zeros(size), {}

    def add(self, one):
        at = self.made % len(self.priorities)
        for key, value in one.items():
            value = torch.as_tensor(value)
            if key not in self._arrays:
                self._arrays[key] = torch.zeros((len(self.priorities), *value.shape), dtype=value.dtype)
            self._arrays[key][at] = value
        self.priorities[at], self.made = 4 * HARDEST, self.made + 1

    def draw(self, count, *keys):
        picks = torch.multinomial(self.priorities, count, replacement=True)
        return picks, *(self._arrays[key][picks] for key in keys)


def varied(images):
    """Another exposure and saturation, so that a picture is never seen twice."""
    draws = torch.randn(len(images), 6, 1)
    saturation = torch.exp(0.25 * draws[:, :1])
    mixing = (saturation * torch.eye(3) + (1 - saturation) / 3) * torch.exp(0.06 * draws[:, 2:5] + 0.15 * draws[:, 5:])
    planes = images.permute(0, 3, 1, 2).contiguous().float()  # Three interleaved channels are slow to work on.
    return (mixing @ planes.flatten(2)).clamp_(0, 255).view(planes.shape)


def run(net, images):
    with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16):
        return net(images).float()


def finder_step(net, pool, turn):
    picks, image, crossings, area = pool.draw(BATCH, "image", "crossings", "area")
    corner = torch.randint((SIZE - CROP) // STRIDE + 1, (2,))
    (x, y), (left, top) = corner.tolist(), (STRIDE * corner).tolist()
    image, area = image[:, top : top + CROP, left : left + CROP], area[:, y:, x:][:, : CROP // STRIDE, : CROP // STRIDE]
    crossings = crossings - STRIDE * corner
    if turn & 1:
        image, area, crossings = image.transpose(1, 2), area.transpose(1, 2), crossings.flip(-1)
    for axis in (axis for axis in (1, 2) if turn >> axis & 1):
        image, area = image.flip(axis), area.flip(axis)
        crossings[..., 2 - axis] = CROP - 1 - crossings[..., 2 - axis]
    pool.priorities[picks] = HARDEST
    return finder_losses(run(net, varied(image)), crossings, area).mean()


def reader_step(net, pool, turn):
    picks, *parts = pool.draw(BATCH, "view", "squares", "facts")
    axes = [axis for axis in (1, 2) if turn >> axis & 1]
    view, squares, facts = ((one.transpose(1, 2) if turn & 1 else one).flip(axes) for one in parts)
    offsets = facts[..., 2:].flip(-1) if turn & 1 else facts[..., 2:]
    facts[..., 2:] = offsets * torch.tensor([-1 if axis in axes else 1 for axis in (2, 1)])
    main, details = reader_losses(run(net, varied(view)), squares, facts)
    pool.priorities[picks] = main.detach().clamp(EASIEST, HARDEST)
    return (main + details).mean()


def comparer_step(net, pool, turn):
    picks, *parts = pool.draw(BATCH, "views", "squares")
    moments, axes = torch.randperm(MOMENTS)[:2], [axis for axis in (2, 3) if turn >> axis - 1 & 1]
    views, squares = ((one[:, moments].transpose(2, 3) if turn & 1 else one[:, moments]).flip(axes) for one in parts)
    pairs = zip(views.contiguous().numpy(), (squares[:, 0] != EMPTY).numpy(), strict=True)
    channels = torch.from_numpy(np.array([nets.comparison(*pair, occupied) for pair, occupied in pairs]))
    losses = comparer_losses(run(net, channels.permute(0, 3, 1, 2)), squares[:, 0], squares[:, 1])
    pool.priorities[picks] = losses.detach().clamp(2 * EASIEST, HARDEST)
    return losses.mean()


# For each kind of sample: what makes one, and the networks that learn from it, with the size of each one's pool and its
# steps in a round.
COURSES = {
    "pictures": (sample, {"reader": (Reader, reader_step, 24_000, 6), "finder": (Finder, finder_step, 3000, 1)}),
    "games": (sitting, {"comparer": (Comparer, comparer_step, 12_000, 1)}),
}


class Trainee:
    def __init__(self, name, kind, step, size, share):
        self.name, self.step, self.pool, self.share = name, step, Pool(size), share
        self.net = kind().to(memory_format=torch.channels_last)
        self.optimiser = torch.optim.AdamW(self.net.parameters(), weight_decay=0.03, fused=True)
        self.steps, self.losses = 0, deque(maxlen=500)

    def start_from(self, folder):
        with restoring(self.net, folder / f"{self.name}.onnx"):
            self.step(self.net, self.pool, 0)

    def learn(self, rate):
        self.optimiser.param_groups[0]["lr"] = rate * min(1, (self.steps + 1) / 200)
        self.optimiser.zero_grad()
        (loss := self.step(self.net, self.pool, self.steps)).backward()
        nn.utils.clip_grad_norm_(self.net.parameters(), 1.0)
        self.optimiser.step()
        self.steps += 1
        self.losses.append(loss.item())

    def save(self, folder):
        export(self.net, folder / f"{self.name}.onnx")
        loss = sum(self.losses) / len(self.losses)
        print(f"{self.name}: {self.steps} steps of {BATCH} on {self.pool.made} pictures, loss {loss:.4f}", flush=True)


def give_way(_):
    """On few cores, learning gets most of the time."""
    if hasattr(os, "nice"):
        os.nice(3)


def fill(pools, make, first):
    workers = min(15, os.cpu_count() - 1) or 1
    options = {"num_workers": workers, "worker_init_fn": give_way, "collate_fn": list}
    for lot in torch.utils.data.DataLoader(Endless(make, first), SAMPLES_A_LOT, **options):
        for name, one in (pair for made in lot for pair in made.items()):
            pools[name].add(one)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "course", choices=COURSES, help="pictures for the finder and the reader, games for the comparer"
    )
    parser.add_argument("--seconds", type=float, required=True)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--start", type=Path, help="a folder with the networks, to go on from")
    parser.add_argument("--rate", type=float, default=2e-3, help="the highest learning rate")
    parser.add_argument("--seed", type=int, default=0, help="from 0 to 99; the benchmarks' pictures lie beyond those")
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(given.seed)
    torch.set_num_threads(1)
    make, plans = COURSES[given.course]
    trainees = [Trainee(name, *plan) for name, plan in plans.items()]
    pools = {one.name: one.pool for one in trainees}  # They take up to 5.5 GB.
    threading.Thread(target=fill, args=(pools, make, given.seed * 10**8), daemon=True).start()
    while trainees[0].pool.made < 300:
        time.sleep(0.5)
    for one in trainees if given.start else ():
        one.start_from(given.start)
    began = saved = time.monotonic()
    while (done := (time.monotonic() - began) / given.seconds) < 1:
        for one in trainees:
            for _ in range(one.share):
                one.learn(given.rate * (1 + math.cos(math.pi * done)) / 2)
        if time.monotonic() > saved + SAVING_SECONDS:
            saved = time.monotonic()
            for one in trainees:
                one.save(given.out)
    for one in trainees:
        one.save(given.out)
    os._exit(0)  # The loader's thread never ends.


if __name__ == "__main__":
    main()
