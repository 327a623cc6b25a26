import pytest

from cdss.accounts.roles import Role
from tests.people import client_as, token_client


@pytest.fixture
def admin(db):
    return client_as(Role.ADMINISTRATOR)


@pytest.fixture
def api(db):
    return token_client()
