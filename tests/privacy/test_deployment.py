import os
import subprocess
import sys
from pathlib import Path

MANAGE = Path(__file__).parents[2] / "manage.py"


def test_the_default_settings_pass_the_deployment_checks():
    environment = {name: value for name, value in os.environ.items() if name not in ("CDSS_HTTPS", "CDSS_AUTHORITY")}
    command = [sys.executable, MANAGE, "check", "--deploy", "--fail-level", "INFO", "--settings", "cdss.settings"]
    checked = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert "no issues (0 silenced)" in checked.stdout, checked.stderr
