"""Quoting for the few places where DuckDB takes no bound parameter."""

import glob
from pathlib import Path


def literal(text: object) -> str:
    """Quote a value as a SQL string."""
    return "'" + str(text).replace("'", "''") + "'"


def identifier(name: str) -> str:
    """Quote a column or table name."""
    return '"' + name.replace('"', '""') + '"'


def file_pattern(path: Path) -> str:
    """Quote a path for a DuckDB scan, which would take `[`, `*` and `?` in it as wildcards."""
    return literal(glob.escape(str(path)))


def distinct_names(names: list[str]) -> list[str]:
    """Number repeated column names, as from a join, so that a row as a dict keeps them all."""
    used: dict[str, None] = {}
    for name in names:
        distinct, number = name, 0
        while distinct in used or (number and distinct in names):
            number += 1
            distinct = f"{name}_{number}"
        used[distinct] = None
    return list(used)
