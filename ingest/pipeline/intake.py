"""Takes one file as far as the scratch folder: detect, copy, identify, read."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from itertools import count
from pathlib import Path

import duckdb

from fleetgauge.ingest import limits
from fleetgauge.ingest.options import ReadOptions, as_flags
from fleetgauge.ingest.pipeline.detection import choose_reader
from fleetgauge.ingest.pipeline.discovery import Candidate
from fleetgauge.ingest.pipeline.history import History, in_seconds
from fleetgauge.ingest.pipeline.staging import Staged, Stager
from fleetgauge.ingest.plain.selection import selected_table
from fleetgauge.ingest.plain.table_reader import PLAIN_TABLE
from fleetgauge.ingest.reader import Reader, Reading, Rows
from fleetgauge.ingest.schema import Rule
from fleetgauge.ingest.text.content import Content, Copy, Head
from fleetgauge.ingest.zones import Zones
from fleetgauge.warehouse.build.rollups import TELEMETRY
from fleetgauge.warehouse.errors import DataError
from fleetgauge.warehouse.query.connection import OFFLINE
from fleetgauge.warehouse.sql_text import file_pattern
from fleetgauge.warehouse.store.manifest import Source, Version
from fleetgauge.warehouse.store.raw_store import why_it_stays
from fleetgauge.warehouse.store.rewriting import scan
from fleetgauge.warehouse.workspace.settings import Settings

_intake_numbers = count()


@dataclass(frozen=True)
class Taken:
    source: Source
    staged: Staged | None
    """None where the file has been read this way before."""
    modified_at: datetime
    """The file's time now, which may be later than its source's."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Identified:
    """A file that has been copied and hashed, and not yet read."""

    candidate: Candidate
    reader: Reader
    reading: Reading
    source_id: str
    kept_options: dict[str, str]
    """Those that it was read with before, and that were not given this time."""

    @property
    def reading_id(self) -> str:
        options, zones, reader = self.reading.options, self.reading.zones, self.reader
        return _digest(
            self.source_id,
            options.as_text() | {"format": options.format if reader is PLAIN_TABLE else None},
            [reader.name, reader.version, zones.default, zones.by_cluster],
        )


