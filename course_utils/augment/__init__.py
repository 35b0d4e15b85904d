"""Image augmentation: transforms as matrices and fields, samplers, and random augmenters."""

from .augmenters import (
    Compose,
    GaussianNoise,
    RandomBrightness,
    RandomContrast,
    RandomCrop,
    RandomErasing,
    RandomFlip,
)
from .fields import elastic_field
from .geometry import elastic, flip, rotate, scale, shear, shift, warp
from .matrices import (
    affine_matrix,
    four_angle_matrix,
    inverse_matrix,
    rotation_matrix,
    scale_matrix,
    shear_matrix,
    shift_matrix,
)
from .mixup import MixUp
from .rand_augment import RandAugment
from .random_affine import RandomAffine
from .tones import add_noise, brightness, contrast
