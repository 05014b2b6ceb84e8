"""How many faults follow a pass of each check, beside how many the check caught."""

from dataclasses import dataclass

from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import Warehouse


@dataclass(frozen=True)
class Escapes:
    """One check on one cluster. Intervals are 95%, and None is "not known"."""

    cluster: str
    test: str
    level: str
    passes: int
    failures: int
    """Like `passes`, one for each node."""
    caught: int
    """Runs that failed on a node which had not just failed."""
    gpu_hours: float
    """In service, within `escape_hours` of a pass, and covered by fault records."""
    escape_hours: float
    escapes: int | None
    per_8k_per_day: float | None
    per_8k_low: float | None
    per_8k_high: float | None
    escape_share: float | None
    """Escapes ÷ (escapes + caught), where fault records cover the node."""
    share_low: float | None
    share_high: float | None
    later_gpu_hours: float
    """After `escape_hours`, until the check ran again."""
    later_faults: int | None
    later_per_8k_per_day: float | None


def check_escapes(warehouse: Warehouse, scope: Scope) -> list[Escapes]:
    """For the checks that ran in the period, with exact Poisson and Wilson intervals."""
    call, values = scope.call("check_escapes")
    return [Escapes(**row) for row in warehouse.rows(f"from {call}", values)]
