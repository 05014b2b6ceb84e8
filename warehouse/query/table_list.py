"""What can be queried: the published tables, as their models describe them."""

from dataclasses import dataclass

from fleetgauge.warehouse.query.connection import Warehouse
from fleetgauge.warehouse.query.descriptions import descriptions


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    rows: int
    columns: list[tuple[str, str, str]]
    """Name, type and description."""


def published_tables(warehouse: Warehouse) -> list[Table]:
    """The tables of a build, with the workspace's own, by name."""
    described = descriptions(warehouse.workspace)
    rows = warehouse.rows(
        "select table_name, any_value(estimated_size) as size, "
        "list((column_name, data_type) order by column_index) as columns "
        "from duckdb_tables() join duckdb_columns() using (database_name, table_name) "
        "where database_name = current_database() "
        "and table_name not in ('build_info', 'poisson_limits') group by 1 order by 1"
    )
    return [
        Table(
            row["table_name"],
            described.get((row["table_name"], None), ""),
            row["size"],
            [
                (name, kind.lower(), described.get((row["table_name"], name), ""))
                for name, kind in row["columns"]
            ],
        )
        for row in rows
    ]
