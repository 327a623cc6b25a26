import io
import json
import random
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from pathlib import Path
from threading import Event
from uuid import UUID, uuid4

import pytest
from django.db import connection
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from cdss.cases.actions.cases import start_case
from cdss.cases.actions.streams import store_chunks
from cdss.cases.errors import RefusedError
from cdss.cases.files import keys, sound
from cdss.cases.files.storage import NewFile, on_disk
from cdss.cases.models import Recording
from cdss.operations.backups import archive, making, restoring, rows
from cdss.operations.backups.parts import part_of
from cdss.operations.backups.source import Source
from cdss.privacy import erasure, keyring
from cdss.privacy.models import Hold
from tests.operations import sites
from tests.operations.sites import LIVE, NAME, PASSPHRASE, STREAM, Site

# Each release adds its own, of `sites.fill` and with its keys, and none is ever made again.
RELEASED = sorted(Path(__file__).with_name("released").glob("*.backup"))
KEY = bytes(32)


def with_a_file():
    case = start_case(uuid4(), timezone.now())
    NewFile(f"{case.pk}/some.upload").close()
    return case.pk


def test_a_backup_taken_during_a_live_case_restores_to_the_same_analyses_and_sound(here, tmp_path, monkeypatch):
    expected, doomed, stop, paths = sites.describe(), with_a_file(), Event(), Source._paths
    hold = Hold.objects.create(case_id=(held := start_case(UUID(int=9), timezone.now()).pk))

    def listen():
        with closing(connection):
            for number in count(5):
                store_chunks(LIVE, STREAM, number, sites.chunk(number))
                if stop.wait(0.05):
                    return

    def after_the_rows(source):
        hold.delete()
        erasure.erase(held)
        erasure.erase(doomed)
        with_a_file()
        return paths(source)

    monkeypatch.setattr(Source, "_paths", after_the_rows)
    with ThreadPoolExecutor() as pool:
        listening = pool.submit(listen)
        try:
            making.back_up(backup := tmp_path / "site.backup", PASSPHRASE)
        finally:
            stop.set()
        listening.result()
    assert NAME.encode() not in backup.read_bytes() and backup.stat().st_mode & 0o777 == 0o600

    there = Site(tmp_path / "there")
    assert "Restored and verified" in there.cdss("restore", backup)
    assert {path.name for path in (there.data / "recordings").iterdir() if path.is_dir()} == {
        str(LIVE),
        str(sites.POSTED),
    }
    assert not [path for path in there.data.rglob("*") if path.stat().st_mode & 0o077 and path.suffix != ".lock"]
    [found] = there.call("carry_on")
    assert found["cases"].pop() == held.int
    assert found.pop("chunks") >= expected.pop("chunks") and found == expected
    assert found["plays"] and found["found"] == 1 and found["posted"]["values"][0]["value"] == 84

    before = sites.contents(there.data)
    assert "not empty (cases: 4" in there.cdss("restore", backup, status=1)
    assert sites.contents(there.data) == before


def test_a_restore_that_is_refused_says_why_and_keeps_nothing(here, tmp_path):
    _, uncopied = making.back_up(backup := tmp_path / "site.backup", None)
    assert uncopied == {keys.current_id()}
    (key_file := tmp_path / "keys.backup").write_bytes(keyring.backup(PASSPHRASE))
    there = Site(tmp_path / "there")

    # The damage is found only once the rows and some files have been taken.
    with NewFile(f"{LIVE}/large.upload") as file:
        file.write(bytes(2**20))
    making.back_up(cut := tmp_path / "cut.backup", None)
    cut.write_bytes(cut.read_bytes()[:-1])
    assert "damaged or cut short" in there.cdss("restore", cut, "--keys", key_file, status=1)
    with closing(sqlite3.connect(there.data / "cdss.sqlite3")) as database:
        assert not database.execute("SELECT * FROM sqlite_master").fetchall()
        assert not list((there.data / "recordings").iterdir()) and not there.keys.exists()
    assert "2 cases" in there.cdss("restore", backup, "--keys", key_file, "--check") and not there.keys.exists()


@pytest.mark.parametrize("backup", RELEASED, ids=lambda path: path.stem)
def test_the_backup_of_every_release_restores(backup, tmp_path):
    site = Site(tmp_path)
    site.cdss("restore", backup)
    [found], expected = site.call("carry_on"), json.loads(backup.with_suffix(".json").read_text())
    assert {name: found[name] for name in expected} == expected
    assert found["posted"]["values"][0]["value"] == 84 and found["live"]["done"][0]["item"] == "airway"


