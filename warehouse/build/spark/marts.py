"""Copies the marts that Spark wrote into the draft."""

from pathlib import Path

import duckdb

from fleetgauge.warehouse.errors import BuildError
from fleetgauge.warehouse.sql_text import file_pattern


def fetch_marts(draft: duckdb.DuckDBPyConnection, folder: Path) -> None:
    """Replace the rows of each published table with those under `folder`."""
    published = "select table_name from duckdb_tables() where schema_name = 'main'"
    for (table,) in draft.execute(published).fetchall():
        # Spark writes a file even for no rows.
        files = sorted((folder / table).glob("*.parquet"))
        if not files:
            raise BuildError.because(f"Spark's {table} is not to be seen in {folder}")
        listed = ", ".join(map(file_pattern, files))
        draft.execute(f"delete from {table}")
        draft.execute(f"insert into {table} by name from read_parquet([{listed}])")
