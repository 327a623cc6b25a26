import shutil
import socket
import ssl
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import F

from cdss.accounts import certificates
from cdss.cases.background import presence
from cdss.cases.background.tasks import THE_SITE
from cdss.cases.files import keys
from cdss.cases.files.storage import on_disk
from cdss.cases.models import Job, Worker
from cdss.cases.models import Site as Settings
from cdss.operations import readiness
from cdss.operations.doctor import data, machine, models
from cdss.teaching.models import SiteModel
from tests.operations import sites
from tests.operations.sites import LIVE, POSTED, Site


def states(output):
    return {line[9:23].strip(): line[:9].strip() for line in output.splitlines() if line[:1].islower()}


def test_it_changes_nothing_and_tells_each_fault_of_a_site(tmp_path):
    site = Site(tmp_path, CDSS_MODELS=str(tmp_path / "no-models"))
    assert "holds no installation" in site.cdss("doctor", status=1) and not list(tmp_path.iterdir())
    site.call("fill")
    shutil.rmtree(site.keys)
    (site.data / "secret.key").chmod(0o644)
    before = sites.contents(tmp_path)
    output = site.cdss("doctor", status=1)
    assert sites.contents(tmp_path) == before
    expected = dict.fromkeys(["Database", "Migrations", "Integrity", "Clock"], "ok") | {"Folders": "warning"}
    assert (
        states(output).items()
        >= (expected | dict.fromkeys(["Keys", "Recordings", "Workers", "Models"], "failed")).items()
    )
    assert all(remedy in output for remedy in ("cdss keys restore", "cdss serve", "cdss models", "chmod"))


def test_it_goes_on_when_the_database_and_the_broker_are_down(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        at = f"a-password@127.0.0.1:{closed.getsockname()[1]}"
        site = Site(tmp_path, CDSS_DATABASE_URL=f"postgresql://cdss:{at}/cdss", CDSS_REDIS_URL=f"redis://:{at}")
        output = site.cdss("doctor", status=1)
    assert (
        states(output).items() >= {"Database": "failed", "Broker": "failed", "Workers": "unknown", "Keys": "ok"}.items()
    )
    assert "Start PostgreSQL" in output and "a-password" not in output


def test_damaged_and_missing_recordings_are_told_apart_from_missing_keys(here):
    assert data.recordings().state == "ok" and "no backup of its own" in data.backups().text
    [sound] = on_disk(str(LIVE)).iterdir()
    sound.write_bytes(sound.read_bytes()[:100] + b"altered" + sound.read_bytes()[107:])
    assert "1 of 1 files are damaged" in data.recordings().text
    sound.unlink()
    assert str(LIVE) in data.recordings().text
    (here.MEDIA_ROOT / keys.HISTORY).unlink()
    assert on_disk(str(POSTED)).exists() and "no list of their keys" in readiness.site_keys().text


def test_migrations_clocks_and_the_sites_model(db):
    recorded = MigrationRecorder.Migration.objects
    recorded.filter(app="operations").delete()
    assert "cdss migrate" in data.migrations().remedy
    recorded.create(app="cases", name="9999_later")
    assert "later release" in data.migrations().text

    presence.report(["live"])
    Worker.objects.update(clock=F("clock") + timedelta(hours=1), seen_at=F("seen_at") + timedelta(minutes=30))
    assert "s off the database's clock" in machine.clock().text

    Settings(pk=1, text_model=str(SiteModel.objects.create(number=1, digest="of its files").pk)).save()
    assert "missing or altered" in models.taught().text

    Job.objects.create(kind="rewrap", subject=THE_SITE, queue="media", error="Two files are damaged.")
    assert "The job rewrap: Two files are damaged." in data.jobs().text


@pytest.mark.parametrize(("days", "state"), [(800, "ok"), (10, "warning"), (-0.5, "failed")])
def test_the_certificate_is_the_one_that_the_address_presents(settings, tmp_path, monkeypatch, days, state):
    monkeypatch.setattr(certificates, "SERVER_DAYS", days)
    monkeypatch.setattr(machine, "CONNECT_WITHIN_S", 60)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificates.Authority(tmp_path, ["127.0.0.1"]).issue())
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
        listener.settimeout(60)
        settings.ADDRESS = f"https://127.0.0.1:{listener.getsockname()[1]}"
        pool.submit(lambda: context.wrap_socket(listener.accept()[0], server_side=True).close())
        verdict = machine.certificate()
    assert verdict.state == state and verdict.text.startswith("That of")
