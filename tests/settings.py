"""The product's settings, on a data folder that is thrown away."""

import atexit
import os
import shutil
import tempfile

os.environ["CDSS_DATA"] = tempfile.mkdtemp(prefix="cdss-tests-")
os.environ["CDSS_HTTPS"] = "0"
# Tests run side by side, where more of torch's threads only spin.
os.environ["OMP_NUM_THREADS"] = "1"
os.environ["CDSS_KEYS"] = tempfile.mkdtemp(prefix="cdss-test-keys-")
atexit.register(shutil.rmtree, os.environ["CDSS_KEYS"], ignore_errors=True)
atexit.register(shutil.rmtree, os.environ["CDSS_DATA"], ignore_errors=True)

from cdss.settings import *  # noqa: E402, F403
