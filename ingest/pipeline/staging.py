"""Runs a reader, and writes its accepted rows and its rejects to a scratch folder."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

from fleetgauge.ingest import limits
from fleetgauge.ingest.cells import host_lists
from fleetgauge.ingest.cells.typed_rows import typed_query
from fleetgauge.ingest.reader import Reading, Rows
from fleetgauge.ingest.schema import Kind, RawTable
from fleetgauge.ingest.tables.host_lists import TABLE as HOST_LISTS
from fleetgauge.warehouse.files.spreadsheet_text import write_csv
from fleetgauge.warehouse.sql_text import file_pattern, literal
from fleetgauge.warehouse.store import raw_store
from fleetgauge.warehouse.store.manifest import Part

_NOTES = "source_problem, source_text, source_remark"


@dataclass(frozen=True)
class Outliers:
    """The accepted rows whose value in one column is implausible."""

    rows: int
    first_line: int | None
    cause: str


@dataclass(frozen=True)
class Profile:
    """What the quality gate sees of one file's rows for one table."""

    table: RawTable
    accepted: int
    rejected: int
    first_reject: tuple[int, str] | None
    check_counts: dict[str, int]
    outliers: dict[str, Outliers]
    """By column."""

    @property
    def reject_share(self) -> float:
        return self.rejected / max(self.accepted + self.rejected, 1)


@dataclass
class Staged:
    tables: list[str] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    profiles: list[Profile] = field(default_factory=list)
    files: dict[str, Path] = field(default_factory=dict)
    """Name in the workspace → its path in the scratch folder."""
    rejects_file: str | None = None
    rows: int = 0


