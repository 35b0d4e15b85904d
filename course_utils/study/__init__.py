"""Experiments as data, the sweep runner and the stored results."""

from .catalogue import STUDIES, better_table, published_table, validation_table
from .experiment import Experiment
from .intervals import Interval, accuracy_interval, gain_interval
from .result import Result, stored
from .sweep import run_study
from .table import Table
