import os
import subprocess
import sys
from pathlib import Path

from tests.test_postgres_and_redis import services  # noqa: F401


def test_the_list_search_and_the_dashboard_work_on_postgres(services):  # noqa: F811
    chosen = "each_filter or search_f or any_text or cut_recording"
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "--tb=short",
        Path(__file__).parent,
        "--ignore",
        __file__,
        "-k",
        chosen,
    ]
    environment = os.environ | {"CDSS_DATABASE_URL": services["CDSS_DATABASE_URL"]}
    run = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout + run.stderr
