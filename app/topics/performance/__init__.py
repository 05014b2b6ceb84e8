"""What is slow, rather than broken? Each topic has `blocks` and a one-line `summary`."""

from collections.abc import Sequence
from typing import Any

from fleetgauge.app.document.blocks import Rows, Table

Summary = tuple[str, dict[str, object]]
"""A topic's answer in one line, and its main figures for JSON."""


def first_names(names: Sequence[str], most: int) -> str:
    more = len(names) - most
    return ", ".join(names[:most]) + (f" and {more:,} more" if more > 0 else "")


def short_table(name: str, rows: Rows, **options: Any) -> Table:
    """A table with no title, of which a terminal shows ten rows."""
    return Table.of("", rows, name=name, most_printed=10, rest="--json has more", **options)
