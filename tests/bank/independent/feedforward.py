"""The keys of feedforward.toml, computed by another route."""

import numpy as np

from course_utils import nn


def affine(W, b):
    layer = nn.Affine(*np.shape(W), rng=0, dtype=np.float64)
    layer.params["W"][:], layer.params["b"][:] = W, b
    return layer


def mlp_parameter_total(d, h, m, k):
    return sum(array.size for array in nn.mlp([d, h, m, k], rng=0).params.values())


def mlp_forward_by_hand(x1, x2, p, q, r, s, b, u, v):
    hidden = nn.relu(affine([[p, r], [q, s]], b).forward(np.array([[x1, x2]])))
    return affine([[u], [v]], 0).forward(hidden).item()


def affine_layers_merged(w1, b1, w2, b2):
    x = np.array([[0.0], [1.0], [2.0]])
    y = affine([[w2]], b2).forward(affine([[w1]], b1).forward(x))
    return np.polyfit(x[:, 0], y[:, 0], 1)


def mse_and_mae_values(a, b, c):
    t = np.array([[4.0], [6.0], [5.0], [8.0]])
    y = t + np.array([[a], [b], [c], [0]])
    return 2 * nn.SquaredError().forward(y, t), nn.AbsoluteError().forward(y, t)


def best_constant_prediction(a, b, c, d, e):
    candidates = np.arange(601) / 10
    errors = candidates[:, None] - [a, b, c, d, e]
    return [candidates[loss(errors).sum(axis=1).argmin()] for loss in (np.square, np.abs)]


def multi_label_loss_value(i, j, k, divisor):
    # The layer sums along each row and averages over the rows.
    y, t = np.reshape([[0.5**i, 1 - 0.5**j, 1 - 0.5**k], [1, 0, 0]], (2, divisor, -1))
    return nn.SigmoidCrossEntropy().forward(np.log(y / (1 - y)), t)


def ordinal_grade_probability(p0, p1, p2, k):
    quantiles = (np.arange(1000) + 0.5) / 1000
    grades = (quantiles[:, None] < [p0, p1, p2]).sum(axis=1)
    return np.mean(grades == k)
