"""What to test next: first what would settle a doubt, then what is due."""

from dataclasses import dataclass
from typing import Any

from fleetgauge.analytics.performance.checks.cover import DUE
from fleetgauge.analytics.performance.checks.loading import IN_PLACE, place
from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import Warehouse

# A good partner is in the same domain for a test over NVLink, and else in another.
_SUSPECTS = f"""
    with present as (
        select benchmarks.*, coalesce(domain, node) as place
        from mart_node_benchmarks as benchmarks
        left join (select cluster, node, domain from dim_nodes) using (cluster, node)
        anti join (from fct_node_outages where ended_at is null) using (cluster, node)
        anti join (from dim_nodes where in_service_to is not null) using (cluster, node)
        where {IN_PLACE}
    ),
    good as (
        select cluster, platform, test, fabric, place, min(node) as partner
        from present where verdict = 'normal' and level = 'pair'
        group by cluster, platform, test, fabric, place
        qualify fabric = 'nvlink'
            or row_number() over (partition by cluster, platform, test, fabric order by place) <= 2
    ),
    suspects as (
        select present.*, (
            select min(partner) from good
            where good.cluster = present.cluster and good.test = present.test
                and good.platform is not distinct from present.platform
                and good.fabric = present.fabric and present.level = 'pair'
                and (good.place = present.place) = (present.fabric = 'nvlink')
        ) as partner
        from present where verdict = 'suspect'
    )
    select
        cluster, test, level, suspect_since, list(node order by node) as nodes,
        min(partner) as partner, max(node_count) as node_count, min(suspect_ratio) as ratio,
        bool_or(failed_runs > 0) as has_failed
    from suspects
    -- The cover lists these.
    where not (failed_runs > 0 and level in ('rack', 'multi_rack'))
    group by cluster, test, level, fabric, suspect_since, case when node_count <= 2 then node end
    order by has_failed desc, ratio, cluster, nodes, test, level
"""
_DUE = f"""
    select
        cluster, requirement, is_level, state, list(node order by node) as nodes,
        max(days_overdue) as days_overdue, max(last_passed_at) as last_passed_at,
        max(failed_at) as failed_at, max(repaired_at) as repaired_at,
        min(in_service_from) as in_service_from, sum(recent_faults) as recent_faults,
        count(*) over () as total
    from mart_check_cover
    where {IN_PLACE} and state in {DUE}
    group by cluster, requirement, is_level, state,
        case when is_level and requirement != 'node' then coalesce(rack, '') else node end
    order by list_position({list(DUE)}, state), sum(recent_faults) desc,
        max(days_overdue) desc nulls last, cluster, nodes, requirement
    limit $limit
"""


@dataclass(frozen=True)
class NextTest:
    cluster: str
    nodes: list[str]
    test: str
    why: str
    """`suspect`, or a state of `mart_check_cover`."""
    reason: str


def next_tests(
    warehouse: Warehouse, scope: Scope, limit: int | None = None
) -> tuple[list[NextTest], int]:
    """The first `limit` in order, and how many there are in all.

    Suspects come first, then nodes that failed, were repaired, are new or are overdue. Among
    those alike, the ones with more recent faults lead, and then the longest overdue.
    """
    doubts = [_settling(row) for row in warehouse.rows(_SUSPECTS, place(scope))]
    due = warehouse.rows(_DUE, place(scope) | {"limit": 1 if limit == 0 else limit})
    total = len(doubts) + (due[0]["total"] if due else 0)
    return [*doubts, *map(_due, due)][:limit], total


def _settling(row: dict[str, Any]) -> NextTest:
    what = "failed" if row["has_failed"] else "was slow"
    if row["ratio"] is not None and not row["has_failed"]:
        what = f"ran at {row['ratio']:.0%} of its peers' speed"
    what += f" on {row['suspect_since']:%Y-%m-%d}"
    if row["node_count"] == 1:
        test, reason = f"{row['test']} again", f"it {what}, and one run may be a fluke"
    elif row["node_count"] == 2:
        test = f"{row['test']} with {row['partner'] or 'a node known to be good'}"
        reason = f"its pair {what}, which could be either node or the path between them"
    else:
        test = f"{row['test']} on each half"
        reason = f"a run on {row['node_count']:,} nodes {what}, and no other singles one out"
    return NextTest(row["cluster"], row["nodes"], test, "suspect", reason)


def _due(row: dict[str, Any]) -> NextTest:
    if row["state"] == "failed":
        reason = f"failed on {row['failed_at']:%Y-%m-%d}, with no pass of that test since"
    elif row["state"] == "repaired":
        reason = f"back from a repair or fault of {row['repaired_at']:%Y-%m-%d}, with no pass since"
    elif row["state"] == "new":
        reason = f"in service since {row['in_service_from']:%Y-%m-%d}, and never passed"
    elif row["last_passed_at"] is None:
        reason = f"no pass on record, so at least {row['days_overdue']:,.1f} days overdue"
    else:
        reason = f"{row['days_overdue']:,.1f} days overdue"
    if row["recent_faults"]:
        reason += f"; recent faults: {row['recent_faults']:,}"
    test = row["requirement"]
    test = f"a {test.replace('_', '-')} check" if row["is_level"] else test
    return NextTest(row["cluster"], row["nodes"], test, row["state"], reason)
