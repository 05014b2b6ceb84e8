"""Whether advice still stands: the node may have left service, be out, or have been seen to."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Any

from fleetgauge.analytics.actions.action import GAIN_DAYS, Proposal
from fleetgauge.warehouse import Warehouse

# Telemetry and tests may go on after a cluster's last job or fault.
_LAGGING = f"""
    with behind as (
        select cluster, observed_to - 1 as day, max(observed_to) over () - 1 as newest
        from dim_clusters
        qualify day < newest - {GAIN_DAYS}
    ),
    others as (
        select cluster, day from fct_telemetry_daily
        union all select cluster, started_at::date from fct_check_runs
        union all select cluster, started_at::date from fct_validations
        union all select cluster, repaired_at::date from fct_repairs
    )
    select cluster, greatest(max(behind.day), max(others.day)) as last_day
    from behind left join others using (cluster)
    group by cluster, newest
    having last_day < newest - {GAIN_DAYS}
    order by cluster
"""
_NODES = """
    with asked as (
        select distinct unnest($clusters::varchar[]) as cluster, unnest($nodes::varchar[]) as node
    ),
    outages as (
        select cluster, node, min(started_at) as out_since
        from fct_node_outages where ended_at is null group by all
    ),
    sheets as (
        select cluster, node, arg_max(concat_ws(' ', outcome, reason), repaired_at) as last_word,
            max(repaired_at) as repaired_at
        from fct_repairs where serial_in is null
        group by all
    )
    select
        cluster, node, in_service_to, out_since,
        greatest(observed_to::timestamp, (select max(observed_to) from dim_clusters)) as newest,
        out_since is not null or coalesce(
            condition in ('draining', 'unavailable')
                and coalesce(seen_at >= observed_to - interval 2 day, true),
            false
        ) as is_out,
        out_since is not null and regexp_matches(
            concat(reason, ' ', case when repaired_at >= out_since::date then last_word end),
            '(?i)scrap|decommission|written off'
        ) as is_scrapped,
        case when condition = 'idle' and regexp_matches(lower(state), 'resv|reserved') then seen_at
        end as reserved_at,
        case when condition = 'returned' then seen_at end as returned_at
    from asked
    left join dim_nodes using (cluster, node)
    left join dim_clusters using (cluster)
    left join dim_node_states using (cluster, node)
    left join outages using (cluster, node)
    left join sheets using (cluster, node)
"""


def lagging_clusters(warehouse: Warehouse) -> dict[str, date]:
    """Those whose records end long before the newest, each with its last day."""
    return {row["cluster"]: row["last_day"] for row in warehouse.rows(_LAGGING)}


class Standing:
    def __init__(self, warehouse: Warehouse, proposals: Sequence[Proposal]) -> None:
        asked = [(each.cluster, node) for each in proposals for node in each.members]
        names = {"clusters": [c for c, _ in asked], "nodes": [node for _, node in asked]}
        self._nodes = {(row["cluster"], row["node"]): row for row in warehouse.rows(_NODES, names)}
        self._taken: dict[tuple[str, str], list[dict[str, Any]]] = defaultdict(list)
        for row in warehouse.rows("from fct_actions_taken"):
            self._taken[row["cluster"], row["node"]].append(row)

    def is_out(self, proposal: Proposal) -> bool:
        return all(self._nodes[proposal.cluster, node]["is_out"] for node in proposal.members)

    def stands(self, proposal: Proposal) -> bool:
        return any(self._stands_for(node, proposal) for node in proposal.members)

    def _stands_for(self, node: str, proposal: Proposal) -> bool:
        state, verb = self._nodes[proposal.cluster, node], proposal.action
        if _has_left(state):
            return False
        if verb == "release":
            return True
        if any(_ends(taken, proposal) for taken in self._taken[proposal.cluster, node]):
            return False
        # Slurm keeps no reason for a reservation, and its log none for a reboot.
        done_at = {"reserve": state["reserved_at"], "reset": state["returned_at"]}.get(verb)
        if done_at and done_at >= proposal.seen_at:
            return False
        if not state["is_out"]:
            return True
        is_forgotten = _is_long_before(state["out_since"], state["newest"])
        return verb == "return" or (verb in ("retire", "reset") and not is_forgotten)


def _has_left(state: dict[str, Any]) -> bool:
    """Records stop before a node is taken away, so a date just past their end counts once it is."""
    left_at, newest = state["in_service_to"], state["newest"]
    if left_at is None:
        return bool(state["is_scrapped"])
    today = datetime.now(UTC).replace(tzinfo=None)
    if newest is None:
        return bool(left_at <= today)
    return bool(left_at <= max(newest, min(today, newest + timedelta(days=GAIN_DAYS))))


def _is_long_before(earlier: datetime | None, later: datetime | None) -> bool:
    return bool(earlier and later and later - earlier > timedelta(days=GAIN_DAYS))


def _ends(taken: dict[str, Any], proposal: Proposal) -> bool:
    """A reboot is no repair, and only the return of a part settles a criterion for returning it."""
    if taken["ended_at"] is not None and taken["ended_at"] < proposal.seen_at:
        return False
    if proposal.action == "return":
        return taken["action"] in ("return", "retire")
    if taken["action"] in ("reset", "reserve"):
        return bool(taken["action"] == proposal.action)
    return True
