import os
import subprocess
import sys
from pathlib import Path

from tests.test_postgres_and_redis import services  # noqa: F401


def test_idempotency_keys_hold_on_postgres(services):  # noqa: F811
    command = [sys.executable, "-m", "pytest", "-n0", "--tb=short", Path(__file__).with_name("test_idempotency.py")]
    environment = os.environ | {"CDSS_DATABASE_URL": services["CDSS_DATABASE_URL"]}
    run = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout + run.stderr
