"""Tracks how each input of a partitioned model has changed since the last draft.

Raw tables and roll-ups are too large to compare row by row. So a draft records, in the schema
`made_from`, which files and days it was built from, and the next build compares those lists.
"""

from collections.abc import Iterable, Mapping

import duckdb
import pyarrow as pa

from fleetgauge.warehouse.build.compiled_build import CompiledBuild
from fleetgauge.warehouse.build.partial.changes import Change
from fleetgauge.warehouse.build.partial.partitioning import PartitionedNode
from fleetgauge.warehouse.build.rollup_store import RollupStore
from fleetgauge.warehouse.build.rollups import rollup_names, spellings_rollup
from fleetgauge.warehouse.sql_text import identifier, literal
from fleetgauge.warehouse.store import superseding
from fleetgauge.warehouse.store.manifest import Source

_EARLIER = "__earlier"


class InputChanges:
    def __init__(self, db: duckdb.DuckDBPyConnection, nodes: Mapping[str, PartitionedNode]) -> None:
        self._db = db
        self._models = {name for name, node in nodes.items() if not node.is_test}
        self._read = {name for model in self._models for name in nodes[model].inputs}
        self._rollups = set(rollup_names())
        self.changes: dict[str, Change | None] = {}
        """By relation: None if it is unchanged, and no entry if that is unknown."""

    def clear_draft(self, raw_tables: Iterable[str]) -> None:
        """Drop all but the partitioned models, and set their inputs aside for comparison."""
        self._db.execute("drop schema raw cascade")
        relations = self._db.execute(
            "select table_schema, table_name, table_type = 'VIEW' from information_schema.tables "
            "where table_catalog = 'draft'"
        ).fetchall()
        for schema, name, is_view in relations:
            relation = f"{identifier(schema)}.{identifier(name)}"
            if schema == "made_from" or (name in self._read - self._models - self._rollups):
                self.set_aside(name, relation)
            elif name not in self._models:
                self._db.execute(f"drop {'view' if is_view else 'table'} {relation}")
        for table, names in (("readings", raw_tables), ("days", self._rollups)):
            for name in names:
                rows = f"(from made_from.{table}{{}} where name = {literal(name)})"
                self.changes[name] = Change(rows.format(_EARLIER), rows.format(""))

    def set_aside(self, name: str, relation: str) -> None:
        """Rename a table that is about to be rebuilt whole, to compare it with its successor."""
        self._db.execute(f'alter table {relation} rename to "{name}{_EARLIER}"')
        self.changes[name] = Change(f'{relation[:-1]}{_EARLIER}"', relation)

    def record_sources(self, compiled: CompiledBuild, sources: Iterable[Source]) -> None:
        self._db.execute(
            "create schema if not exists made_from; "
            f"create table made_from.compiled_build as select {literal(compiled.key)} as key; "
            "create table made_from.readings (name varchar, source_id varchar, reading varchar); "
            "create table made_from.days (name varchar, day date, digest varchar)"
        )
        readings = superseding.readings(list(sources))
        self._insert("readings", [(*key, reading) for key, reading in readings.items()])

    def record_days(self, model: str, store: RollupStore) -> None:
        if model in self._rollups & self._read:
            self._insert("days", [(model, *day) for day in store.digests(model).items()])
            self._db.execute(
                f"insert into made_from.days select distinct {literal(model)}, day, 'dropped' "
                f"from raw.dropped_{spellings_rollup().name}"
            )

    def drop_earlier(self) -> None:
        earlier = self._db.execute(
            "select schema_name, table_name from duckdb_tables() "
            "where database_name = 'draft' and suffix(table_name, ?)",
            [_EARLIER],
        ).fetchall()
        for schema, name in earlier:
            self._db.execute(f"drop table {schema}.{name}")

    def _insert(self, table: str, rows: list[tuple[object, ...]]) -> None:
        if rows:
            columns = {str(at): column for at, column in enumerate(zip(*rows, strict=True))}
            self._db.from_arrow(pa.table(columns)).insert_into(f"made_from.{table}")
