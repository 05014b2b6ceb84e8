"""Which units, and which of their failures, a question is about."""

from dataclasses import dataclass, field

from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import UsageError

KINDS = {
    "lifetimes": "a `lifetimes` table",
    "nodes": "an inventory with faults or kernel logs, or a `lifetimes` table",
    "gpus": "an inventory with faults or kernel logs",
    "parts": "a `repairs` table with serial_in and serial_out",
    "links": "`link_events`, or kernel logs in which links come up",
}
"""Each kind of unit, with the input that it needs."""


@dataclass(frozen=True)
class Selection:
    kind: str | None = None
    """One of KINDS. By default, the first that has data and the columns named."""
    scope: Scope = field(default_factory=Scope)
    where: tuple[tuple[str, str], ...] = ()
    classes: tuple[str, ...] = ()
    """Only failures of these classes count."""
    entry: str | None = None
    """The column of a lifetimes table with the age at which each unit came under watch."""
    cause: str | None = None
    """The column of a lifetimes table with the class of each failure."""

    def __post_init__(self) -> None:
        if self.kind is not None and self.kind not in KINDS:
            raise UsageError(f"--units {self.kind} is no kind of unit; use {', '.join(KINDS)}.")
