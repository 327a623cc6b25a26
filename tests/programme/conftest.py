import pytest

from cdss.accounts.roles import Role
from tests.people import client_as


@pytest.fixture
def reviewer(db):
    return client_as(Role.REVIEWER)
