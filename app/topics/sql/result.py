"""A query's rows as a table, in which each value keeps its type and all its digits."""

from collections.abc import Iterable, Sequence

from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Table


def table(columns: Sequence[str], rows: Iterable[Iterable[object]]) -> Table:
    return Table("", columns, [[cells.exact(v, "NULL") for v in row] for row in rows], name="query")


def no_rows(columns: Sequence[str]) -> str:
    return f"No rows. The columns are {', '.join(columns)}."
