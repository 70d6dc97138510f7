import contextlib

import pytest
from served import Server
from support import example


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with contextlib.closing(Server(tmp_path_factory.mktemp("served") / "home", example("pig"))) as running:
        yield running


@pytest.fixture
def own_server(home):
    with contextlib.closing(Server(home)) as running:
        yield running


@pytest.fixture
def me(server):
    return server.visitor()
