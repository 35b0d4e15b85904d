"""The keys of regularisation.toml, computed by another route."""

import itertools

import numpy as np
import pytest

from course_utils import nn

REASON = "PyTorch is in the optional extra 'oracles'"


def l2_penalty_step(w, g, lam, lr):
    weights = np.array([float(w)])
    slope = nn.numerical_gradient(lambda v: np.sum(g * v + lam / 2 * v**2), weights)
    return w - lr * slope[0]


def l1_and_l2_minima(a, b, lam):
    w = np.arange(-600, 601) / 100
    return [w[np.argmin((w - c) ** 2 / 2 + lam * np.abs(w))] for c in (a, b)]


def weight_decay_without_gradient(w, lr, lam, n):
    torch = pytest.importorskip("torch", reason=REASON)
    weight = torch.tensor(w, dtype=torch.float64, requires_grad=True)
    optimizer = torch.optim.SGD([weight], lr=lr, weight_decay=lam)
    for _ in range(n):
        optimizer.zero_grad()
        (weight * 0).backward()
        optimizer.step()
    return weight.item()


def inverted_dropout_values(z, p):
    torch = pytest.importorskip("torch", reason=REASON)
    layer, x = torch.nn.Dropout(p), torch.full((200,), z, dtype=torch.float64)
    return layer(x).max().item(), layer.eval()(x).max().item()


def original_dropout_at_inference(p, a, b, u, v, c):
    # Inference must give the mean over all the masks of training.
    masks = np.array(list(itertools.product([0, 1], repeat=2)))
    chances = np.where(masks, 1 - p, p).prod(axis=1)
    return chances @ ((masks * [a, b]) @ [u, v] + c)


def dropconnect_mask_entries(i, o, p):
    return np.full(i, p).sum(), np.full((i, o), p).sum()
