"""The folder that holds a site's database and recordings."""

import os
import secrets
import tempfile
from pathlib import Path

from filelock import FileLock
from platformdirs import user_config_path, user_data_path


def data_path() -> Path:
    return Path(os.environ.get("CDSS_DATA") or user_data_path("cdss")).expanduser().resolve()


def data_folder() -> Path:
    folder = data_path()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def keys_folder() -> Path:
    """Apart from the data, so that a copy of the data does not hold what opens it."""
    return Path(os.environ.get("CDSS_KEYS") or user_config_path("cdss-keys")).expanduser().resolve()


def setup_lock() -> FileLock:
    """Held while keys and tables are made, since a server and a command may start together."""
    return FileLock(data_folder() / "setup.lock")


def write_private(path: Path, content: bytes) -> None:
    path.touch(mode=0o600)
    path.write_bytes(content)


def replace_private(path: Path, content: bytes) -> None:
    """Whole or not at all, and on disk when this returns."""
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    Path(file.name).replace(path)
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def secret_key() -> str:
    path = data_folder() / "secret.key"
    with setup_lock():
        if not path.exists() or not path.stat().st_size:
            write_private(path, secrets.token_urlsafe(50).encode())
        return path.read_text()