class Intake:
    """Handles one file at a time. Several intakes can share a folder."""

    def __init__(
        self,
        options: ReadOptions,
        settings: Settings,
        history: History,
        folder: Path,
        memory_limit: str = limits.ENGINE_MEMORY,
        dropped_before: date | None = None,
    ) -> None:
        self._options, self._settings, self._history = options, settings, history
        self._folder, self._dropped_before = folder, dropped_before
        self._copy = folder / f"content-{next(_intake_numbers)}"
        spill = str(self._copy.with_suffix(".spill"))
        self._engine = duckdb.connect(
            config=OFFLINE | {"memory_limit": memory_limit, "temp_directory": spill}
        )
        self._engine.execute("set global TimeZone = 'UTC'; set enable_progress_bar = false")

    def close(self) -> None:
        self._engine.close()

    def interrupt(self) -> None:
        """Stop the query that another thread is running."""
        self._engine.interrupt()

    def identify(self, candidate: Candidate) -> Identified:
        given = replace(self._options, node=_node_of(candidate.path, self._options.node))
        kept = self._history.kept_options(candidate, None, given)
        head, copy, reader = self._save(candidate, given, kept)
        by_path, kept = kept, self._history.kept_options(candidate, copy.sha256, given)
        if candidate.is_standard_input:
            kept.pop("encoding", None)
        if kept.get("encoding") != by_path.get("encoding"):
            head, copy, reader = self._save(candidate, given, kept)
        options = given.with_text(kept)
        if reader is None or kept != by_path:
            with _naming(kept):
                reader = choose_reader(candidate.name, head, options)
        zones = Zones.choose(options, self._settings)
        options = replace(
            options,
            as_of=options.as_of and zones.to_utc(options.as_of),
            boot_time=options.boot_time and zones.to_utc(options.boot_time),
        )
        modified_at = candidate.modified_at()
        reading = Reading(candidate.name, head, copy, options, zones, modified_at, self._engine)
        source_id = _digest(copy.sha256, options.identity())
        return Identified(candidate, reader, reading, source_id, kept)

    def _save(
        self, candidate: Candidate, given: ReadOptions, kept: dict[str, str]
    ) -> tuple[Head, Copy, Reader | None]:
        """Copy the file.

        One in no known format is refused unread, unless its name is known: it may have moved, and
        its earlier options may make it readable.
        """
        options, is_new = given.with_text(kept), not self._history.knows_name(candidate)
        with candidate.open() as stream:
            content, reader = Content(candidate.name, stream, options.encoding), None
            try:
                reader = choose_reader(candidate.name, content.head, options)
            except DataError:
                if is_new:
                    raise
            copy = content.save(self._copy, is_table=reader in (None, PLAIN_TABLE))
        return content.head, copy, reader

    def told_apart(self, file: Identified) -> Identified:
        """Give known content a new id if it is read as another table, or is a new sighting."""
        reading, first, known = file.reading, file.source_id, self._history.by_id
        if table := selected_table(reading.options):
            further = _digest(first, table)
            is_taken = first in known and table not in known[first].formats
            return replace(file, source_id=further) if is_taken or further in known else file
        if not (seen := self._history.sightings(reading.copy.sha256, reading.options)):
            return file
        at = in_seconds(reading.modified_at)
        same = [source for source in seen if in_seconds(source.modified_at) == at]
        same = same or [source for source in seen if not self._history.has_rows_of(source)]
        return replace(file, source_id=same[0].source_id if same else _digest(first, at))

    def read(self, file: Identified, earlier: Source | None) -> Taken:
        """`earlier` is what is known of the same source."""
        candidate, reader, reading = file.candidate, file.reader, file.reading
        file_time = _naive(reading.modified_at)
        if earlier:
            if earlier.reading_id == file.reading_id and self._history.has_rows_of(earlier):
                return Taken(earlier, None, file_time)
            reason = why_it_stays(earlier, self._dropped_before)
            if reason and earlier.reading_id != file.reading_id:
                raise reading.refuse(f"it was read another way before, and {reason}")
            # Copying or touching a file doesn't change when its content was exported.
            reading.modified_at = earlier.modified_at.replace(tzinfo=UTC)
        with _naming(file.kept_options):
            staged = self._stage(reader, reading, file.source_id, file.reading_id)
        now, is_plain = _naive(datetime.now(UTC)), reader is PLAIN_TABLE
        source = Source(
            source_id=file.source_id,
            reading_id=file.reading_id,
            path=candidate.full_path,
            sha256=reading.copy.sha256,
            format="+".join(dict.fromkeys(staged.tables)) if is_plain else reader.name,
            options=reading.options.as_text(),
            modified_at=_naive(reading.modified_at),
            ingested_at=now,
            simulated=candidate.is_simulated,
            rows=staged.rows,
            rejected=sum(profile.rejected for profile in staged.profiles),
            rejects_file=staged.rejects_file,
            warnings=tuple(reading.warnings),
            parts=tuple(staged.parts),
            dropped_rows=earlier.dropped_rows if earlier else 0,
            is_sighting=reading.is_sighting,
            paths={candidate.full_path: now},
            version=Version(newest_since=now) if is_plain else None,
        )
        notes = (f"it is read with {as_flags(file.kept_options)}, as before",)
        return Taken(source, staged, file_time, notes if file.kept_options else ())

    def _stage(self, reader: Reader, reading: Reading, source_id: str, reading_id: str) -> Staged:
        self._engine.execute("create schema reading; use reading")
        try:
            batches = map(self._without_dropped_days, reader.read(reading))
            staged = Stager(reading, source_id, reading_id, self._folder).stage(batches)
            _require_fit_with_fleet(reading, staged)
        except duckdb.IOException as error:
            raise OSError(str(error)) from None
        except duckdb.OutOfMemoryException:
            raise reading.refuse("reading it takes too much memory; split the file") from None
        except (duckdb.InvalidInputException, duckdb.ConversionException) as error:
            cause = f"it can't be read as {reader.name} ({str(error).splitlines()[0]})"
            raise DataError(reading.name, f"{cause}; check the export") from None
        finally:
            self._engine.execute("use main; drop schema reading cascade")
        if reading.copy.has_stray_bytes:
            reading.warn("bytes that are not UTF-8 are read as \ufffd; --encoding names another")
        if reading.has_local_times and not reading.zones.is_stated:
            _warn_of_assumed_zone(reading, staged)
        if not any(profile.accepted or profile.rejected for profile in staged.profiles):
            reading.warn("it holds no rows")
        return staged

    def _without_dropped_days(self, rows: Rows) -> Rows:
        day = self._dropped_before
        if day is None or rows.table.name != TELEMETRY:
            return rows
        late = Rule(
            f"ts < timestamp '{day}'",
            f"its time ({{ts}}) is before {day}, and keep_telemetry_days has left only the "
            "roll-ups of earlier days, to which no sample can be added",
        )
        return replace(rows, table=replace(rows.table, rules=(*rows.table.rules, late)))


