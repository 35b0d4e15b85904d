"""The keys of activations.toml, computed by another route."""

import numpy as np

from course_utils import nn


def value_and_gradient(layer, x, upstream=1):
    x = np.array([float(x)])
    return layer.forward(x).item(), upstream * nn.numerical_gradient(
        lambda x: layer.forward(x).sum(), x, 1e-5
    ).item()


def sigmoid_backward_value(y, g):
    return value_and_gradient(nn.Sigmoid(), np.log(y / (1 - y)), g)[1]


def tanh_value_and_slope(r):
    return value_and_gradient(nn.Tanh(), np.log(r) / 2)


def leaky_relu_both_passes(alpha, x, g):
    return value_and_gradient(nn.LeakyReLU(alpha), x, g)


def sigmoid_temperature_value(r, T):
    return nn.softmax(np.log([r**2 / (r**2 + 1), 1 / (r**2 + 1)]), temperature=T)[0]
