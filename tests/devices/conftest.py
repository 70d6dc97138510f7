import contextlib

import pytest
from rigs.running import Table


@pytest.fixture
def keep():
    """Closes a thing after the test."""
    with contextlib.ExitStack() as stack:
        yield lambda thing: stack.enter_context(contextlib.closing(thing))


@pytest.fixture
def table(keep):
    return lambda *words: keep(Table(*words))
