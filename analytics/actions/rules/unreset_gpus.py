"""A GPU whose error calls for a reset, with no sign since that the node was seen to or works."""

from collections.abc import Iterator

from fleetgauge.analytics.actions.action import FABRIC_CLASSES, Proposal
from fleetgauge.warehouse import Warehouse

_RESETS_BEFORE_REPAIR = 2


def propose(warehouse: Warehouse, cluster: str | None) -> Iterator[Proposal]:
    days = round(warehouse.workspace.settings().metrics.refail_days)
    for row in warehouse.rows("from unreset_gpus(?, ?)", [days, cluster]):
        is_in_vain = row["resets"] >= _RESETS_BEFORE_REPAIR
        error = {"xid": "Xid", "sxid": "SXid"}.get(row["kind"])
        name = f"{error} {row['code']}" if error else "a lost GPU"
        yield Proposal(
            row["cluster"],
            row["node"],
            "drain" if is_in_vain else "reset",
            f"{name} has come after {row['resets']} resets in {days} days"
            if is_in_vain
            else f"{name} calls for a reset, and no job has run well since",
            (
                f"{name} at {row['occurred_at']:%Y-%m-%d %H:%M} UTC "
                f"({row['path']}:{row['source_line']})",
            ),
            faults_avoided=1,
            is_urgent=True,
            seen_at=row["occurred_at"],
            may_be_fabric=row["failure_class"] in FABRIC_CLASSES,
        )
