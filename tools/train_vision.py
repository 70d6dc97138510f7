"""Trains one of the two networks on generated pictures alone, and writes it as ONNX. It needs PyTorch and onnx.

python tools/train_vision.py reader --seconds 2700 --out src/sparring/devices/vision/models
"""

import argparse
import copy
import math
import os
import threading
import time
from pathlib import Path

import torch
from torch import nn
from torch.nn import functional
from vision_samples import DARK, EMPTY, HIDDEN, LIGHT, SIZE, STRIDE, UNLABELLED, sample

CROP = 256
BATCH, POOL = 8, 16_000
KIN = 4.0  # Two pieces whose looks lie this far apart, squared, are as likely of one side as not.


def block(given, made, stride=1, dilation=1, size=3, edge=True):
    padding = dilation * (size // 2) * edge
    return nn.Sequential(
        nn.Conv2d(given, made, size, stride, padding, dilation, bias=False), nn.BatchNorm2d(made), nn.ReLU()
    )


def channels(image):
    """The picture and its logarithm, which shows dark men on dark squares, each less its mean."""
    both = torch.cat([image / 128, torch.log(image + 8) / 2], 1)
    return both - functional.adaptive_avg_pool2d(both, 1)


class Finder(nn.Module):
    """For each 4x4 pixels: the logit of a crossing of four squares, its offset, and the logit of the playing area."""

    def __init__(self):
        super().__init__()
        self.fine = nn.Sequential(block(6, 16, 2), block(16, 32, 2), block(32, 32))
        self.middle = nn.Sequential(block(32, 48, 2), block(48, 48))
        self.coarse = nn.Sequential(block(48, 64, 2), block(64, 64, 1, 2), block(64, 64, 1, 4), block(64, 48))
        self.up = nn.Sequential(block(48, 48), block(48, 32, size=1))
        self.out = nn.Sequential(block(32, 32), nn.Conv2d(32, 4, 1))
        nn.init.constant_(self.out[-1].bias[:1], -4)  # Crossings are rare.

    def forward(self, image):
        middle = self.middle(fine := self.fine(channels(image)))
        middle = self.up(middle + functional.interpolate(self.coarse(middle), scale_factor=2.0))
        return self.out(fine + functional.interpolate(middle, scale_factor=2.0))


class Reader(nn.Module):
    """For each square of a straight view: the logits of empty, piece and hidden; a piece's lightness; its look."""

    def __init__(self):
        super().__init__()
        fine = block(6, 16, 2), block(16, 32, 2), block(32, 32)
        self.near = nn.Sequential(*fine, block(32, 64, 2), block(64, 64), block(64, 64), block(64, 96, 3, edge=False))
        self.whole = nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Conv2d(96, 96, 1), nn.ReLU())
        self.around = nn.Sequential(block(96, 96), block(96, 96, 1, 2))
        self.out = nn.Sequential(block(96, 96, size=1), nn.Conv2d(96, 10, 1))

    def forward(self, view):
        near = self.near(channels(view))
        return self.out(near + self.around(near + self.whole(near)))[:, :, 1:-1, 1:-1]


def finder_loss(found, crossings, area):
    cells = torch.arange(found.shape[-1]) * STRIDE + (STRIDE - 1) / 2
    places = torch.stack(torch.meshgrid(cells, cells, indexing="xy"), -1).reshape(1, -1, 2)
    distance, nearest = torch.cdist(places.expand(len(found), -1, -1), crossings).min(-1)
    offsets = (crossings.gather(1, nearest[..., None].expand(-1, -1, 2)) - places) / STRIDE
    heat, found = torch.exp(-((distance / STRIDE) ** 2) / 1.5), found.flatten(2)
    misplaced = ((found[:, 1:3].transpose(1, 2) - offsets).abs().sum(-1) * heat).sum() / (heat.sum() + 1)
    logistic = functional.binary_cross_entropy_with_logits
    return 30 * logistic(found[:, 0], heat) + 0.5 * misplaced + 3 * logistic(found[:, 3], area.flatten(1) / 255)


def reader_loss(read, squares, tones):
    kinds = torch.tensor([{EMPTY: 0, LIGHT: 1, DARK: 1, HIDDEN: 2, UNLABELLED: -100}[kind] for kind in range(5)])
    squares, read = squares.flatten(1), read.flatten(2)
    pieces = kinds[squares] == 1
    looks, pairs = read[:, 4:].transpose(1, 2), pieces[:, None] & pieces[:, :, None]
    apart = ((looks[:, None] - looks[:, :, None]) ** 2).sum(-1)
    same = (squares[:, None] == squares[:, :, None]).float()
    kinship = (functional.binary_cross_entropy_with_logits(2 * (KIN - apart), same, reduction="none") * pairs).sum() / (
        pairs.sum() + 1
    )
    tone = ((read[:, 3] - tones.flatten(1)).abs() * pieces).sum() / (pieces.sum() + 1)
    return functional.cross_entropy(read[:, :3], kinds[squares]) + 0.3 * kinship + 0.3 * tone


class Endless(torch.utils.data.Dataset):
    def __len__(self):
        return 1 << 30

    def __getitem__(self, index):
        return sample(index)


