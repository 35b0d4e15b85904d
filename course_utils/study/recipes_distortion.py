"""A recipe's distortion, fitted to the size of the images and to the length of the run."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ..augment import RandomAffine
from ..augment.two_step import TwoStep
from ..nn.types import Array, Rng

MNIST_SIDE = 28  # the size for which a recipe's pixel distances are given
EASING = 0.3  # the share of the updates, at the end, over which the distortion weakens


class EasingDistortion(TwoStep):
    """The augmenter of one run. It eases off so that training ends on images like the real ones."""

    def __init__(
        self, distortion: RandomAffine, shape: tuple[int, int], updates: int, final_strength: float
    ) -> None:
        self.distortion, self.image_shape = resized(distortion, shape), shape
        shares = np.arange(updates) / updates
        self.strengths = iter(np.interp(shares, [1 - EASING, 1], [1, final_strength]))

    def draw(self, shape: tuple[int, ...], rng: Rng) -> Array:
        return next(self.strengths) * self.distortion.draw((shape[0], *self.image_shape), rng)

    def apply(self, images: ArrayLike, amounts: Array) -> Array:
        stack = np.reshape(images, (-1, *self.image_shape))
        return self.distortion.apply(stack, amounts).reshape(np.shape(images))


def resized(distortion: RandomAffine, shape: tuple[int, int]) -> RandomAffine:
    """The distortion with its pixel distances in proportion to the size of the image."""
    zoom = min(shape) / MNIST_SIDE
    return replace(
        distortion,
        distance=distortion.distance * zoom,
        elastic=distortion.elastic * zoom,
        smoothness=max(1, distortion.smoothness * zoom),
    )
