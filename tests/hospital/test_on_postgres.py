"""Tests whose SQL or locking could differ between the databases, once more on PostgreSQL."""

import os
import subprocess
import sys
from pathlib import Path

FILES = [
    "cases/test_jobs.py",
    "faults/test_idempotency.py",
    "operations/test_readiness.py",
    "privacy/test_refusals_and_previews.py",
    "programme/test_dashboard.py",
    "programme/test_exports.py",
    "programme/test_list.py",
    "timing",
]


def test_jobs_keys_search_and_figures(services):
    command = [sys.executable, "-m", "pytest", "-n0", "-q", "--tb=short", "-p", "no:cacheprovider", *FILES]
    environment = os.environ | {"CDSS_DATABASE_URL": services.database_url}
    run = subprocess.run(command, cwd=Path(__file__).parents[1], env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
