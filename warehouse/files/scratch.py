"""Temporary folders that a killed process doesn't leave for good."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX = "fleetgauge-scratch-"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A private folder in TMPDIR. It holds a lock for as long as its process uses it."""
    with tempfile.TemporaryDirectory(prefix=_PREFIX) as name, Path(name, "new").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        # Under this name it is never seen unlocked while it is in use.
        Path(name, "new").rename(Path(name, "lock"))
        yield Path(name)


def remove_abandoned() -> None:
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):
            if folder.lstat().st_uid == os.getuid():
                with (folder / "lock").open("r+") as lock:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    shutil.rmtree(folder)
