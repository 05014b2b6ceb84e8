"""Stores the telemetry roll-ups between builds, and reruns them only for the days that changed.

The models need no incremental logic: while one runs, `raw.telemetry` shows only the days it needs.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from itertools import groupby

import duckdb

from fleetgauge.warehouse.build import rollups
from fleetgauge.warehouse.build.drafts import rollups_file
from fleetgauge.warehouse.build.inputs import RawSchemas, raw_query
from fleetgauge.warehouse.build.rollups import DAY, TELEMETRY, midnight
from fleetgauge.warehouse.sql_text import literal
from fleetgauge.warehouse.store import superseding
from fleetgauge.warehouse.workspace.folder import Workspace

_AMONG_DAYS = "in (select unnest(?::date[]))"


class RollupStore:
    """The rows of each roll-up, and for each of its days a digest of that day's inputs."""

    def __init__(
        self, db: duckdb.DuckDBPyConnection, workspace: Workspace, schemas: RawSchemas
    ) -> None:
        self._db, self._workspace, self._schemas = db, workspace, schemas
        self._file = rollups_file(workspace)
        self._settings = workspace.settings()
        # A Spark build makes a draft with no data, whose empty roll-ups must not be stored.
        drafted = {key for (key,) in db.execute("select source_id from raw.sources").fetchall()}
        self._sources = [source for source in workspace.sources() if source.source_id in drafted]
        self._dropped_before = workspace.dropped().before or date.min
        sampled = rollups.sample_digests(self._sources, self._settings)
        self._sampled = [day for day in sampled if day >= self._dropped_before]
        self._digests: dict[str, dict[date, str]] = {}
        self._names = rollups.rollup_names() if sampled else []
        self._spellings = rollups.spellings_rollup().name
        self._is_attached = False
        if not sampled:
            self._delete()

    def run_node(self, model: str, run: Callable[[], None]) -> None:
        """Run any node. A roll-up runs a few days at a time, to keep its sorts small."""
        if model not in self._names:
            run()
            return
        with self._writing():
            self._roll_up(model, run)

    def start_over(self) -> None:
        """Replace all that is stored with the roll-ups of a full refresh."""
        self._delete()
        for model in self._names:
            with self._writing():
                self._store(model, self._sampled, [])

    def digests(self, model: str) -> dict[date, str]:
        """For each day that may have samples, a digest of the roll-up's inputs."""
        if model not in self._digests:
            sampled = rollups.sample_digests(self._sources, self._settings, model)
            if sampled and model != self._spellings:
                sampled = rollups.with_series(self._db, sampled, self._settings, model)
            self._digests[model] = {day: sampled[day] for day in self._sampled}
        return self._digests[model]

    def _roll_up(self, model: str, run: Callable[[], None]) -> None:
        query = "select day, digest from rolled_up.days where model = ?"
        stored = dict(self._db.execute(query, [model]).fetchall())
        changed = [day for day, digest in self.digests(model).items() if stored.get(day) != digest]
        stale = [*changed, *stored.keys() - self.digests(model).keys()]
        for days in rollups.batches(changed, self._sources):
            with self._showing_only(days, model):
                run()
            self._store(model, days, stale)
            self._db.execute(f"drop table drafting.{model}")
            stale = []
        self._db.execute(
            f"create view drafting.{model} as "
            f"from rolled_up.{model} union all by name from raw.dropped_{model}"
        )

    def _store(self, model: str, days: list[date], stale: list[date]) -> None:
        """Store rows and digests in one transaction, so that they still match after a crash.

        Days that were read only as a margin have incomplete rows, and are left out.
        """
        db, digests = self._db, self.digests(model)
        db.execute("begin")
        db.execute(f"create table if not exists rolled_up.{model} as from drafting.{model} limit 0")
        if stale:
            db.execute(f"delete from rolled_up.{model} where day {_AMONG_DAYS}", [stale])
            db.execute(
                f"delete from rolled_up.days where model = ? and day {_AMONG_DAYS}", [model, stale]
            )
        db.execute(
            f"insert into rolled_up.{model} from drafting.{model} where day {_AMONG_DAYS}", [days]
        )
        db.execute(
            "insert into rolled_up.days select ?, unnest(?::date[]), unnest(?::varchar[])",
            [model, days, [digests[day] for day in days]],
        )
        db.execute("commit")

    @contextmanager
    def _showing_only(self, days: list[date], model: str) -> Iterator[None]:
        """Narrow the inputs to these days. Days that retention dropped are added afterwards."""
        reach = rollups.margins(self._sources, self._settings, model)
        spans = [(midnight(a) - reach[a], midnight(b + DAY) + reach[b]) for a, b in _runs(days)]
        files = [
            part.file
            for _, part, first, last in rollups.telemetry_parts(self._sources)
            if any(first < end and last >= start for start, end in spans)
        ]
        wanted = " or ".join(f"ts >= '{start}' and ts < '{end}'" for start, end in spans)
        samples = raw_query(self._workspace, self._schemas[TELEMETRY], files)
        samples = superseding.counting(samples, TELEMETRY, superseding.superseded(self._sources))
        shown = {
            ("raw", TELEMETRY): f"from ({samples}) where {wanted or 'false'}",
            ("raw", f"dropped_{model}"): "select null::date as day where false",
        }
        if model != self._spellings:
            among = " or ".join(f"day between '{a}' and '{b}'" for a, b in _runs(days))
            stored = f"rolled_up.{self._spellings}"
            shown["drafting", self._spellings] = f"from {stored} where {among or 'false'}"
        for (schema, view), query in shown.items():
            self._db.execute(
                f"alter view {schema}.{view} rename to all_{view}; "
                f"create view {schema}.{view} as {query}"
            )
        yield
        for schema, view in shown:
            self._db.execute(
                f"drop view {schema}.{view}; alter view {schema}.all_{view} rename to {view}"
            )

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """Turn fsync on: unlike the draft, this file is used again after a power cut."""
        self._db.execute("set fsync_mode = 'standard'")
        self._attach()
        yield
        self._db.execute("checkpoint rolled_up; set fsync_mode = 'none'")

    def _attach(self) -> None:
        """Start a new file if this one is damaged, or the roll-ups' SQL has changed."""
        if self._is_attached:
            return
        self._is_attached = True
        attach = f"attach {literal(self._file)} as rolled_up"
        definition = rollups.definition_digest(self._settings)
        try:
            if self._db.execute(f"{attach}; from rolled_up.definition").fetchall() == [
                (definition,)
            ]:
                return
        except duckdb.Error:
            pass
        self._db.execute("detach database if exists rolled_up")
        self._delete()
        self._db.execute(
            f"{attach}; create table rolled_up.days (model varchar, day date, digest varchar); "
            f"create table rolled_up.definition as select {literal(definition)} as digest"
        )

    def _delete(self) -> None:
        self._file.with_suffix(".duckdb.wal").unlink(missing_ok=True)
        self._file.unlink(missing_ok=True)


def _runs(days: list[date]) -> Iterator[tuple[date, date]]:
    """The first and last of each run of consecutive days."""
    for _, run in groupby(enumerate(sorted(days)), lambda at: at[1].toordinal() - at[0]):
        members = [day for _, day in run]
        yield members[0], members[-1]
