"""Shows Spark the schema `raw`: the raw store in place, and a copy of the small tables."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import duckdb

from fleetgauge.warehouse import sql_text
from fleetgauge.warehouse.build.inputs import RawSchemas
from fleetgauge.warehouse.build.spark.client import SparkClient, literal
from fleetgauge.warehouse.errors import BuildError
from fleetgauge.warehouse.store import superseding
from fleetgauge.warehouse.workspace.folder import Workspace

_ATTRIBUTES = "array<struct<name: string, value: string>>"


def share_inputs(
    spark: SparkClient,
    schema: str,
    folder: Path,
    draft: duckdb.DuckDBPyConnection,
    workspace: Workspace,
    schemas: RawSchemas,
) -> None:
    """Give each relation of the draft's `raw` a table of the same name in Spark's `schema`."""
    sources = workspace.sources()
    parts = [part for source in sources for part in source.parts]
    # These tables have superseded rows, so Spark gets a filtered copy of them.
    filtered = {table for table, _ in superseding.superseded(sources)}
    relations = draft.execute(
        "select table_name, list([column_name, data_type] order by ordinal_position) "
        "from information_schema.columns where table_schema = 'raw' group by table_name"
    ).fetchall()
    expected = {}
    for table, columns in relations:
        if table.startswith("dropped_"):
            continue
        location = folder / table
        location.mkdir(parents=True)
        if table in schemas and table not in filtered:
            _link(location, (workspace.root / p.file for p in parts if p.table == table))
        else:
            draft.execute(f"copy raw.{table} to {sql_text.literal(location / 'rows.parquet')}")
        # Declaring the columns lets Spark read null from a file that is older than a column.
        spark.execute(
            f"create table {schema}.{table} ({_declared(columns)}) using parquet "
            f"location {literal(f'file:{location}')}"
        )
        ((expected[table],),) = draft.execute(f"select count(*) from raw.{table}").fetchall()
    _require_all_rows(spark, schema, expected, workspace)


def _link(location: Path, files: Iterable[Path]) -> None:
    """Link the manifest's files into a folder of their own, since Spark reads whole folders."""
    for file in set(files):
        (location / file.name).symlink_to(file)


def _declared(columns: Sequence[Sequence[str]]) -> str:
    return ", ".join(f"`{name}` {_spark_type(duckdb_type)}" for name, duckdb_type in columns)


def _spark_type(duckdb_type: str) -> str:
    if duckdb_type.startswith("STRUCT"):
        return _ATTRIBUTES
    return "string" if duckdb_type == "VARCHAR" else duckdb_type


def _require_all_rows(
    spark: SparkClient, schema: str, expected: dict[str, int], workspace: Workspace
) -> None:
    """Compare row counts, since Spark reads a folder that it can't see as an empty table."""
    counts = " union all ".join(f"select '{t}', count(*) from {schema}.{t}" for t in expected)
    for table, seen in spark.execute(counts):
        if seen != expected[str(table)]:
            raise BuildError.because(
                f"Spark sees {seen} of the {expected[str(table)]} rows of {table}; mount "
                f"{workspace.root} at that path on each of its machines"
            )
