from uuid import uuid4

import pytest
from django.core.cache import cache
from django.utils import timezone

from cdss.cases.actions.cases import start_case


@pytest.fixture(autouse=True)
def own_folders(settings, tmp_path):
    settings.MEDIA_ROOT, settings.KEYS = tmp_path / "recordings", tmp_path / "keys"
    settings.MEDIA_ROOT.mkdir()
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    cache.clear()


@pytest.fixture
def case(db):
    return start_case(uuid4(), timezone.now())
