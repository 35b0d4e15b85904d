"""Taking cores from BLAS, which uses them for matrix products alone, for threads of our own.

Whoever does so decides by sizes, never by a clock. The number of BLAS threads changes how sums are
rounded, and a seed must give the same weights every time.
"""

import os
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController


@cache
def blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def cores() -> int:
    """As many as BLAS may use, so that a limit on it holds for us too. Apple's does not say."""
    return min((pool["num_threads"] for pool in blas().info()), default=os.cpu_count() or 1)


@contextmanager
def helper_threads(count: int, blas_threads: int) -> Iterator[Executor]:
    """BLAS makes room for a whole run: after each job, its threads spin for a tenth of a second."""
    with blas().limit(limits=blas_threads), ThreadPoolExecutor(count) as helpers:
        yield helpers
