"""What to test next: first what would settle a doubt, then what is due."""

from dataclasses import dataclass
from typing import Any

from fleetgauge.analytics.performance.checks.cover import DUE
from fleetgauge.analytics.performance.checks.loading import place
from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import Warehouse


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
    suspects = warehouse.rows("from suspects_to_retest($cluster, $platform)", place(scope))
    doubts = [_settling(row) for row in suspects]
    due = warehouse.rows(
        "from due_checks($states, $cluster, $platform) limit $limit",
        place(scope) | {"states": list(DUE), "limit": 1 if limit == 0 else limit},
    )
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
