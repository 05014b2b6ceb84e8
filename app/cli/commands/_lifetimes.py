"""What `survival`, `scorecard` and `supplier` share."""

from dataclasses import dataclass
from typing import Annotated

from fleetgauge.analytics import Scope
from fleetgauge.analytics.survival import Estimate, Selection
from fleetgauge.app.cli.options import option
from fleetgauge.app.topics.survival.terms import conditions

Classes = Annotated[
    list[str] | None, option("CLASS", "Only these failures count. Repeatable.", "--class")
]


@dataclass(frozen=True)
class Units:
    where: Annotated[list[str] | None, option("COLUMN=VALUE", "Only these units. Repeatable.")] = (
        None
    )
    units: Annotated[str | None, option("KIND", "nodes, gpus, parts, links or lifetimes.")] = None
    classes: Classes = None
    entry: Annotated[
        str | None, option("COLUMN", "In a lifetimes table, the age when watching began.")
    ] = None

    def selection(self, scope: Scope, cause: str | None = None) -> Selection:
        classes = tuple(self.classes or ())
        return Selection(self.units, scope, conditions(self.where), classes, self.entry, cause)


def flat(key: str, estimate: Estimate | None) -> dict[str, float | None]:
    """An estimate as three JSON keys."""
    values = (estimate.value, estimate.low, estimate.high) if estimate else (None, None, None)
    return dict(zip((key, f"{key}_low", f"{key}_high"), values, strict=True))
