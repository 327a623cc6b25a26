import asyncio
import gc
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cdss.logs import DiscreetFormatter

MANAGE = Path(__file__).parents[2] / "manage.py"


def test_the_default_settings_pass_the_deployment_checks():
    environment = {name: value for name, value in os.environ.items() if name not in ("CDSS_HTTPS", "CDSS_AUTHORITY")}
    command = [sys.executable, MANAGE, "check", "--deploy", "--fail-level", "INFO", "--settings", "cdss.settings"]
    checked = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert "no issues (0 silenced)" in checked.stdout, checked.stderr


def python_says(code, **environment):
    return subprocess.check_output([sys.executable, "-c", code], env=os.environ | environment, text=True).strip()


def test_the_database_keeps_the_encryption_that_its_address_asks_for():
    code = "import json, cdss.settings as s; print(json.dumps(s.DATABASES['default']['OPTIONS']))"
    options = json.loads(python_says(code, CDSS_DATABASE_URL="postgres://localhost/cdss?sslmode=verify-full"))
    assert (options["sslmode"], "pool" in options) == ("verify-full", True)


def test_a_second_site_on_the_machine_has_its_own_cookie(settings, tmp_path):
    theirs = python_says("import cdss.settings as s; print(s.SESSION_COOKIE_NAME)", CDSS_DATA=str(tmp_path))
    assert theirs != settings.SESSION_COOKIE_NAME


def test_the_copy_that_rewrites_the_database_lies_in_the_data_folder(tmp_path):
    """It has no name, but making it changes its folder's time."""
    code = """
import os, cdss.cli, cdss.settings as s
import sqlite3
database = sqlite3.connect(s.DATABASES["default"]["NAME"])
database.execute("CREATE TABLE large AS SELECT zeroblob(5000000)")
os.utime(s.FILE_UPLOAD_TEMP_DIR, (0, 0))
database.execute("VACUUM")
"""
    python_says(code, CDSS_DATA=str(tmp_path))
    assert (tmp_path / "incoming").stat().st_mtime > 0


def test_a_task_that_fails_is_logged_with_its_place_and_without_its_words(caplog):
    async def fails(words):
        raise ValueError(words)

    async def serves(words):
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(fails(words))

    async def forgets(words):
        await asyncio.wait([asyncio.create_task(work(words)) for work in (fails, serves)])

    with ThreadPoolExecutor() as apart:
        apart.submit(asyncio.run, forgets("WARFARIN".lower())).result()
    gc.collect()
    for record in caplog.records:
        record.exc_text = None
    logged = "".join(map(DiscreetFormatter().format, caplog.records))
    assert (logged.count("in fails"), "warfarin" in logged) == (2, False)