def give_way(_):
    """On few cores, learning gets most of the time."""
    if hasattr(os, "nice"):
        os.nice(3)


class Pool:
    """The latest samples. Making one takes longer than learning from it, so each is used several times."""

    def __init__(self, size):
        loader = torch.utils.data.DataLoader(
            Endless(), 16, num_workers=min(15, os.cpu_count() - 1) or 1, worker_init_fn=give_way
        )
        self._batches, self._size, self.made = iter(loader), size, 0
        first = next(self._batches)
        self._arrays = {key: torch.zeros((size, *one.shape[1:]), dtype=one.dtype) for key, one in first.items()}
        self._add(first)
        while self.made < 640:
            self._add(next(self._batches))
        threading.Thread(target=lambda: [self._add(batch) for batch in self._batches], daemon=True).start()

    def _add(self, batch):
        for key, values in batch.items():
            self._arrays[key][self.made % self._size :][: len(values)] = values
        self.made += 16

    def draw(self, count, *keys):
        picks = torch.randint(min(self.made, self._size), (count,))
        return [self._arrays[key][picks] for key in keys]


def varied(images):
    """Another exposure and saturation, so that a picture is never seen twice."""
    images = images.permute(0, 3, 1, 2).float() / 255
    draws = torch.randn(len(images), 6, 1, 1)
    grey = images.mean(1, keepdim=True)
    images = (grey + (images - grey) * torch.exp(0.25 * draws[:, :1])).clamp(0, 1) ** torch.exp(0.2 * draws[:, 1:2])
    return 255 * (images * torch.exp(0.06 * draws[:, 2:5] + 0.15 * draws[:, 5:])).clamp(0, 1)


def run(net, images):
    with torch.autocast("cpu", torch.bfloat16):
        return net(varied(images).contiguous(memory_format=torch.channels_last)).float()


def finder_step(net, pool, batch, turn):
    image, crossings, area = pool.draw(batch, "image", "crossings", "area")
    if turn & 1:
        image, area, crossings = image.transpose(1, 2), area.transpose(1, 2), crossings.flip(-1)
    for axis in (axis for axis in (1, 2) if turn >> axis & 1):
        image, area = image.flip(axis), area.flip(axis)
        crossings[..., 2 - axis] = SIZE - 1 - crossings[..., 2 - axis]
    corner = torch.randint((SIZE - CROP) // STRIDE + 1, (2,))
    (x, y), (left, top) = corner.tolist(), (STRIDE * corner).tolist()
    image, area = (
        image[:, top : top + CROP, left : left + CROP],
        area[:, y : y + CROP // STRIDE, x : x + CROP // STRIDE],
    )
    return finder_loss(run(net, image), crossings - STRIDE * corner.to(crossings), area)


def reader_step(net, pool, batch, turn):
    parts = [one.transpose(1, 2) if turn & 1 else one for one in pool.draw(batch, "view", "squares", "tones")]
    view, squares, tones = (one.flip([axis for axis in (1, 2) if turn >> axis & 1]) for one in parts)
    return reader_loss(run(net, view), squares, tones)


def train(name, net, step, pool, given):
    net.to(memory_format=torch.channels_last)
    optimiser, batch = torch.optim.AdamW(net.parameters(), weight_decay=0.03, fused=True), BATCH
    began, steps, losses = time.monotonic(), 0, []
    while (done := (time.monotonic() - began) / given.seconds) < 1:
        optimiser.param_groups[0]["lr"] = 3e-3 * min(1, (steps + 1) / 50) * (1 + math.cos(math.pi * done)) / 2
        optimiser.zero_grad()
        (loss := step(net, pool, batch, steps)).backward()
        nn.utils.clip_grad_norm_(net.parameters(), 2.0)
        optimiser.step()
        steps, losses = steps + 1, [*losses[-199:], loss.detach()]
        if steps % (50 * batch) == 0:
            print(f"{name}: {steps} steps, {pool.made} pictures, loss {torch.stack(losses).mean():.4f}", flush=True)
            export(name, net, given.out)
    print(f"{name}: {steps} steps of {batch} on {pool.made} pictures", flush=True)
    export(name, net, given.out)


def export(name, net, folder):
    axes = {"image": {2: "height", 3: "width"}} if name == "finder" else None
    options = {"input_names": ["image"], "dynamic_axes": axes, "opset_version": 13, "dynamo": False}
    torch.onnx.export(copy.deepcopy(net).eval(), (torch.zeros(1, 3, 240, 240),), folder / f"{name}.onnx", **options)


def main():
    nets = {"finder": (Finder, finder_step), "reader": (Reader, reader_step)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("net", choices=nets)
    parser.add_argument("--seconds", type=float, required=True)
    parser.add_argument("--out", type=Path, required=True)
    given = parser.parse_args()
    torch.manual_seed(0)
    torch.set_num_threads(1)
    kind, step = nets[given.net]
    train(given.net, kind(), step, Pool(POOL), given)
    os._exit(0)  # The loader's thread never ends.


if __name__ == "__main__":
    main()
