"""What a week's interruptions cost: by incident, and by owner. Bases are kept apart."""

from dataclasses import dataclass
from datetime import datetime

from fleetgauge.analytics.review.weekly import BasisWeek
from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import Warehouse

OWNERS = ("vendor", "operator", "facility", "unknown")

_ACCOUNTS = """
    select
        owner,
        count(*) as interruptions,
        count(distinct incident_id) as incidents,
        sum(gpu_hours_lost) as gpu_hours_lost,
        sum(cost) as cost,
        count(*) - count(gpu_hours_lost) as of_unknown_cost,
        count(*) filter (correction = 'disputed') as disputed,
        median(time_to_recover_s) as median_recovery_s,
        list(failure_class order by failure_class) as classes
    from counted_interruptions(?, ?, ?)
    where basis is not distinct from ?::varchar
    group by owner
"""


@dataclass(frozen=True)
class Incident:
    """Its interruptions within the week. The names are those of the costliest."""

    basis: str | None
    incident_id: str
    interruption_id: str
    cluster: str
    occurred_at: datetime
    failure_class: str
    owner: str
    node: str | None
    cause: str | None
    job_id: str | None
    job_name: str | None
    interruptions: int
    gpus: int | None
    gpu_hours_lost: float | None
    cost: float | None
    is_open: bool
    """An outage with no end yet, whose cost will grow."""


@dataclass(frozen=True)
class Account:
    basis: str | None
    owner: str
    last_interruptions: int | None
    interruptions: int = 0
    incidents: int = 0
    gpu_hours_lost: float | None = 0.0
    cost: float | None = None
    of_unknown_cost: int = 0
    disputed: int = 0
    median_recovery_s: float | None = None
    """Of those that have recovered."""
    main_class: str | None = None


def incidents(warehouse: Warehouse, scope: Scope, basis: str | None) -> list[Incident]:
    """The costliest first."""
    rows = warehouse.rows("from incident_costs(?, ?, ?, ?)", [basis, *scope.arguments])
    return [Incident(**row) for row in rows]


def accounts(
    warehouse: Warehouse, scope: Scope, basis: str | None, last: BasisWeek | None
) -> list[Account]:
    """One for every owner, also one with nothing to answer for."""
    rows = warehouse.rows(_ACCOUNTS, [*scope.arguments, basis])
    found = {row.pop("owner"): row for row in rows}
    for row in rows:
        classes = row.pop("classes")
        row["main_class"] = max(dict.fromkeys(classes), key=classes.count)
    owners = dict.fromkeys([*OWNERS, *sorted(found), *(last.by_owner if last else ())])
    return [
        Account(basis, name, last.by_owner.get(name, 0) if last else None, **found.get(name, {}))
        for name in owners
    ]
