"""Temporary folders. One that a killed process leaves behind is removed by the next ingest."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_PREFIX = "fleetgauge-scratch-"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A private folder in TMPDIR. It holds a lock for as long as its process uses it."""
    with (
        # Once the lock is let go, another ingest may be removing the folder too.
        tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True) as name,
        FileLock(Path(name, "new"), preserve_lock_file=True),
    ):
        # Renamed only once it is locked, so that the folder never looks abandoned.
        Path(name, "new").rename(Path(name, "lock"))
        yield Path(name)


def remove_abandoned() -> None:
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):
            if folder.lstat().st_uid == os.getuid() and (folder / "lock").exists():
                with FileLock(folder / "lock", blocking=False, preserve_lock_file=True):
                    shutil.rmtree(folder)
