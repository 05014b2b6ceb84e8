"""A table as Parquet. A row's line is its number, from 1."""

from collections.abc import Iterator
from dataclasses import replace

import duckdb

from fleetgauge.ingest.plain.grid import as_rows, find_heading
from fleetgauge.ingest.plain.selection import as_cell
from fleetgauge.ingest.reader import Reading, Rows
from fleetgauge.warehouse.sql_text import file_pattern, identifier


def read_parquet(reading: Reading) -> Iterator[Rows]:
    scan = f"read_parquet({file_pattern(reading.copy.path)}, hive_partitioning = false)"
    try:
        table = reading.db.sql(f"from {scan}")
    except duckdb.Error:
        raise reading.refuse("it is Parquet, but damaged or cut short; copy it again") from None
    header = find_heading(reading.name, [(1, table.columns)], reading.options)
    cells = ", ".join(
        f"{as_cell(identifier(name), str(sql_type))} as c{position}"
        for position, (name, sql_type) in enumerate(zip(table.columns, table.types, strict=True))
    )
    grid = f"(select file_row_number + 1 as source_line, {cells} from {scan})"
    yield replace(as_rows(reading, header, grid), is_columnar=True)
