"""How often each network reads test digits rendered as picture files. Prints a Markdown table."""

import argparse
import time
from collections.abc import Callable

import numpy as np

from course_utils import Dataset, load_digit, load_mnist
from course_utils.data.pictures import PictureError
from course_utils.nn.types import Array, Rng
from course_utils.study.demo_networks import demo_networks
from tests.data.renderings import KINDS


def read_back(render: Callable[[Array, Rng], bytes], digits: Dataset) -> tuple[Dataset, float]:
    """The digits that were found, and the median CPU seconds of one `load_digit`."""
    rng, rows, labels, seconds = np.random.default_rng(0), [], [], []
    for digit, label in zip(digits.x, digits.t, strict=True):
        file, start = render(digit, rng), time.process_time()
        try:
            rows.append(load_digit(file))
            labels.append(label)
        except PictureError:
            pass
        seconds.append(time.process_time() - start)
    return Dataset(rows, labels), float(np.median(seconds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100, help="digits of each kind")
    digits = load_mnist()[1].split(parser.parse_args().count)[1]
    networks = demo_networks(progress=False)

    def print_row(kind: str, found: Dataset, count: int, milliseconds: str) -> None:
        right = [net.accuracy(*found) * len(found) / count for net in networks.values()]
        cells = [kind, str(count), *(f"{share:.0%}" for share in right), milliseconds]
        print(f"| {' | '.join(cells)} |", flush=True)

    print(f"| Picture | digits | {' | '.join(networks)} | ms |\n|---|---|---|---|---|")
    print_row("the rows of MNIST themselves", digits, len(digits), "")
    for kind, render in KINDS.items():
        count = max(1, len(digits) // 5) if "megapixels" in kind else len(digits)  # slow to render
        found, seconds = read_back(render, digits[:count])
        print_row(kind, found, count, f"{1000 * seconds:.0f}")


if __name__ == "__main__":
    main()
