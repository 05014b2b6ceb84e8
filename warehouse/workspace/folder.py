"""The workspace folder: its paths, its creation and its writer lock."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from fleetgauge.warehouse.errors import WorkspaceError
from fleetgauge.warehouse.files.durable import write_atomically
from fleetgauge.warehouse.progress import Progress, silent
from fleetgauge.warehouse.store.manifest import (
    DamagedManifestError,
    Dropped,
    Manifest,
    Source,
    read_manifest,
)
from fleetgauge.warehouse.workspace.settings import Settings, load_settings

DEFAULT_FOLDER = "fleetgauge-workspace"
_TEMPLATES = Path(__file__).parent / "templates"


class Workspace:
    """A folder of settings, raw rows and the last good build. It need not exist yet."""

    def __init__(self, root: str | os.PathLike[str] = DEFAULT_FOLDER) -> None:
        self.root = Path(root).expanduser().resolve()
        self.settings_file = self.root / "fleetgauge.toml"
        self.manifest_file = self.root / "manifest.json"
        self.database_file = self.root / "warehouse.duckdb"
        self.catalogues_folder = self.root / "catalogues"
        self.overrides_file = self.root / "overrides.csv"
        # Everything under it can be made again.
        self.private_folder = self.root / ".fleetgauge"
        self.scratch_folder = self.private_folder / "scratch"
        self.lock_file = self.private_folder / "lock"

    def exists(self) -> bool:
        if self.root.exists() and not self.root.is_dir():
            raise WorkspaceError(f"{self.root} is a file; name a folder with --workspace.")
        if self.manifest_file.exists():
            return True
        if any(self.root.glob("raw/*/*.parquet")) or any(self.root.glob("rollups/*/*.parquet")):
            raise DamagedManifestError(
                f"{self.root} has raw data but no manifest.json; run `fleetgauge restore "
                "--manifest`, restore it from a backup, or name another folder with --workspace."
            )
        return False

    def require(self) -> None:
        if not self.exists():
            raise WorkspaceError(
                f"There is no workspace at {self.root}; run `fleetgauge ingest FILE` or "
                "`fleetgauge demo` first, or name one with --workspace."
            )

    def settings(self) -> Settings:
        return load_settings(self.settings_file)

    def manifest(self) -> Manifest:
        return read_manifest(self.manifest_file) if self.exists() else Manifest(sources=[])

    def sources(self) -> list[Source]:
        return self.manifest().sources

    def dropped(self) -> Dropped:
        return self.manifest().dropped

    def create(self) -> list[Path]:
        """Write whichever of the workspace's files are missing, and return them."""
        self.sources()
        written = []
        with self.lock():
            for template in sorted(_TEMPLATES.rglob("*.*")):
                target = self.root / template.relative_to(_TEMPLATES)
                if not target.exists():
                    write_atomically(target, template.read_text(encoding="utf-8"))
                    written.append(target)
            if not self.exists():
                write_atomically(self.manifest_file, Manifest(sources=[]).as_text())
        return written

    def is_locked_by_caller(self) -> bool:
        """Whether this thread holds the lock, through any object for the same folder."""
        return self._file_lock().is_locked

    @contextmanager
    def lock(self, progress: Progress = silent) -> Iterator[None]:
        """Be the only writer, with an empty scratch folder. The lock dies with its process."""
        if self.is_locked_by_caller():
            yield
            return
        if "?" in str(self.root):
            raise WorkspaceError(
                f"The path {self.root} has a ? in it, and DuckDB can't write a database there; "
                "rename the folder, or name another with --workspace."
            )
        lock = self._file_lock()
        try:
            held = lock.acquire(blocking=False)
        except Timeout:
            progress("Waiting for another ingest or build to finish")
            held = lock.acquire()
        with held:
            shutil.rmtree(self.scratch_folder, ignore_errors=True)
            self.scratch_folder.mkdir()
            try:
                yield
            finally:
                shutil.rmtree(self.scratch_folder, ignore_errors=True)

    def _file_lock(self) -> BaseFileLock:
        # Always an flock on a file that stays in place, which is what every release waits on.
        return FileLock(self.lock_file, is_singleton=True, preserve_lock_file=True)
