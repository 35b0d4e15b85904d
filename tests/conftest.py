import pytest

from course_utils.language import set_language


@pytest.fixture(autouse=True)
def english_afterwards():
    yield
    set_language("en")
