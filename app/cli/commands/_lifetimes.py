"""What `survival`, `scorecard` and `supplier` share."""

from typing import Annotated

import typer

from fleetgauge.analytics.survival import Estimate
from fleetgauge.app.cli import output
from fleetgauge.app.wording.table import Table
from fleetgauge.warehouse import UsageError

UnitsOption = Annotated[
    str | None, typer.Option(metavar="KIND", help="nodes, gpus, parts, links or lifetimes.")
]
WhereOption = Annotated[
    list[str] | None, typer.Option(metavar="COLUMN=VALUE", help="Only these units. Repeatable.")
]
ClassOption = Annotated[
    list[str] | None,
    typer.Option("--class", metavar="CLASS", help="Only these failures count. Repeatable."),
]
EntryOption = Annotated[
    str | None,
    typer.Option(metavar="COLUMN", help="In a lifetimes table, the age when watching began."),
]


def conditions(texts: list[str] | None) -> tuple[tuple[str, str], ...]:
    parts = [text.partition("=") for text in texts or []]
    for name, sign, value in parts:
        if not (name and value):
            raise UsageError(f"--where {name}{sign}{value} must be COLUMN=VALUE, as in batch=old.")
    return tuple((name, value) for name, _, value in parts)


def flat(key: str, estimate: Estimate | None) -> dict[str, float | None]:
    """An estimate as three JSON keys."""
    values = (estimate.value, estimate.low, estimate.high) if estimate else (None, None, None)
    return dict(zip((key, f"{key}_low", f"{key}_high"), values, strict=True))


def print_titled(table: Table) -> None:
    output.say()
    output.say(table.title, "bold")
    output.print_table(table.header, table.rows)
