"""The keys of optimizers.toml, computed by another route."""

import numpy as np

from course_utils import nn


def momentum_two_steps(w, lr, mu, g1, g2):
    params, optimizer = {"w": np.array([float(w)])}, nn.Momentum(lr, mu)
    for g in (g1, g2):
        optimizer.update(params, {"w": np.array([g])})
    return params["w"][0]
