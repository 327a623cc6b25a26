import pytest

from benchmarks.server import Server
from benchmarks.services import Services
from tests import programs


@pytest.fixture(scope="session")
def require():
    return programs.require


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The product as `cdss serve` runs it, with the real models."""
    with Server(tmp_path_factory.mktemp("server") / "data") as running:
        yield running


@pytest.fixture(scope="session")
def services(require):
    """PostgreSQL and Redis."""
    require("postgres"), require("redis-server")
    with Services() as running:
        yield running
