"""Takes one file as far as the scratch folder: detect, copy, identify, read."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from itertools import count
from pathlib import Path

import duckdb

from fleetgauge.ingest import gate, limits
from fleetgauge.ingest.content import Content
from fleetgauge.ingest.detection import choose_reader
from fleetgauge.ingest.discovery import Candidate
from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.plain.selection import selected_table
from fleetgauge.ingest.plain.table_reader import PLAIN_TABLE
from fleetgauge.ingest.reader import Reader, Reading, Rows
from fleetgauge.ingest.schema import Rule
from fleetgauge.ingest.staging import Staged, Stager
from fleetgauge.ingest.zones import Zones
from fleetgauge.warehouse.connection import OFFLINE
from fleetgauge.warehouse.errors import DataError
from fleetgauge.warehouse.manifest import Source
from fleetgauge.warehouse.raw_store import why_it_stays
from fleetgauge.warehouse.rollups import TELEMETRY
from fleetgauge.warehouse.sql_text import file_pattern

_LARGE_FILE_LINES = 100_000
_LARGE_FILE_BYTES = 64 * limits.MIB
_intake_numbers = count()


@dataclass(frozen=True)
class Taken:
    source: Source
    staged: Staged | None
    """None where the file has been read this way before."""


@dataclass(frozen=True)
class Identified:
    """A file that has been copied and hashed, and not yet read."""

    candidate: Candidate
    reader: Reader
    reading: Reading
    source_id: str
    reading_id: str


class Intake:
    """It has one file in hand at a time. Several can share a folder."""

    def __init__(
        self,
        options: ReadOptions,
        zones: Zones,
        folder: Path,
        memory_limit: str = limits.ENGINE_MEMORY,
        dropped_before: date | None = None,
    ) -> None:
        self._zones, self._folder, self._dropped_before = zones, folder, dropped_before
        self._options = replace(
            options,
            as_of=options.as_of and zones.to_utc(options.as_of),
            boot_time=options.boot_time and zones.to_utc(options.boot_time),
        )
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

    def take(self, candidate: Candidate, known: Mapping[str, Source]) -> Taken:
        identified = self.identify(candidate, known)
        return self.read(identified, known.get(identified.source_id))

    def identify(self, candidate: Candidate, known: Mapping[str, Source]) -> Identified:
        options = replace(self._options, node=_node_of(candidate.path, self._options.node))
        with candidate.open() as stream:
            content = Content(candidate.name, stream, options.encoding)
            reader = choose_reader(candidate.name, content.head, options)
            if _is_large_and_new(candidate, known):
                gate.load_in_background()
            copy = content.save(self._copy, is_table=reader is PLAIN_TABLE)
        reading = Reading(
            candidate.name,
            content.head,
            copy,
            options,
            self._zones,
            candidate.modified_at(),
            self._engine,
        )
        source_id = _source_id(copy.sha256, options, known)
        reading_id = _digest(
            source_id,
            options.as_text() | {"format": options.format if reader is PLAIN_TABLE else None},
            [reader.name, reader.version, self._zones.default, self._zones.by_cluster],
        )
        return Identified(candidate, reader, reading, source_id, reading_id)

    def read(self, file: Identified, earlier: Source | None) -> Taken:
        """`earlier` is what is known of the same source."""
        candidate, reader, reading = file.candidate, file.reader, file.reading
        if earlier and earlier.reading_id == file.reading_id:
            # Of two files that disagree the newer wins, so one that was put back must count as new.
            newest = max(earlier.modified_at, _naive(reading.modified_at))
            is_put_back = not candidate.is_standard_input and earlier.path == candidate.full_path
            return Taken(
                earlier.model_copy(update={"modified_at": newest}) if is_put_back else earlier, None
            )
        if earlier and (reason := why_it_stays(earlier, self._dropped_before)):
            raise reading.refuse(f"it was read another way before, and {reason}")
        if reading.copy.line_count > _LARGE_FILE_LINES:
            gate.load_in_background()
        staged = self._stage(reader, reading, file.source_id, file.reading_id)
        source = Source(
            source_id=file.source_id,
            reading_id=file.reading_id,
            path=candidate.full_path,
            sha256=reading.copy.sha256,
            format="+".join(dict.fromkeys(staged.tables)) if reader is PLAIN_TABLE else reader.name,
            options=reading.options.as_text(),
            modified_at=_naive(reading.modified_at),
            ingested_at=_naive(datetime.now(UTC)),
            simulated=candidate.is_simulated,
            rows=staged.rows,
            rejected=sum(profile.rejected for profile in staged.profiles),
            rejects_file=staged.rejects_file,
            warnings=tuple(reading.warnings),
            parts=tuple(staged.parts),
        )
        return Taken(source, staged)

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
        if reading.has_local_times and not self._zones.is_stated:
            reading.warn(
                "its times carry no zone and are read as UTC; if they are local, ingest it again "
                "with --timezone, or with timezone set in fleetgauge.toml"
            )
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


def _source_id(sha256: str, options: ReadOptions, known: Mapping[str, Source]) -> str:
    """A file has one reading, but `--select` may make it give one more for each other table."""
    first = _digest(sha256, options.identity())
    if (table := selected_table(options)) is None:
        return first
    further = _digest(first, table)
    is_taken = first in known and table not in known[first].format.split("+")
    return further if is_taken or further in known else first


def _is_large_and_new(candidate: Candidate, known: Mapping[str, Source]) -> bool:
    """Known before the file is copied. One that was read before may need no gate at all."""
    return (
        not candidate.is_standard_input
        and candidate.path.stat().st_size > _LARGE_FILE_BYTES
        and candidate.full_path not in {source.path for source in known.values()}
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
