import sys

import pytest
from threadpoolctl import threadpool_limits

from course_utils.training.cores import cores, helper_threads


@pytest.mark.skipif(sys.platform == "darwin", reason="Apple's BLAS has no thread limit")
def test_blas_gets_its_threads_back_even_after_an_error():
    with threadpool_limits(2):
        with pytest.raises(ZeroDivisionError), helper_threads(1, blas_threads=1) as helper:
            assert cores() == 1
            helper.submit(lambda: 1 / 0).result()
        assert cores() == 2
