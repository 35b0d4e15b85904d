"""The keys of descent.toml, computed by another route."""

import numpy as np

from course_utils import nn


def descent_two_steps(a, c, w, lr):
    params, optimizer = {"w": np.array([float(w)])}, nn.SGD(lr)
    for _ in range(2):
        gradient = nn.numerical_gradient(lambda w: a * (w[0] - c) ** 2, params["w"])
        optimizer.update(params, {"w": gradient})
    return params["w"][0]


def descent_rate_limit(a, b):
    """Bisect for the rate at which a step stops shrinking both coordinates."""
    w, low, high = np.ones(2), 0.0, 10.0
    gradient = nn.numerical_gradient(lambda w: a * w[0] ** 2 + b * w[1] ** 2, w)
    for _ in range(50):
        lr = (low + high) / 2
        low, high = (lr, high) if np.abs(w - lr * gradient).max() < 1 else (low, lr)
    return low


def central_difference_value(a, x, h):
    return nn.numerical_gradient(lambda x: a * x[0] ** 3, np.array([float(x)]), h)[0]


def mini_batch_update_total(n, b, epochs):
    return sum(1 for _ in range(epochs) for _ in range(0, n, b))


def mini_batch_noise_scale(b, k, s):
    def spread(size):
        """Of the mean of `size` coin tosses, from its exact distribution."""
        chances = np.ones(1)
        for _ in range(size):
            chances = np.convolve(chances, [0.5, 0.5])
        return np.sqrt(chances @ np.linspace(-1, 1, size + 1) ** 2)

    return s * spread(int(b * k * k)) / spread(b)
