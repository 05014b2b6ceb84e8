"""Lays out the schema `raw` that the dbt project reads: raw rows, the manifest and catalogues."""

from collections.abc import Iterable, Mapping
from dataclasses import astuple

import duckdb
import pyarrow as pa

from fleetgauge.warehouse.build.rollups import TELEMETRY, is_snapshot, rollup_names
from fleetgauge.warehouse.store.manifest import Source
from fleetgauge.warehouse.store.rewriting import scan
from fleetgauge.warehouse.store.superseding import counting, superseded, wholly_superseded
from fleetgauge.warehouse.workspace.catalogues import load_catalogues, read_platforms
from fleetgauge.warehouse.workspace.feeds import feed_problems
from fleetgauge.warehouse.workspace.folder import Workspace
from fleetgauge.warehouse.workspace.overrides import read_overrides
from fleetgauge.warehouse.workspace.peaks import PEAK_COLUMNS, read_peaks

RawSchemas = Mapping[str, Mapping[str, str]]
"""Raw table name → column name → SQL type."""

# These are too large to scan for node names in every build, so models list their nodes.
_MENTIONED_BY_MODELS = (TELEMETRY, "log_spans")
_SOURCE_COLUMNS = {
    "source_id": "varchar",
    "path": "varchar",
    "format": "varchar",
    "has_local_times": "boolean",
    "modified_at": "timestamp",
    "simulated": "boolean",
    "is_snapshot": "boolean",
    "accepted_rows": "bigint",
    "rejected_rows": "bigint",
    "as_of": "timestamp",
    "start_date": "date",
    "declared_nodes": "bigint",
    "gpus_per_node": "bigint",
    "is_superseded": "boolean",
}
_FEED_COLUMNS = {"feed": "varchar", "problem": "varchar"}
_CAUSE_COLUMNS = {
    "line": "bigint",
    "phrase": "varchar",
    "failure_class": "varchar",
    "planned": "boolean",
}
_CLASS_COLUMNS = {"failure_class": "varchar", "owner": "varchar"}
_OVERRIDE_COLUMNS = {
    "line": "bigint",
    "stated_id": "varchar",
    "action": "varchar",
    "value": "varchar",
    "author": "varchar",
    "decided_on": "date",
    "reason": "varchar",
}
_PLATFORM_COLUMNS = {
    "platform": "varchar",
    "domain_gpus": "bigint",
    "tray_gpus": "bigint",
    "slice_gpus": "bigint",
    "racks_per_domain": "double",
    "description": "varchar",
    "cooling": "varchar",
}
_XID_COLUMNS = {
    "kind": "varchar",
    "code": "bigint",
    "failure_class": "varchar",
    "application": "boolean",
    "kills_job": "varchar",
    "follow_on": "boolean",
    "description": "varchar",
}


def register_inputs(
    db: duckdb.DuckDBPyConnection, workspace: Workspace, schemas: RawSchemas
) -> None:
    sources = workspace.sources()
    catalogues = load_catalogues(workspace.catalogues_folder)
    spans = superseded(sources)
    db.execute("create schema raw")
    for table, columns in schemas.items():
        files = [part.file for source in sources for part in source.parts if part.table == table]
        rows = counting(raw_query(workspace, columns, files), table, spans)
        db.execute(f"create view raw.{table} as {rows}")
    _register_dropped_days(db, workspace)
    mentions = " union all ".join(
        f"select distinct cluster, node, '{table}' as mentioned_in from raw.{table}"
        for table, columns in schemas.items()
        if "cluster" in columns and "node" in columns and table not in _MENTIONED_BY_MODELS
    )
    db.execute(f"create view raw.node_mentions as {mentions}")
    _create_table(db, "feed_problems", _FEED_COLUMNS, [*feed_problems(workspace).items()])
    outdated = wholly_superseded(sources, spans)
    listed = [(*_source_row(source), source.source_id in outdated) for source in sources]
    _create_table(db, "sources", _SOURCE_COLUMNS, listed)
    _create_table(db, "cause_catalogue", _CAUSE_COLUMNS, [*catalogues.causes])
    platforms = read_platforms(workspace.catalogues_folder / "platforms.csv").values()
    _create_table(db, "platform_catalogue", _PLATFORM_COLUMNS, [*map(astuple, platforms)])
    peaks = read_peaks(workspace.catalogues_folder / "peaks.csv")
    _create_table(db, "peak_catalogue", PEAK_COLUMNS, [*peaks])
    _create_table(db, "class_catalogue", _CLASS_COLUMNS, [*catalogues.classes])
    overrides = [(line, *astuple(row)) for line, row in read_overrides(workspace).items()]
    _create_table(db, "overrides", _OVERRIDE_COLUMNS, overrides)
    _create_table(db, "xid_catalogue", _XID_COLUMNS, [*catalogues.xids])


def raw_query(workspace: Workspace, columns: Mapping[str, str], files: Iterable[str]) -> str:
    """The rows of stored files, with at least these columns. A file named twice is read once."""
    typed = ", ".join(f'null::{sql_type} as "{name}"' for name, sql_type in columns.items())
    query = f"select {typed} where false"
    paths = [workspace.root / file for file in dict.fromkeys(files)]
    return f"{query} union all by name from {scan(paths)}" if paths else query


def _register_dropped_days(db: duckdb.DuckDBPyConnection, workspace: Workspace) -> None:
    dropped = workspace.dropped()
    _create_table(db, "retention", {"dropped_before": "date"}, [(dropped.before,)])
    for model in rollup_names():
        rows = raw_query(workspace, {"day": "date"}, dropped.rollups.get(model, []))
        db.execute(f"create view raw.dropped_{model} as {rows}")


def _source_row(source: Source) -> tuple[object, ...]:
    options = [source.options.get(n) for n in ("as_of", "start_date", "nodes", "gpus_per_node")]
    return (
        source.source_id,
        source.path,
        source.format,
        _has_local_times(source),
        source.modified_at,
        source.simulated,
        is_snapshot(source),
        source.rows,
        source.rejected,
        *options,
    )


def _has_local_times(source: Source) -> bool | None:
    """Whether the file's times have no stated zone. None for a plain table, where cells vary."""
    if any("carry no zone" in warning for warning in source.warnings):
        return True
    return (
        None if source.format in ("faults", "jobs") and "timezone" not in source.options else False
    )


def _create_table(
    db: duckdb.DuckDBPyConnection,
    name: str,
    columns: Mapping[str, str],
    rows: list[tuple[object, ...]],
) -> None:
    db.execute(f"create table raw.{name} ({', '.join(map(' '.join, columns.items()))})")
    if rows:
        by_column = dict(zip(columns, zip(*rows, strict=True), strict=True))
        db.from_arrow(pa.table(by_column)).insert_into(f"raw.{name}")
