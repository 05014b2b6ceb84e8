"""A repeat offender that has failed lately, and has had no repair since."""

from collections.abc import Iterator

from fleetgauge.analytics.actions.action import GAIN_DAYS, Action, Verb
from fleetgauge.analytics.hardware.offenders import Offender, repeat_offenders
from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import Warehouse

_QUIET_DAYS = 30
_REPAIRS_BEFORE_RETIRING = 3
_FEWEST_PRECEDENTS = 10
_HISTORY = """
    select
        epoch(observed_to::timestamp - max(failed_at) filter (is_own_fault)) / 86400
            as quiet_days,
        count(*) filter (where is_own_fault and parts > 0 and next_failed_at is not null)
            as failed_repairs,
        arg_max(parts > 0, started_at) as is_repaired
    from fct_repair_cycles inner join dim_clusters using (cluster)
    where cluster = ? and node = ?
    group by observed_to
"""
# What followed where a node had failed three times or more, and then been quiet for as long.
_PRECEDENTS = """
    with failures as (
        select
            node,
            failed_at,
            failed_at + to_seconds($quiet_days * 86400) as from_at,
            from_at + to_days($days) as to_at,
            observed_to,
            row_number() over in_order as number,
            lead(failed_at) over in_order as next_at
        from fct_repair_cycles inner join dim_clusters using (cluster)
        where cluster = $cluster and is_own_fault
        window in_order as (partition by node order by failed_at)
    )
    select count(distinct (past.node, past.number)) as precedents, count(later.node) as faults
    from failures as past
    left join failures as later on later.node = past.node
        and later.failed_at > past.from_at and later.failed_at <= past.to_at
    where past.number >= 3 and past.to_at <= past.observed_to
        and coalesce(past.next_at > past.from_at, true)
"""


def propose(warehouse: Warehouse, cluster: str | None) -> Iterator[Action]:
    for found in repeat_offenders(warehouse, Scope(cluster=cluster)).offenders:
        (history,) = warehouse.rows(_HISTORY, [found.cluster, found.node])
        is_hopeless = history["failed_repairs"] >= _REPAIRS_BEFORE_RETIRING
        if history["quiet_days"] > _QUIET_DAYS or (history["is_repaired"] and not is_hopeless):
            continue
        if (avoided := _faults_avoided(warehouse, found, history["quiet_days"])) <= 0:
            continue
        classes = ", ".join(f"{name} {count}" for name, count in found.by_class.items())
        reason = f"{found.faults} faults where its peers would have {found.expected_faults:.1f}"
        if is_hopeless:
            reason += f", and it failed again after {history['failed_repairs']} repairs"
        evidence = (
            f"Faults in {found.days_in_service:,.0f} days of service: {classes}; the last on "
            f"{found.last_fault_at:%Y-%m-%d}"
        )
        verb: Verb = "retire" if is_hopeless else "drain"
        yield Action(found.cluster, found.node, verb, reason, (evidence,), faults_avoided=avoided)


def _faults_avoided(warehouse: Warehouse, found: Offender, quiet_days: float) -> float:
    """Real repeats come in runs that end, so a node's past rate alone would promise too much."""
    usual = found.expected_faults / max(found.days_in_service, 1) * GAIN_DAYS
    to_come = found.rate_ratio * usual
    (past,) = warehouse.rows(
        _PRECEDENTS, {"cluster": found.cluster, "quiet_days": max(quiet_days, 0), "days": GAIN_DAYS}
    )
    if past["precedents"] >= _FEWEST_PRECEDENTS:
        to_come = min(to_come, past["faults"] / past["precedents"])
    return to_come - usual