@contextmanager
def _naming(kept_options: dict[str, str]) -> Iterator[None]:
    """Add the remembered options to a refusal, since the user didn't type them this time."""
    try:
        yield
    except DataError as error:
        if not kept_options:
            raise
        kept = f"It is read with {as_flags(kept_options)}, as before; --reset-options drops that"
        raise DataError(error.file, f"{error.cause.rstrip('.')}. {kept}", error.line) from None


def _warn_of_assumed_zone(reading: Reading, staged: Staged) -> None:
    """Warn if some rows' cluster has no time zone set. Another cluster's zone doesn't apply."""
    whose = "its times"
    if reading.zones.by_cluster and staged.parts:
        files = scan(staged.files[part.file] for part in staged.parts if part.table != "host_lists")
        found = reading.db.execute(f"select distinct cluster from {files}").fetchall()
        if not (unzoned := {name for (name,) in found} - reading.zones.by_cluster.keys()):
            return
        if None not in unzoned:
            whose = f"its times for the cluster {' and '.join(sorted(unzoned)[:3])}"
    reading.warn(
        f"{whose} carry no zone and are read as UTC; if they are local, ingest it again "
        "with --timezone, or with timezone set in fleetgauge.toml"
    )


def _require_fit_with_fleet(reading: Reading, staged: Staged) -> None:
    """`--nodes` sets the exposure, so rows that contradict it are an error."""
    options = reading.options
    for part in staged.parts:
        if part.table not in ("faults", "interruptions") or options.nodes is None:
            continue
        ((nodes, clusters),) = reading.db.execute(
            "select count(distinct split_part(lower(node), '.', 1)), count(distinct cluster) "
            f"from read_parquet({file_pattern(staged.files[part.file])}, hive_partitioning = false)"
        ).fetchall()
        if clusters > 1:
            raise reading.refuse("--nodes fits one cluster, but it has several; give an inventory")
        if nodes > options.nodes:
            raise reading.refuse(f"it names {nodes:,} nodes, so --nodes {options.nodes} is too few")


def _node_of(path: Path, pattern: str | None) -> str | None:
    """`--node` may name a part of each file's path, for a folder with a file per node."""
    if pattern is None:
        return None
    return pattern.replace("{stem}", path.name.split(".")[0]).replace(
        "{parent}", path.absolute().parent.name
    )


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def _naive(utc: datetime) -> datetime:
    return utc.replace(tzinfo=None)
