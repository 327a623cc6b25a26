import pytest

from cdss.accounts.roles import Role
from tests.people import client_as
from tests.review.cases import Desk, spoken_case

LINES = {
    10: "age 40, allergic to penicillin",
    20: "primary, airway done",
    30: "spo2 80",
    40: "hr 120, pupils please",
    50: "pupils maybe",
    60: "rr 22?",
    70: "spo2 98",
    80: "gave txa",
    90: "airway done",
    100: "that is all",
}


@pytest.fixture
def reviewer(db):
    return client_as(Role.REVIEWER, name="Pat")


@pytest.fixture
def desk(reviewer):
    return Desk(reviewer, spoken_case(LINES))
