"""Training, evaluating and storing networks."""

from . import metrics
from .checkpoints import CheckpointError, load, load_checkpoint, save
from .divergence import DivergenceError
from .evaluation import Score, evaluate
from .history import History
from .loop import fit
