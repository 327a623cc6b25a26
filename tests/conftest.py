import pytest

from benchmarks.server import Server
from benchmarks.services import Services
from tests import programs

# These play sound or pictures in real time, and would be starved by the many processes that a hospital starts.
FIRST = (
    "tests/browser/test_voice.py",
    "tests/browser/test_offline.py",
    "tests/progress/test_end_to_end.py",
    "tests/browser/",
)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: [*map(item.nodeid.startswith, FIRST), True].index(True))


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
