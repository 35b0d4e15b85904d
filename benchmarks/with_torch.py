"""The workloads in eager PyTorch, with the tensors in memory and no DataLoader."""

import math
from itertools import pairwise

import torch
from torch.nn import functional

from course_utils import Dataset
from course_utils.nn.types import Array

from . import workloads as w


def pytorch(work: w.Workload, data: Dataset, tuned: bool = False) -> w.Trainer:
    """`tuned` turns on two options that are off by default: fused Adam and channels-last memory."""
    torch.manual_seed(0)
    model = network(work)
    if tuned:
        model = model.to(memory_format=torch.channels_last)
    if work.adam:
        optimizer = torch.optim.Adam(model.parameters(), w.ADAM_RATE, fused=tuned or None)
    else:
        optimizer = torch.optim.SGD(model.parameters(), w.SGD_RATE)
    x, t = torch.from_numpy(data.x), torch.from_numpy(data.t)

    def epoch() -> None:
        for rows in torch.randperm(len(x)).split(w.BATCH):
            batch = x.index_select(0, rows)
            optimizer.zero_grad()
            functional.cross_entropy(model(warp(batch) if work.warp else batch), t[rows]).backward()
            optimizer.step()

    def classify(rows: Array) -> Array:
        return model(torch.from_numpy(rows)).argmax(1).numpy()

    return w.Trainer(epoch, classify)


def network(work: w.Workload) -> torch.nn.Sequential:
    layers = []
    if work.convolution:
        layers += [torch.nn.Unflatten(1, (1, 28, 28)), torch.nn.Conv2d(1, w.FILTERS, w.KERNEL)]
        layers += [torch.nn.MaxPool2d(2), torch.nn.ReLU(), torch.nn.Flatten()]
    for n_in, n_out in pairwise(work.sizes):
        layers += [torch.nn.Linear(n_in, n_out), torch.nn.ReLU()]
    for layer in layers:
        if hasattr(layer, "weight"):
            torch.nn.init.kaiming_normal_(layer.weight)
            torch.nn.init.zeros_(layer.bias)
    return torch.nn.Sequential(*layers[:-1])


def warp(rows: torch.Tensor) -> torch.Tensor:
    images = rows.view(-1, 1, 28, 28)
    dx, dy, wider, taller, turn = torch.rand(5, len(rows)) * 2 - 1
    cos, sin = torch.cos(turn * math.radians(w.ANGLE)), torch.sin(turn * math.radians(w.ANGLE))
    sx, sy, reach = 1 + w.FACTOR * wider, 1 + w.FACTOR * taller, w.DISTANCE / 14
    theta = torch.stack([cos / sx, sin / sy, reach * dx, -sin / sx, cos / sy, reach * dy], dim=1)
    grid = functional.affine_grid(theta.view(-1, 2, 3), images.shape, align_corners=False)
    return functional.grid_sample(images, grid, align_corners=False).view(rows.shape)