class Stager:
    def __init__(self, reading: Reading, source_id: str, reading_id: str, folder: Path) -> None:
        self._reading, self._db = reading, reading.db
        self._source_id, self._reading_id, self._folder = source_id, reading_id, folder
        self._staged = Staged()
        self._with_rejects: list[Path] = []

    def stage(self, batches: Iterable[Rows]) -> Staged:
        for rows in batches:
            self._staged.tables.append(rows.table.name)
            self._stage_rows(rows)
        if self._with_rejects:
            self._write_rejects()
        return self._staged

    def _stage_rows(self, rows: Rows) -> None:
        """The file is read once, and written twice only where a row is rejected."""
        path = self._write_typed(rows)
        noted = self._db.execute(
            "select source_problem is not null, if(source_problem is null, source_remark, null), "
            "count(*), min(source_line), arg_min(source_problem, source_line) "
            f"from {_noted(path)} group by all order by 4"
        ).fetchall()
        rejected, first_reject = 0, None
        for is_reject, remark, count, line, problem in noted:
            if is_reject:
                rejected, first_reject = count, (line, problem)
            elif not rows.is_by_product:
                self._reading.warn(f"in {count:,} row(s), first on line {line}, {remark}")
        if rejected:
            self._with_rejects.append(path)
            path = self._write(f"select * exclude (source_id) from {_scan(path)} "
                               "where (source_notes::json ->> 0) is null")  # fmt: skip
        accepted = self._keep(rows.table, path)
        self._staged.rows += 0 if rows.is_by_product else accepted
        self._staged.profiles.append(
            Profile(
                rows.table,
                accepted,
                rejected,
                first_reject,
                self._check_counts(rows.table, path),
                self._outliers(rows.table, path),
            )
        )
        for column in rows.table.of_kind(Kind.HOSTS):
            self._stage_host_lists(path, column.name)

    def _write_typed(self, rows: Rows) -> Path:
        """Type the rows and write them. For a few rows, the optimiser costs more than it saves."""
        if not rows.is_few:
            return self._write(_with_notes_packed(typed_query(self._reading, rows)))
        self._db.execute("pragma disable_optimizer")
        try:
            return self._write(_with_notes_packed(typed_query(self._reading, rows)))
        finally:
            self._db.execute("pragma enable_optimizer")

    def _write(self, query: str) -> Path:
        path = self._folder / f"{self._reading_id}-{len(self._staged.parts)}.parquet"
        while path.exists():
            path = path.with_stem(f"{path.stem}_")
        # An enum is stored as text too, but is faster to write.
        source_id = literal(self._source_id)
        self._db.execute(
            f"copy (select *, {source_id}::enum({source_id}) as source_id from ({query})) "
            f"to {literal(path)} (format parquet)"
        )
        return path

    def _keep(self, table: RawTable, path: Path) -> int:
        time = table.event_time or "null::timestamp"
        ((rows, first_at, last_at),) = self._db.execute(
            f"select count(*), min({time}), max({time}) from {_scan(path)}"
        ).fetchall()
        if rows:
            name = raw_store.part_file(table.name, self._reading_id, len(self._staged.parts))
            self._staged.files[name] = path
            self._staged.parts.append(
                Part(table=table.name, file=name, rows=rows, first_at=first_at, last_at=last_at)
            )
        return int(rows)

    def _check_counts(self, table: RawTable, path: Path) -> dict[str, int]:
        accepted = f"with accepted as (from {_scan(path)})"
        return {
            check.name: self._db.execute(f"{accepted} {check.count_query}").fetchall()[0][0]
            for check in table.checks
        }

    def _outliers(self, table: RawTable, path: Path) -> dict[str, Outliers]:
        """Find implausible values. For a clean file, Parquet's statistics avoid a scan."""
        tests = {
            e.column: (
                f"{e.column} < {e.low} or {e.column} > {e.high}",
                f"{e.column} is outside {e.low:,} to {e.high:,}; {e.hint}",
            )
            for e in table.expectations
        }
        if time := table.event_time:
            tomorrow = datetime.now(UTC).replace(tzinfo=None) + timedelta(days=1)
            tests[time] = (
                f"{time} > timestamp '{tomorrow}'",
                f"{time} is in the future; check the clock and the date's spelling",
            )
        found = {}
        for column, (is_outside, cause) in tests.items():
            ((rows, first_line),) = self._db.execute(
                f"select count(*), min(source_line) from {_scan(path)} where {is_outside}"
            ).fetchall()
            found[column] = Outliers(rows, first_line, cause)
        return found

    def _stage_host_lists(self, path: Path, column: str) -> None:
        self._db.execute(
            f"create or replace table lists as select {column} as hosts, min(source_line) as "
            f"source_line from {_scan(path)} where {column} is not null group by 1"
        )
        counted = f"select sum({host_lists.host_count('hosts')}) from lists"
        if (self._db.execute(counted).fetchall()[0][0] or 0) > limits.HOSTS_PER_FILE:
            raise self._reading.refuse(
                f"its distinct host lists hold over {limits.HOSTS_PER_FILE:,} names, which is "
                "the limit; split the file"
            )
        self._keep(HOST_LISTS, self._write(host_lists.expansion("lists")))

    def _write_rejects(self) -> None:
        self._staged.rejects_file = raw_store.rejects_file(self._reading_id)
        path = self._folder / f"{self._reading_id}.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            write_csv(file, ("file", "line", "reason", "text"), self._rejects())
        self._staged.files[self._staged.rejects_file] = path

    def _rejects(self) -> Iterator[tuple[object, ...]]:
        noted = " union all ".join(
            f"select source_line, source_problem, source_text from {_noted(path)}"
            for path in self._with_rejects
        )
        result = self._db.execute(f"from ({noted}) where source_problem is not null order by 1")
        while batch := result.fetchmany(10_000):
            yield from ((self._reading.name, *reject) for reject in batch)


def _scan(path: Path) -> str:
    return f"read_parquet({file_pattern(path)}, hive_partitioning = false)"


def _with_notes_packed(query: str) -> str:
    """Pack the note columns into one. They are mostly null, but each takes time to write."""
    return (
        f"select * exclude ({_NOTES}), case when coalesce(source_problem, source_remark) "
        f"is not null then json_array({_NOTES})::varchar end as source_notes from ({query})"
    )


def _noted(path: Path) -> str:
    """The rows that have a note, with each in its own column again."""
    return (
        "(select source_line, notes ->> 0 as source_problem, notes ->> 1 as source_text, "
        "notes ->> 2 as source_remark from (select source_line, source_notes::json as notes "
        f"from {_scan(path)} where source_notes is not null))"
    )
