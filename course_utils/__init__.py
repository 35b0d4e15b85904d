"""The package behind the course. Figures are in `display` and exercises in `practice`."""

from . import augment, nn
from .data import Dataset, load_mnist
from .training import DivergenceError, History, evaluate, fit
