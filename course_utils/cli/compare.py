"""Rerun a comparison of chapter 11 on validation data.

equal-time trains an MLP and a CNN, with and without augmentation. ingredients leaves each part out
of the quick recipe in turn. Each takes several minutes. After an interruption, the same command
carries on.
"""

import argparse
from pathlib import Path

from ..storage import data_folder
from ..study.comparisons import COMPARISONS, comparison_table
from ..study.result import results_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", choices=COMPARISONS, metavar="NAME", help=", ".join(COMPARISONS))
    parser.add_argument(
        "--out", type=Path, metavar="FOLDER", help="default: comparisons, in your data folder"
    )


def run(args: argparse.Namespace) -> None:
    comparison = COMPARISONS[args.name]
    folder = results_folder(args.out or data_folder() / "comparisons")
    print(f"Finished runs are kept in {folder}", flush=True)
    comparison.train_missing(folder)
    print(comparison_table(comparison.results(folder)))
