import shutil
from importlib import import_module
from uuid import uuid4

import numpy as np
import pytest
from asgiref.sync import async_to_sync
from click.testing import CliRunner
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import RequestFactory

from cdss.accounts.roles import Role
from cdss.cases.files import keys, sound
from cdss.cases.files.spooling import EncryptedBodies
from cdss.cases.models import Recording
from cdss.privacy import keyring
from tests.people import client_as, token_client

PASSPHRASE = "three plain words"
SAMPLES = np.arange(3200, dtype=np.int16)

pytestmark = pytest.mark.django_db


@pytest.fixture
def run(monkeypatch):
    commands = import_module("cdss.cli.keys")
    monkeypatch.setattr(commands, "open_database", lambda: None)
    return lambda *words, passphrase=PASSPHRASE: CliRunner().invoke(
        commands.keys, [*map(str, words)], env={"CDSS_PASSPHRASE": passphrase}
    )


@pytest.fixture
def stored():
    return default_storage.save("case/file", ContentFile(b"words"))


def content_of(name):
    with default_storage.open(name) as file:
        return file.read()


def test_after_a_rotation_the_old_key_is_not_needed_even_by_what_was_being_written(run, stored):
    old, recording = keys.current_id(), Recording(id=uuid4(), case_id=uuid4())
    sound.write(recording, 0, SAMPLES[:1600])
    with default_storage.open("case/growing", "wb") as growing:
        growing.write(bytes(200_000))
        assert run("rotate").exit_code == 0
        growing.write(b"end")
    keys.path_of(old).unlink()
    sound.write(recording, 1600, SAMPLES[1600:])
    assert (content_of(stored), content_of("case/growing")) == (b"words", bytes(200_000) + b"end")
    assert np.array_equal(sound.read(recording, 0, 3200), SAMPLES)
    assert "earlier, gone" in run("list").output


def test_a_backup_brings_back_every_key_with_its_passphrase_alone(run, stored, settings, tmp_path):
    keyring.rotate()
    assert run("backup", backup := tmp_path / "backup").exit_code == 0
    assert "exists" in run("backup", backup).output
    assert keys.load(keys.current_id()) not in backup.read_bytes()
    shutil.rmtree(settings.KEYS)
    assert "cdss keys restore" in run("rotate").output
    assert "passphrase is wrong" in run("restore", backup, passphrase="another passphrase").output
    assert run("restore", backup).exit_code == 0
    assert content_of(stored) == b"words"


def test_a_site_can_go_on_without_a_key_that_is_lost_and_is_told_what_it_lost(run, stored, settings):
    shutil.rmtree(settings.KEYS)
    assert "stay as they were: 1" in run("rotate", "--lost").output
    assert content_of(default_storage.save("case/new", ContentFile(b"new"))) == b"new"


def test_the_page_asks_for_a_backup_of_each_new_key(stored):
    admin = client_as(Role.ADMINISTRATOR)
    assert "back up the key" in admin.get("/settings/").text
    download = admin.post("/settings/keys/backup/", {"passphrase": PASSPHRASE, "again": PASSPHRASE})
    assert download.content.startswith(keyring.MAGIC)
    assert "back up the key" not in admin.get("/settings/").text
    assert admin.post("/api/v1/keys/").json()["rotating"]
    assert "back up the key" in admin.get("/settings/").text


def test_an_upload_with_no_key_is_told_why(case, stored, settings):
    shutil.rmtree(settings.KEYS)
    file = SimpleUploadedFile("case.txt", b"Airway is clear.")
    answer = token_client().post(f"/api/v1/cases/{case.pk}/recordings/", {"file": file})
    assert answer.status_code == 503
    assert "cdss keys restore" in answer.json()["detail"]


def test_an_upload_on_its_way_in_has_no_name_on_disk(settings):
    content = b"she takes warfarin " * 200_000
    request = RequestFactory().post("/", {"file": SimpleUploadedFile("case.txt", content)})
    assert request.FILES["file"].read() == content
    assert list(settings.FILE_UPLOAD_TEMP_DIR.iterdir()) == []
    request.close()


def test_a_large_body_is_spooled_encrypted():
    piece = b"she takes warfarin " * 100_000
    messages = [{"type": "http.request", "body": piece, "more_body": more} for more in (True, True, False)]

    async def receive():
        return messages.pop(0)

    with async_to_sync(EncryptedBodies().read_body)(receive) as body:
        assert body.read() == piece * 3
        (spool := body.raw._blocks.file).seek(0)
        assert b"warfarin" not in spool.read()


def test_the_sound_that_the_database_holds_is_encrypted(case):
    Recording.objects.create(case=case, state=b"samples")
    with connection.cursor() as cursor:
        cursor.execute("SELECT state FROM cases_recording")
        assert b"samples" not in bytes(cursor.fetchone()[0])
    assert Recording.objects.get().state == b"samples"
