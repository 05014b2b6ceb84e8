"""The manifest: which files were ingested, and where their rows are.

Replacing it is the one step that commits an ingest. A raw file that it doesn't list isn't data.
"""

from datetime import date, datetime
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from fleetgauge.warehouse.durable import write_atomically
from fleetgauge.warehouse.errors import WorkspaceError

# Format 2 lets parts share a file, and adds `dropped` and `dropped_rows`. Their defaults describe
# every workspace of format 1, which so becomes one of format 2 when its manifest is next written.
FORMAT_VERSION = 2


class Part(BaseModel):
    """One source's rows of one raw table. After compaction its file has other parts too."""

    model_config = ConfigDict(frozen=True)

    table: str
    file: str
    rows: int
    first_at: datetime | None = None
    last_at: datetime | None = None


class Source(BaseModel):
    """One ingested file. Paths of stored files are relative to the workspace."""

    model_config = ConfigDict(frozen=True)

    source_id: str
    reading_id: str
    path: str
    sha256: str
    format: str
    options: dict[str, str]
    modified_at: datetime
    ingested_at: datetime
    simulated: bool
    rows: int
    rejected: int
    rejects_file: str | None
    warnings: tuple[str, ...]
    parts: tuple[Part, ...]
    dropped_rows: int = 0
    """How many of its samples retention has dropped."""

    @property
    def stored_files(self) -> list[str]:
        files = [part.file for part in self.parts]
        return [*files, self.rejects_file] if self.rejects_file else files


class Dropped(BaseModel):
    """The days of telemetry of which only the roll-ups are left."""

    model_config = ConfigDict(frozen=True)

    before: date | None = None
    rollups: dict[str, list[str]] = {}
    """Model → its stored files."""

    @property
    def stored_files(self) -> list[str]:
        return [file for files in self.rollups.values() for file in files]


class _Versioned(BaseModel):
    format_version: int


class _Manifest(_Versioned):
    dropped: Dropped = Dropped()
    sources: list[Source]


def read_manifest(path: Path) -> list[Source]:
    return _read(path).sources


def read_dropped(path: Path) -> Dropped:
    return _read(path).dropped if path.exists() else Dropped()


def _read(path: Path) -> _Manifest:
    content = path.read_bytes()
    try:
        version = _Versioned.model_validate_json(content).format_version
        if version > FORMAT_VERSION:
            raise WorkspaceError(
                f"{path.parent} has workspace format {version}, but this release reads up to "
                f"{FORMAT_VERSION}; upgrade fleetgauge."
            )
        return _Manifest.model_validate_json(content)
    except ValidationError as error:
        raise WorkspaceError(
            f"{path} is damaged ({error.errors()[0]['msg']}); restore it from a backup, or "
            "ingest your files into a new workspace."
        ) from None


def write_manifest(path: Path, sources: list[Source], dropped: Dropped | None = None) -> None:
    """Without `dropped`, what the manifest says of it stays."""
    dropped = dropped or read_dropped(path)
    manifest = _Manifest(format_version=FORMAT_VERSION, dropped=dropped, sources=sources)
    write_atomically(path, manifest.model_dump_json(indent=1) + "\n")
