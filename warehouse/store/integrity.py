"""Whether stored files still are what was written."""

import zlib
from collections.abc import Iterable
from pathlib import Path

import duckdb

from fleetgauge.warehouse.errors import WorkspaceError
from fleetgauge.warehouse.query.connection import OFFLINE
from fleetgauge.warehouse.store.manifest import Source
from fleetgauge.warehouse.store.manifest_copies import advice_on_unlisted_files
from fleetgauge.warehouse.store.rewriting import scan
from fleetgauge.warehouse.workspace.folder import Workspace

_SOURCES_NAMED = 3


def checksum(path: Path) -> int:
    crc32 = 0
    with path.open("rb") as file:
        while chunk := file.read(2**20):
            crc32 = zlib.crc32(chunk, crc32)
    return crc32


class Inspection:
    """Reads each stored file at most once, and only if it was touched after `since`."""

    def __init__(self, workspace: Workspace, since: float = 0) -> None:
        self._root, self._since = workspace.root, since
        self._flaws: dict[str, str | None] = {}

    def flaw(self, file: str, crc32: int | None) -> str | None:
        """`missing`, `damaged` or None."""
        if file not in self._flaws:
            self._flaws[file] = self._inspect(self._root / file, crc32)
        return self._flaws[file]

    def is_sound(self, source: Source) -> bool:
        return not any(self.flaw(part.file, part.crc32) for part in source.parts)

    def _inspect(self, path: Path, crc32: int | None) -> str | None:
        if not path.is_file():
            return "missing"
        if path.stat().st_ctime < self._since:
            return None
        is_whole = _can_be_read(path) if crc32 is None else checksum(path) == crc32
        return None if is_whole else "damaged"


def require_sound(workspace: Workspace, *, every_file: bool = False) -> None:
    """Raise if a stored file is missing or damaged.

    Without `every_file`, only the files that were modified since the last build are read.
    """
    built = workspace.database_file
    since = 0 if every_file or not built.exists() else built.stat().st_mtime
    inspection, manifest = Inspection(workspace, since), workspace.manifest()
    for part in (part for source in manifest.sources for part in source.parts):
        if flaw := inspection.flaw(part.file, part.crc32):
            held = [s for s in manifest.sources if part.file in s.stored_files]
            which = "it" if len(held) == 1 else "each"
            raise WorkspaceError(
                f"The stored rows of {_named(held)} are {flaw} ({workspace.root / part.file}); "
                f"ingest {which} again, or run `fleetgauge forget {held[0].source_id}`. "
                f"{advice_on_unlisted_files(workspace) or ''}".strip()
            )
    for file in manifest.dropped.stored_files:
        if flaw := inspection.flaw(file, None):
            raise WorkspaceError(
                f"{workspace.root / file} is {flaw}, and it is all that is left of old "
                "telemetry; restore it from a backup."
            )


def _named(sources: Iterable[Source]) -> str:
    paths = list(dict.fromkeys(source.path for source in sources))
    more = f" and {len(paths) - _SOURCES_NAMED:,} more" if len(paths) > _SOURCES_NAMED else ""
    return ", ".join(paths[:_SOURCES_NAMED]) + more


def _can_be_read(path: Path) -> bool:
    try:
        with duckdb.connect(config=OFFLINE) as db:
            db.execute(f"select max(hash(columns(*))) from {scan([path])}").fetchall()
    except (duckdb.Error, UnicodeError):
        return False
    return True
