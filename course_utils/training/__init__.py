"""Training, evaluating and storing networks."""

from .divergence import DivergenceError
from .evaluation import Score, evaluate
from .history import History
from .loop import fit
