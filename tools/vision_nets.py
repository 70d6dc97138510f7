"""The camera's three networks and their losses, and their way to and from ONNX."""

import contextlib
import copy

import onnx
import torch
from torch import nn
from torch.nn import functional
from vision_samples import DARK, EMPTY, HIDDEN, LIGHT, STRIDE, UNLABELLED

KIN = 4.0  # Two pieces whose looks lie this far apart, squared, are as likely of one side as not.
WIDTH, HEADS = 96, 4
logistic = functional.binary_cross_entropy_with_logits


def block(given, made, stride=1, dilation=1, size=3, edge=True):
    padding = dilation * (size // 2) * edge
    return nn.Sequential(
        nn.Conv2d(given, made, size, stride, padding, dilation, bias=False), nn.BatchNorm2d(made), nn.ReLU(inplace=True)
    )


def mean(image):
    return functional.adaptive_avg_pool2d(image, 1)


def channels(image):
    """The picture and its logarithm, which shows dark men on dark squares, each less its mean."""
    both = torch.cat([image / 128, torch.log(image + 8) / 2], 1)
    return both - mean(both)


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


class Comparison(nn.Module):
    """Self-attention between the squares. A stain is unlike the set's men, and a king is taller than they are."""

    def __init__(self):
        super().__init__()
        self.ask = nn.Sequential(nn.Conv2d(WIDTH, 3 * WIDTH, 1, bias=False), nn.BatchNorm2d(3 * WIDTH))
        self.merge = nn.Sequential(block(2 * WIDTH, 2 * WIDTH, size=1), nn.Conv2d(2 * WIDTH, WIDTH, 1))
        nn.init.zeros_(self.merge[-1].weight)
        nn.init.zeros_(self.merge[-1].bias)

    def forward(self, squares):
        parts = self.ask(squares).split(WIDTH, 1)
        query, key, value = (part.reshape(squares.shape[0], HEADS, WIDTH // HEADS, -1) for part in parts)
        weights = torch.softmax(query.transpose(2, 3) @ key * (HEADS / WIDTH) ** 0.5, -1)
        gathered = (value @ weights.transpose(2, 3)).reshape(squares.shape)
        return squares + self.merge(torch.cat([squares, gathered], 1))


class Reader(nn.Module):
    """A detector of pieces, with each square of a straight view as an anchor.

    Its 13 outputs are the logits of empty, piece and hidden; the piece's lightness; six numbers for its look; the logit
    that it is a king; and how far right and down it is from the square's centre.
    """

    def __init__(self):
        super().__init__()
        fine = block(6, 16, 2), block(16, 32, 2), block(32, 32)
        coarse = block(32, 64, 2), block(64, 64), block(64, 64), block(64, WIDTH, 3, edge=False)
        self.near = nn.Sequential(*fine, *coarse)
        self.whole = nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Conv2d(WIDTH, WIDTH, 1), nn.ReLU())
        self.around = nn.Sequential(block(WIDTH, WIDTH), block(WIDTH, WIDTH, 1, 2))
        self.compare = nn.Sequential(Comparison(), Comparison())
        self.out = nn.Sequential(block(WIDTH, WIDTH, size=1), nn.Conv2d(WIDTH, 13, 1))

    def forward(self, view):
        near = self.near(channels(view * (120 / (mean(view) + 20)) ** 0.8))  # Most of the light's colour goes.
        return self.out(self.compare(near + self.around(near + self.whole(near))))[:, :, 1:-1, 1:-1]


class Comparer(nn.Module):
    """From `nets.comparison`, each square's logits that a piece has come or gone, and that it has changed its side."""

    def __init__(self):
        super().__init__()
        self.near = nn.Sequential(block(10, 16, 2), block(16, 32, 2), block(32, 32), block(32, 64, 3, edge=False))
        self.whole = nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Conv2d(64, 64, 1), nn.ReLU())
        self.around = block(64, 64)
        self.out = nn.Sequential(block(64, 64, size=1), nn.Conv2d(64, 2, 1))
        nn.init.constant_(self.out[-1].bias, -4)  # Changes are rare.

    def forward(self, channels):
        near = self.near(channels)
        return self.out(near + self.around(near + self.whole(near)))[:, :, 1:-1, 1:-1]


def comparer_losses(found, then, now):
    changes = torch.stack([(then == EMPTY) != (now == EMPTY), then + now == LIGHT + DARK], 1).float()
    return logistic(found, changes, reduction="none").sum(1).mean((1, 2))


def finder_losses(found, crossings, area):
    """One for each picture."""
    cells = torch.arange(found.shape[-1]) * STRIDE + (STRIDE - 1) / 2
    places = torch.stack(torch.meshgrid(cells, cells, indexing="xy"), -1).reshape(1, -1, 2)
    distance, nearest = torch.cdist(places.expand(len(found), -1, -1), crossings).min(-1)
    offsets = (crossings.gather(1, nearest[..., None].expand(-1, -1, 2)) - places) / STRIDE
    heat, found = torch.exp(-((distance / STRIDE) ** 2) / 1.5), found.flatten(2)
    misplaced = ((found[:, 1:3].transpose(1, 2) - offsets).abs().sum(-1) * heat).sum(1) / (heat.sum(1).mean() + 1)
    unseen = 30 * logistic(found[:, 0], heat, reduction="none")
    return (unseen + 3 * logistic(found[:, 3], area.flatten(1) / 255, reduction="none")).mean(1) + 0.5 * misplaced


def reader_losses(read, squares, facts):
    """For each picture, the loss from what stands where, and the loss from all else."""
    kinds = torch.tensor([{EMPTY: 0, LIGHT: 1, DARK: 1, HIDDEN: 2, UNLABELLED: -100}[kind] for kind in range(5)])
    squares, read, facts = squares.flatten(1), read.flatten(2), facts.flatten(1, 2).transpose(1, 2)
    pieces = kinds[squares] == 1
    looks, pairs = read[:, 4:10].transpose(1, 2), pieces[:, None] & pieces[:, :, None]
    apart = ((looks[:, None] - looks[:, :, None]) ** 2).sum(-1)
    same = (squares[:, None] == squares[:, :, None]).float()
    kinship = (logistic(2 * (KIN - apart), same, reduction="none") * pairs).sum(2) / (pieces.sum(1, keepdim=True) + 1)
    presence = functional.cross_entropy(read[:, :3], kinds[squares], reduction="none")
    tone, offset = (read[:, 3] - facts[:, 0]).abs(), (read[:, 11:] - facts[:, 2:]).abs().sum(1)
    details = 3 * logistic(read[:, 10], facts[:, 1], reduction="none") + 0.5 * tone + 0.3 * offset
    return (presence + 2 * kinship).mean(1), (details * pieces).mean(1)


def export(net, path):
    options = {"input_names": ["image"], "opset_version": 13, "dynamo": False}
    axes, draft = {"image": {2: "height", 3: "width"}}, path.with_suffix(".part")
    example = torch.zeros(1, 10 if isinstance(net, Comparer) else 3, 240, 240)
    torch.onnx.export(copy.deepcopy(net).eval(), (example,), draft, dynamic_axes=axes, **options)
    draft.replace(path)


@contextlib.contextmanager
@torch.no_grad()
def restoring(net, path):
    """Take each convolution that the file has by the same name.

    The file has batch normalisation folded in. It is unfolded again by how each layer varies in the one batch that
    is run inside the block.
    """
    graph = onnx.load(path).graph
    arrays = {one.name: torch.tensor(onnx.numpy_helper.to_array(one)) for one in graph.initializer}
    modules, hooks = dict(net.named_modules()), []
    for node in (node for node in graph.node if node.op_type == "Conv"):
        name = _module_name(node.name)
        (weight, bias), layer = (arrays[one] for one in node.input[1:]), modules[name]
        if layer.bias is not None:
            layer.weight[: len(weight)], layer.bias[: len(bias)] = weight, bias
            continue
        scale = weight.flatten(1).norm(dim=1).clamp(min=1e-4)
        layer.weight.copy_(weight / scale[:, None, None, None])

        @torch.no_grad()
        def unfold(norm, given, scale=scale, bias=bias):
            variance, centre = torch.var_mean(given[0], (0, 2, 3), correction=0)
            norm.weight.copy_(scale * (variance + norm.eps).sqrt())
            norm.bias.copy_(scale * centre + bias)

        hooks.append(modules[f"{name[:-1]}1"].register_forward_pre_hook(unfold))
    yield
    for hook in hooks:
        hook.remove()


def _module_name(node):
    """A node is named like /compare/compare.0/ask/ask.0/Conv."""
    parts = [part.rpartition(".")[2] for part in node.split("/")[1:-1]]
    return ".".join(parts)
