"""Whether advice still stands: the node may have left service, be out, or have been seen to."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Any

from fleetgauge.analytics.actions.action import GAIN_DAYS, Proposal
from fleetgauge.warehouse import Warehouse


def lagging_clusters(warehouse: Warehouse) -> dict[str, date]:
    """Those whose records end long before the newest, each with its last day."""
    rows = warehouse.rows("from lagging_clusters(?)", [GAIN_DAYS])
    return {row["cluster"]: row["last_day"] for row in rows}


class Standing:
    def __init__(self, warehouse: Warehouse, proposals: Sequence[Proposal]) -> None:
        asked = [(each.cluster, node) for each in proposals for node in each.members]
        names = [[cluster for cluster, _ in asked], [node for _, node in asked]]
        states = warehouse.rows("from node_standing(?, ?)", names)
        self._nodes = {(row["cluster"], row["node"]): row for row in states}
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
    """Whether the node is scrapped or past its end of service.

    Records often stop just before a node is removed. So an end of service up to GAIN_DAYS after
    them counts too, once that date has come.
    """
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
    """Whether an action that was taken answers the proposal.

    A reset or a reservation answers only its own kind. Only returning or retiring the part answers
    a proposal to return it.
    """
    if taken["ended_at"] is not None and taken["ended_at"] < proposal.seen_at:
        return False
    if proposal.action == "return":
        return taken["action"] in ("return", "retire")
    if taken["action"] in ("reset", "reserve"):
        return bool(taken["action"] == proposal.action)
    return True