def test_a_site_moves_to_postgres_whole_and_its_backup_comes_back_to_sqlite(services, tmp_path):
    old, back = Site(tmp_path / "old"), Site(tmp_path / "back")
    new = Site(tmp_path / "new", CDSS_DATABASE_URL=services.new_database("moved"))
    *_, expected = old.call("fill", "add_nul", "describe")
    with closing(sqlite3.connect(old.data / "cdss.sqlite3")) as running:
        running.execute("SELECT * FROM cases_case")
        assert "Stop it first" in new.cdss("move", old.data, "--keys", old.keys, status=1)
    before = sites.contents(tmp_path / "old")
    new.cdss("migrate")
    assert "became U+FFFD: 1." in new.cdss("move", old.data, "--keys", old.keys)
    assert sites.contents(tmp_path / "old") == before

    assert "of which there is no backup" in new.cdss("backup", tmp_path, status=1)
    back.environment["CDSS_KEYS"] = str(new.keys)
    back.cdss("restore", *tmp_path.glob("cdss-*Z.backup"))
    assert back.call("carry_on") == [expected]
    assert new.call("carry_on", "erase_and_scrub") == [expected, [True, True, False]]


def test_sound_that_is_redacted_while_it_is_read_is_read_again(here):
    stream, copies = Recording.objects.get(), []
    for part in Source("default", here.DATA, here.KEYS).parts():
        content = part.content.read()
        if part.name.endswith(".pcm"):
            copies.append(content)
            if len(copies) == 1:
                sound.silence(stream, 0, 1)
    assert copies[0] != copies[1] == on_disk(sound.name_of(stream)).read_bytes() and len(copies) == 2


def test_every_key_that_a_file_needs_must_be_at_hand(here, tmp_path):
    first = keys.current_id()
    keyring.rotate()
    keyring.note_backup()
    backup = tmp_path / "site.backup"
    assert making.back_up(backup, None)[1] == set() and making.last_backup()
    with pytest.raises(RefusedError, match="exists"):
        making.back_up(backup, None)
    keys.path_of(first).write_bytes(b"damaged")
    with backup.open("rb") as file, pytest.raises(RefusedError, match=f"{first} is needed"):
        restoring.check(archive.Archive(file), restoring.KeysAtHand.here())
    held, _ = making.back_up(tmp_path / "later.backup", None)
    assert held.lost_key_ids == {first}


def test_sound_behind_a_link_is_backed_up_and_sound_that_is_missing_is_told(here, tmp_path):
    folder = on_disk(str(LIVE))
    folder.rename(elsewhere := tmp_path / "elsewhere")
    lacking, _ = making.back_up(tmp_path / "lacking.backup", None)
    assert lacking.soundless == {str(LIVE)} and not making.last_backup()
    folder.symlink_to(elsewhere)
    whole, _ = making.back_up(tmp_path / "whole.backup", None)
    assert (whole.soundless, whole.files) == (set(), lacking.files + 1) and making.last_backup()


def test_a_backup_stops_before_it_fills_the_sites_own_disk(here, tmp_path, monkeypatch):
    monkeypatch.setattr(making, "TOO_LITTLE_BYTES", 2**60)
    with pytest.raises(RefusedError, match="another disk"):
        making.back_up(tmp_path / "site.backup", None)
    assert not list(tmp_path.glob("*.backup*")) and not making.last_backup()


def written(files, migrations=()):
    label = archive.Label(release="9.0", made_at=timezone.now(), migrations=migrations, key_id="", salt="")
    archive.write(file := io.BytesIO(), label, KEY, [part_of(*each) for each in files.items()])
    return file.getvalue()


def read(content):
    return {part.name: part.content.read() for part in archive.Archive(io.BytesIO(content)).parts(KEY)}


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from([0, 1, 512, archive.SEALED_BYTES - 512, 300_000]), max_size=4), st.floats(0, 0.999))
def test_a_file_reads_back_and_any_damage_to_it_is_refused(sizes, share):
    files = {f"files/{number}/é": random.Random(size).randbytes(size) for number, size in enumerate(sizes)}
    whole = written(files)
    assert read(whole) == files
    at, chunk = int(share**4 * len(whole)), archive.SEALED_BYTES + archive.TAG_BYTES
    at_a_chunk = len(whole) - (len(whole) - len(b"".join(whole.splitlines(True)[:3]))) % chunk
    for damaged in (
        whole[:at],
        whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :],
        whole + b"\0",
        whole[:at_a_chunk],
    ):
        with pytest.raises(RefusedError):
            read(damaged)


def test_a_newer_backup_is_refused_by_name():
    with pytest.raises(RefusedError, match=r"cdss 9\.0.*newer release.*cases\.9999_later"):
        restoring.refuse_newer(archive.Archive(io.BytesIO(written({}, [("cases", "9999_later")]))))
    with pytest.raises(RefusedError, match="newer format"):
        read(written({}).replace(b"format 1", b"format 2"))


def test_a_checksum_ignores_only_what_postgres_respells():
    assert rows.checksum(['[{"a":1e23,"b":-0.0}]', "[2]"]) == rows.checksum(["[2]", f'[{{"b":0.0,"a":{10**23}}}]'])
    assert rows.checksum(["[0.1]"]) != rows.checksum(["[0.10000000000000002]"])
