"""The manifest: which files were ingested, and where their rows are.

Replacing it is the one step that commits an ingest. A raw file that it doesn't list isn't data.
"""

from datetime import date, datetime
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from fleetgauge.warehouse.errors import WorkspaceError

# Format 2 lets parts share a file, and adds `dropped` and `dropped_rows`. Format 3 adds `paths`,
# `version`, `is_sighting`, `crc32` and `forgotten`. An older manifest is migrated as it is read.
FORMAT_VERSION = 3

# Formats that are no plain table, and whose name is still one word.
_ONE_WORD_FORMATS = ("sacct", "jobcomp", "sinfo", "redfish", "mllog", "infinitehbd")
# It is written into SQL, and a manifest may come from anyone.
_Column = Annotated[str, Field(pattern=r"^\w+$")]


class DamagedManifestError(WorkspaceError):
    """The manifest is missing, or can't be parsed."""


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Part(_Record):
    """One source's rows of one raw table. After compaction its file has other parts too."""

    table: str
    file: str
    rows: int
    first_at: datetime | None = None
    last_at: datetime | None = None
    crc32: int | None = None
    """Of the whole file. Formats 1 and 2 kept none."""


class Span(_Record):
    """The rows of a table that a version covers. A bound of None is no limit."""

    table: str
    time_column: _Column | None = None
    end_column: _Column | None = None
    since: datetime | None = None
    until: datetime | None = None
    ended_since: datetime | None = None
    source_id: str | None = None
    line: int | None = None
    """With `source_id`, it narrows the span to one row."""


class Version(_Record):
    """A plain table's place among the versions of its file."""

    newest_since: datetime
    """It supersedes each version that shares a path with it and has an earlier time here."""
    mode: Literal["span", "replace", "append"] = "span"
    spans: tuple[Span, ...] = ()


class Source(_Record):
    """One ingested file. Paths of stored files are relative to the workspace."""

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
    paths: dict[str, datetime] = {}
    """Each path where this content was found → when it last appeared there."""
    is_sighting: bool = False
    """A snapshot that states no time, and so shows how things were at `modified_at`."""
    version: Version | None = None
    """Only a plain table has one."""

    @property
    def stored_files(self) -> list[str]:
        files = [part.file for part in self.parts]
        return [*files, self.rejects_file] if self.rejects_file else files

    @property
    def formats(self) -> set[str]:
        """A workbook can hold several plain tables."""
        return set(self.format.split("+"))

    @property
    def subject(self) -> tuple[str | None, ...]:
        """Its `--cluster`, `--node` and `--job`. One path can be used for several of these."""
        return tuple(self.options.get(name) for name in ("cluster", "node", "job"))


class Forgotten(_Record):
    """A source that `forget` took out, and that `restore` can still bring back."""

    at: datetime
    source: Source


class Dropped(_Record):
    """The days of telemetry of which only the roll-ups are left."""

    before: date | None = None
    rollups: dict[str, list[str]] = {}
    """Model → its stored files."""

    @property
    def stored_files(self) -> list[str]:
        return [file for files in self.rollups.values() for file in files]


class _Versioned(_Record):
    format_version: int


class Manifest(_Versioned):
    format_version: int = FORMAT_VERSION
    dropped: Dropped = Dropped()
    sources: list[Source]
    forgotten: list[Forgotten] = []

    @property
    def live_files(self) -> set[str]:
        """The stored files that a build or a report may read."""
        return {*self.dropped.stored_files, *(f for s in self.sources for f in s.stored_files)}

    @property
    def stored_files(self) -> set[str]:
        return self.live_files | {f for gone in self.forgotten for f in gone.source.stored_files}

    def as_text(self) -> str:
        return self.model_dump_json(indent=1) + "\n"


def read_manifest(path: Path) -> Manifest:
    content = path.read_bytes()
    try:
        version = _Versioned.model_validate_json(content).format_version
        if version > FORMAT_VERSION:
            raise WorkspaceError(
                f"{path.parent} has workspace format {version}, but this release reads up to "
                f"{FORMAT_VERSION}; upgrade fleetgauge."
            )
        manifest = Manifest.model_validate_json(content)
    except ValidationError as error:
        raise DamagedManifestError(
            f"{path} is damaged ({error.errors()[0]['msg']}); run `fleetgauge restore --manifest`, "
            "or restore it from a backup."
        ) from None
    if version < 3:
        sources = [_in_format_3(source) for source in manifest.sources]
        return Manifest(dropped=manifest.dropped, sources=sources)
    return manifest


def _in_format_3(source: Source) -> Source:
    """Migrate a source. Its version gets no spans, so it supersedes nothing and no figure moves."""
    warnings = " ".join(source.warnings)
    # When an old file was put back, formats 1 and 2 only raised its modification time.
    at = max(source.ingested_at, source.modified_at)
    update: dict[str, object] = {
        "paths": {source.path: at},
        "is_sighting": "where it holds no time" in warnings and source.format != "nccl-tests",
    }
    if "-" not in source.format and source.format not in _ONE_WORD_FORMATS:
        update["version"] = Version(newest_since=at)
    if source.format == "slurmctld-log" and "in place of --cluster" in warnings:
        # Its rows went to the wrong cluster, so the next ingest must read it again.
        update["reading_id"] = f"{source.reading_id}-stale"
    return source.model_copy(update=update)
