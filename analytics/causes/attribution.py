"""Lists interruptions, and records people's corrections to them."""

from dataclasses import dataclass, fields
from datetime import UTC, date, datetime

from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.scope_sql import in_scope, platform_parameters, stop_on_platform
from fleetgauge.warehouse import UsageError, Warehouse
from fleetgauge.warehouse.workspace.overrides import Override, append_overrides


@dataclass(frozen=True)
class Interruption:
    """A row of fct_interruptions, whose columns are described there."""

    interruption_id: str
    incident_id: str
    cluster: str
    occurred_at: datetime
    recovered_at: datetime | None
    job_id: str | None
    attempt: int | None
    node: str | None
    failure_class: str
    derived_class: str
    owner: str
    cause: str | None
    detected_by: str
    confidence: float | None
    manifestation: str
    recovery: str | None
    time_to_detect_s: float | None
    time_to_recover_s: float | None
    gpus: int | None
    gpu_hours_lost: float | None
    blast_interruptions: int
    blast_gpus: int | None
    is_counted: bool
    correction: str | None
    merged_into: str | None


def interruptions_where(
    warehouse: Warehouse, condition: str, parameters: dict[str, object]
) -> list[Interruption]:
    """Those that meet an SQL condition, oldest first. Values go in `parameters`."""
    columns = ", ".join(field.name for field in fields(Interruption))
    query = f"select {columns} from fct_interruptions where {condition} order by occurred_at, 1"
    return [Interruption(**row) for row in warehouse.rows(query, parameters)]


def interruptions(warehouse: Warehouse, scope: Scope) -> list[Interruption]:
    """Every interruption in a period, counted or not, oldest first."""
    condition = f"{in_scope('occurred_at')} and {stop_on_platform()}"
    return interruptions_where(warehouse, condition, platform_parameters(scope))


def find_interruption(warehouse: Warehouse, known_id: str) -> Interruption | None:
    """The interruption that has, or once had, an id."""
    found = interruptions_where(
        warehouse,
        "interruption_id = (select interruption_id from dim_interruption_ids where known_id = $id)",
        {"id": known_id.strip().lower()},
    )
    return found[0] if found else None


def override(
    warehouse: Warehouse,
    interruption_id: str,
    *,
    author: str,
    reason: str,
    failure_class: str | None = None,
    owner: str | None = None,
    merge_into: str | None = None,
    exclude: bool = False,
    dispute: bool = False,
    reset: bool = False,
    decided_on: date | None = None,
) -> list[Override]:
    """Append a correction to overrides.csv, and return its lines. The next build applies it.

    >>> override(warehouse, "3f2a…", failure_class="network", author="ops", reason="bad cable")
    """
    subject = _required(warehouse, interruption_id)
    if exclude + dispute + (merge_into is not None) > 1:
        raise UsageError(
            "Choose one of exclude, dispute and merge; the last would undo the others."
        )
    kept = None if merge_into is None else _required(warehouse, merge_into)
    if kept and kept.merged_into:
        raise UsageError(
            f"{kept.interruption_id} is itself merged into {kept.merged_into}; merge into that one."
        )
    if subject.merged_into and not reset and (failure_class or owner):
        raise UsageError(
            f"{subject.interruption_id} is merged into {subject.merged_into}; correct that one."
        )
    values = {
        "reset": "" if reset else None,
        "class": failure_class,
        "owner": owner,
        "merge": kept.interruption_id if kept else None,
        "exclude": "" if exclude else None,
        "dispute": "" if dispute else None,
    }
    day = decided_on or datetime.now(UTC).date()
    lines = [
        Override(subject.interruption_id, action, value.strip().lower(), author, day, reason)
        for action, value in values.items()
        if value is not None
    ]
    if not lines:
        raise UsageError(
            "Say what to change: a class or an owner, or exclude, merge or dispute it."
        )
    append_overrides(warehouse.workspace, *lines)
    return lines


def _required(warehouse: Warehouse, known_id: str) -> Interruption:
    found = find_interruption(warehouse, known_id)
    if found is None:
        raise UsageError(
            f"No interruption has the id '{known_id}'; `fleetgauge explain` lists them."
        )
    return found


def class_owners(warehouse: Warehouse) -> dict[str, str]:
    """Who answers for each failure class."""
    return {r["failure_class"]: r["owner"] for r in warehouse.rows("from dim_failure_classes")}
