"""What is slow, rather than broken? Each topic has `blocks` and a one-line `summary`."""

from typing import Any

from fleetgauge.app.document.blocks import Rows, Table

Summary = tuple[str, dict[str, object]]
"""A topic's answer in one line, and its main figures for JSON."""


def short_table(name: str, rows: Rows, **options: Any) -> Table:
    """A table with no title, of which a terminal shows ten rows."""
    return Table.of("", rows, name=name, most_printed=10, rest="--json has more", **options)
