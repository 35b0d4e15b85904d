"""Image augmentation: transforms as matrices and fields, samplers, and random augmenters."""

from course_utils.augment.augmenters import (
    Compose,
    GaussianNoise,
    RandomBrightness,
    RandomContrast,
    RandomCrop,
    RandomErasing,
    RandomFlip,
)
from course_utils.augment.fields import elastic_field
from course_utils.augment.geometry import elastic, flip, rotate, scale, shear, shift, warp
from course_utils.augment.matrices import (
    affine_matrix,
    four_angle_matrix,
    inverse_matrix,
    rotation_matrix,
    scale_matrix,
    shear_matrix,
    shift_matrix,
)
from course_utils.augment.mixup import MixUp
from course_utils.augment.rand_augment import RandAugment
from course_utils.augment.random_affine import RandomAffine
from course_utils.augment.tones import add_noise, brightness, contrast

__all__ = [
    "Compose",
    "GaussianNoise",
    "MixUp",
    "RandAugment",
    "RandomAffine",
    "RandomBrightness",
    "RandomContrast",
    "RandomCrop",
    "RandomErasing",
    "RandomFlip",
    "add_noise",
    "affine_matrix",
    "brightness",
    "contrast",
    "elastic",
    "elastic_field",
    "flip",
    "four_angle_matrix",
    "inverse_matrix",
    "rotate",
    "rotation_matrix",
    "scale",
    "scale_matrix",
    "shear",
    "shear_matrix",
    "shift",
    "shift_matrix",
    "warp",
]
