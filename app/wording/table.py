"""A table of worded cells, which a command prints and a page shows."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    is_cut: bool = False
    note: str = ""
    """What to say below it or, with no rows, in its place."""
