import pytest

from tests.operations import sites


@pytest.fixture
def here(settings, tmp_path, transactional_db):
    """This process's own site, filled, in folders of its own."""
    secret = (settings.DATA / "secret.key").read_bytes()
    settings.DATA, settings.KEYS = tmp_path / "here", tmp_path / "here-keys"
    settings.MEDIA_ROOT = settings.DATA / "recordings"
    settings.MEDIA_ROOT.mkdir(parents=True)
    (settings.DATA / "secret.key").write_bytes(secret)
    sites.fill()
    return settings
