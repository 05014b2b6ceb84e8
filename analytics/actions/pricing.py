"""What an action gains and costs, in GPU-hours of work."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from fleetgauge.analytics.actions.action import Action, Proposal
from fleetgauge.warehouse import Warehouse

REBOOT_HOURS = 0.25
_NOTHING_KNOWN = {
    "busy_share": 1,
    "repair_hours": 24,
    "fault_hours": None,
    "fault_job_gpu_hours": None,
}
"""For a cluster that only tests or logs name."""


class Prices:
    def __init__(self, warehouse: Warehouse, proposals: Sequence[Proposal]) -> None:
        names = sorted({node for each in proposals for node in each.members})
        costs = warehouse.rows("from node_fault_costs(?)", [names])
        self._nodes = {(r["cluster"], r["node"]): r for r in costs}
        self._clusters = {row["cluster"]: row for row in warehouse.rows("from mart_action_costs")}
        settings = warehouse.workspace.settings().metrics
        self._restart_hours = (
            settings.checkpoint_interval_minutes / 2 + settings.startup_minutes
        ) / 60

    def priced(self, proposal: Proposal) -> Proposal:
        """With its gain and cost. Without job records, a fault stops a job of just its node."""
        usual = self._clusters.get(proposal.cluster, _NOTHING_KNOWN)
        nodes = [self._nodes.get((proposal.cluster, node), {}) for node in proposal.members]
        gpus = sum(node.get("gpus") or 0 for node in nodes)
        if not gpus:
            saved = (proposal.faults_avoided or 0) * (usual["fault_job_gpu_hours"] or 0)
            return replace(proposal, gain_gpu_hours=proposal.gain_gpu_hours or saved or None)
        busy_gpus, hours = gpus * usual["busy_share"], _hours_out(proposal, usual)
        gain = proposal.gain_gpu_hours
        if proposal.faults_avoided is not None:
            # An urgent fault is a new one, so the node's past faults don't price it.
            own = nodes[0] if proposal.component == "node" and not proposal.is_urgent else {}
            down, lost = _fault_price(own, usual)
            restart = busy_gpus * self._restart_hours
            if proposal.is_urgent:
                # Left alone, it stops a job and then needs the same work anyway.
                down, lost = max(down, hours), max(lost or 0, restart)
            price = busy_gpus * down + (restart if lost is None else lost)
            gain = max(gain or 0, proposal.faults_avoided * price)
        notes = (_cost_in_words(gpus, hours, usual["busy_share"]),) if hours else ()
        priced = replace(
            proposal, gain_gpu_hours=gain, cost_gpu_hours=busy_gpus * hours, price_notes=notes
        )
        return _unless_it_loses(priced, knows_jobs=usual["fault_job_gpu_hours"] is not None)


def net_gain(action: Action) -> float | None:
    if action.gain_gpu_hours is None or action.cost_gpu_hours is None:
        return None
    return action.gain_gpu_hours - action.cost_gpu_hours


def _unless_it_loses(proposal: Proposal, *, knows_jobs: bool) -> Proposal:
    """Turns an action that would cost more than it gains into `inspect`."""
    if (net_gain(proposal) or 0) >= 0:
        return proposal
    if proposal.is_gain_partial:
        return replace(proposal, gain_gpu_hours=None)
    note = f"To {proposal.action} it would cost more than it gains"
    if proposal.faults_avoided and not knows_jobs:
        note += " unless its faults stop jobs of many nodes, which job records would show"
    return replace(proposal, action="inspect", price_notes=(*proposal.price_notes, note))


def _hours_out(proposal: Proposal, usual: dict[str, Any]) -> float:
    if proposal.hours_out is not None:
        return proposal.hours_out
    quick = {"reset": REBOOT_HOURS, "release": 0, "inspect": 0}
    return float(quick.get(proposal.action, usual["repair_hours"]))


def _fault_price(own: dict[str, Any], usual: dict[str, Any]) -> tuple[float, float | None]:
    """Hours down and GPU-hours of jobs: the mean of the node's faults and one usual fault."""
    hours = usual["repair_hours"] if usual["fault_hours"] is None else usual["fault_hours"]
    down = (hours + (own.get("hours") or 0)) / (1 + own.get("outages", 0))
    if usual["fault_job_gpu_hours"] is None:
        return down, None
    lost = usual["fault_job_gpu_hours"] + (own.get("job_gpu_hours") or 0)
    return down, lost / (1 + own.get("watched_faults", 0))


def _cost_in_words(gpus: int, hours: float, busy_share: float) -> str:
    time = f"{hours * 60:.0f} minutes" if hours < 1 else f"{hours:,.0f} hours"
    busy = f", in a cluster that is {busy_share:.0%} busy" if busy_share < 0.995 else ""
    return f"Taking it out idles {gpus:,} GPU{'s' * (gpus > 1)} for about {time}{busy}"
