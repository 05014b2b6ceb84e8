"""What there is to compare, and the spelling that the warehouse has for it."""

from fleetgauge.analytics.firmware.results import Subject
from fleetgauge.warehouse import UsageError, Warehouse
from fleetgauge.warehouse.query.cached import cached_per_build

_MOST_LISTED = 20


@cached_per_build
def subjects(warehouse: Warehouse, cluster: str | None = None) -> list[Subject]:
    """Each upgrade that some node has had, and each change. The widest come first."""
    rows = warehouse.rows(
        "select name, min(baseline) as baseline, min(candidate) as candidate "
        "from change_steps(?) as steps "
        "group by name, lower(steps.baseline), lower(steps.candidate) "
        "order by sum(nodes) desc nulls last, 1, 2, 3",
        [cluster],
    )
    return [Subject(row["name"], row["baseline"], row["candidate"]) for row in rows]


def require_known(warehouse: Warehouse, subject: Subject) -> None:
    """Refuses a misspelt name, which would otherwise be answered with "never ran side by side"."""
    if subject.is_change:
        _require(warehouse, "change", subject.name, "select distinct name from fct_changes")
        return
    require_component(warehouse, subject.name)
    versions = "select distinct version from fct_firmware_history where component = lower(?)"
    for version in (subject.baseline, subject.candidate):
        _require(warehouse, f"{subject.name} version", str(version), versions, subject.name)


def require_component(warehouse: Warehouse, name: str) -> None:
    _require(warehouse, "component", name, "select distinct component from fct_firmware_history")


def _require(warehouse: Warehouse, what: str, name: str, query: str, *parameters: str) -> None:
    known = sorted(value for row in warehouse.rows(query, parameters) for value in row.values())
    if not known:
        table = "changes" if what == "change" else "firmware"
        raise UsageError(f"There is no {what} on record; ingest a {table} table.")
    if name.lower() not in map(str.lower, known):
        more = ", and more" * (len(known) > _MOST_LISTED)
        raise UsageError(
            f"There is no {what} {name}; there is {', '.join(known[:_MOST_LISTED])}{more}."
        )
