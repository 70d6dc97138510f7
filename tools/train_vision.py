"""Trains the camera's two networks on generated pictures alone, and writes them as ONNX. It needs PyTorch and onnx.

python tools/train_vision.py --seconds 4500 --start src/sparring/devices/vision/models --out models
"""

import argparse
import math
import os
import threading
import time
from collections import deque
from pathlib import Path

import torch
from torch import nn
from vision_nets import Finder, Reader, export, finder_losses, reader_losses, restore
from vision_samples import SIZE, STRIDE, sample

CROP, BATCH = 256, 12
SAMPLES_A_LOT = 16
SAVING_SECONDS = 120
HARDEST, EASIEST = 0.08, 0.008  # The losses between which a picture is drawn the more often, the harder it was.
HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()  # Elsewhere it is emulated, which is slower than float32.


class Endless(torch.utils.data.Dataset):
    def __init__(self, first):
        self.first = first

    def __len__(self):
        return 1 << 30

    def __getitem__(self, index):
        return sample(self.first + index)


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
    images = varied(images)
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
    return finder_losses(run(net, image), crossings, area).mean()


def reader_step(net, pool, turn):
    picks, *parts = pool.draw(BATCH, "view", "squares", "facts")
    axes = [axis for axis in (1, 2) if turn >> axis & 1]
    view, squares, facts = ((one.transpose(1, 2) if turn & 1 else one).flip(axes) for one in parts)
    offsets = facts[..., 2:].flip(-1) if turn & 1 else facts[..., 2:]
    facts[..., 2:] = offsets * torch.tensor([-1 if axis in axes else 1 for axis in (2, 1)])
    main, details = reader_losses(run(net, view), squares, facts)
    pool.priorities[picks] = main.detach().clamp(EASIEST, HARDEST)
    return (main + details).mean()


class Trainee:
    def __init__(self, name, net, step, pool, share):
        self.name, self.net, self.step, self.pool, self.share = name, net, step, pool, share
        net.to(memory_format=torch.channels_last)
        self.optimiser = torch.optim.AdamW(net.parameters(), weight_decay=0.03, fused=True)
        self.steps, self.losses = 0, deque(maxlen=500)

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


def fill(pools, first):
    workers = min(15, os.cpu_count() - 1) or 1
    options = {"num_workers": workers, "worker_init_fn": give_way, "collate_fn": list}
    for lot in torch.utils.data.DataLoader(Endless(first), SAMPLES_A_LOT, **options):
        for name, one in (pair for made in lot for pair in made.items()):
            pools[name].add(one)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, required=True)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--start", type=Path, help="a folder with both networks, to go on from")
    parser.add_argument("--rate", type=float, default=2e-3, help="the highest learning rate")
    parser.add_argument("--seed", type=int, default=0, help="from 0 to 99; the benchmarks' pictures lie beyond those")
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(given.seed)
    torch.set_num_threads(1)
    pools = {"reader": Pool(24_000), "finder": Pool(3000)}  # 5.5 GB in all.
    threading.Thread(target=fill, args=(pools, given.seed * 10**8), daemon=True).start()
    while pools["reader"].made < 500:
        time.sleep(0.5)
    reader = Trainee("reader", Reader(), reader_step, pools["reader"], 6)
    finder = Trainee("finder", Finder(), finder_step, pools["finder"], 1)
    for one, key in ((reader, "view"), (finder, "image")) if given.start else ():
        restore(one.net, given.start / f"{one.name}.onnx", varied(one.pool.draw(32, key)[1]))
    began = saved = time.monotonic()
    while (done := (time.monotonic() - began) / given.seconds) < 1:
        for one in (reader, finder):
            for _ in range(one.share):
                one.learn(given.rate * (1 + math.cos(math.pi * done)) / 2)
        if time.monotonic() > saved + SAVING_SECONDS:
            saved = time.monotonic()
            reader.save(given.out)
            finder.save(given.out)
    reader.save(given.out)
    finder.save(given.out)
    os._exit(0)  # The loader's thread never ends.


if __name__ == "__main__":
    main()
