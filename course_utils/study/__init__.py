"""Experiments as data, the sweep runner and the stored results."""

from course_utils.study.catalogue import STUDIES, better_table, published_table, validation_table
from course_utils.study.experiment import Experiment
from course_utils.study.intervals import Interval, accuracy_interval, gain_interval
from course_utils.study.result import Result, stored
from course_utils.study.sweep import run_study
from course_utils.study.table import Table

__all__ = [
    "STUDIES",
    "Experiment",
    "Interval",
    "Result",
    "Table",
    "accuracy_interval",
    "better_table",
    "gain_interval",
    "published_table",
    "run_study",
    "stored",
    "validation_table",
]
