from functools import partial

import pytest

from tests.support.files import outcome_of


@pytest.fixture(scope="session")
def job(translate_all):
    return partial(outcome_of, translate_all)


@pytest.fixture(scope="session")
def run(job):
    return lambda *arguments, **options: job(*arguments, **options).output.decode()
