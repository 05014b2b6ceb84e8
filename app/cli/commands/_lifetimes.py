"""What `survival`, `scorecard` and `supplier` share."""

from typing import Annotated

import typer

from fleetgauge.analytics.survival import Estimate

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


def flat(key: str, estimate: Estimate | None) -> dict[str, float | None]:
    """An estimate as three JSON keys."""
    values = (estimate.value, estimate.low, estimate.high) if estimate else (None, None, None)
    return dict(zip((key, f"{key}_low", f"{key}_high"), values, strict=True))
