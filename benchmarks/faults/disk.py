"""A small disk in memory, which can be filled without harm to the machine."""

import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import Self

SIZE_MB = 256


class SmallDisk:
    """It lies over `folder` only for commands that begin with `prefix`, and goes with this process.

    Root may always mount it. Anyone else needs user namespaces, and without them `mounted` is false.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.mounted = False
        self.prefix: list[str] = []

    def __enter__(self) -> Self:
        self._folder.mkdir(parents=True, exist_ok=True)
        as_root = ["--user", "--map-root-user"] if os.getuid() else []
        mount = f'mount -t tmpfs -o size={SIZE_MB}m,mode=700 small "$0" && echo mounted && exec cat'
        command = ["unshare", "--mount", *as_root, "sh", "-c", mount, str(self._folder)]
        self._holder = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self._holder.stdout
        self.mounted = bool(self._holder.stdout.readline())
        if self.mounted:
            joining = ["--user", "--preserve-credentials"] if as_root else []
            self.prefix = ["nsenter", f"--target={self._holder.pid}", "--mount", "--wd", *joining]
        self._filler = Path(f"/proc/{self._holder.pid}/root{self._folder.resolve()}/filler")
        return self

    def __exit__(self, *_: object) -> None:
        self._holder.communicate()

    def fill(self) -> None:
        """Takes all that is free now."""
        if not self.mounted or shutil.disk_usage(self._filler.parent).total != SIZE_MB * 2**20:
            raise RuntimeError("the small disk is not mounted")
        with self._filler.open("ab") as file:
            while free := shutil.disk_usage(self._filler.parent).free:
                # The server may take some of it first.
                with suppress(OSError):
                    os.posix_fallocate(file.fileno(), file.seek(0, os.SEEK_END), min(free, 2**22))

    def free(self) -> None:
        self._filler.unlink()
