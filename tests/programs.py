"""Programs that some tests need, and that a fresh machine may lack."""

import os

import pytest

from benchmarks.processes import find_program

PACKAGES = {"initdb": "postgresql", "postgres": "postgresql"}


def require(program):
    """The program's path. Without it a test is skipped, or fails in CI."""
    if found := find_program(program):
        return found
    stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    return stop(f"{program} is not installed: on Debian, run `sudo apt-get install {PACKAGES.get(program, program)}`")
