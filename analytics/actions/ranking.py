"""Gathers the rules' proposals into one action per node, and ranks them."""

import importlib
import pkgutil
from collections import defaultdict
from dataclasses import replace
from typing import Any

from fleetgauge.analytics.actions import rules
from fleetgauge.analytics.actions.action import VERBS, Action
from fleetgauge.analytics.actions.scontrol import scontrol_line
from fleetgauge.warehouse import Warehouse

# What a fault of one node has cost there, counting those that interrupted nothing.
_COST_OF_A_FAULT = """
    with costs as (
        select fault_id, sum(gpu_hours_lost) as gpu_hours from fct_interruptions group by fault_id
    )
    select cluster, sum(gpu_hours) / count(*) as gpu_hours
    from fct_faults left join costs using (fault_id)
    where component = 'node' and is_job_killing
    group by cluster
"""
_NODES = """
    select
        cluster, node, coalesce(in_service_to <= observed_to, false) as is_gone,
        (cluster, node) in (select (cluster, node) from fct_node_outages where ended_at is null)
            as is_out
    from dim_nodes inner join dim_clusters using (cluster)
    where is_gone or is_out
"""


def actions(warehouse: Warehouse, cluster: str | None = None) -> list[Action]:
    """What to do as of the newest records: broken nodes first, then by expected gain."""
    costs = {row["cluster"]: row["gpu_hours"] for row in warehouse.rows(_COST_OF_A_FAULT)}
    states = {(row["cluster"], row["node"]): row for row in warehouse.rows(_NODES)}
    names_cluster = len(warehouse.rows("select cluster from dim_clusters")) > 1
    proposed: dict[tuple[str, str], list[Action]] = defaultdict(list)
    for rule in pkgutil.iter_modules(rules.__path__):
        module = importlib.import_module(f"{rules.__name__}.{rule.name}")
        for action in module.propose(warehouse, cluster):
            proposed[action.cluster, action.node].append(_priced(action, costs.get(action.cluster)))
    chosen = []
    for key, of_node in proposed.items():
        action, state = _merged(of_node), states.get(key, {})
        if _is_needed(action, state):
            is_out = bool(state.get("is_out"))
            line = scontrol_line(action, is_out=is_out, names_cluster=names_cluster)
            chosen.append(replace(action, command=line, is_urgent=action.is_urgent and not is_out))
    return sorted(chosen, key=_rank)


def _rank(action: Action) -> tuple[bool, float, str, str]:
    """Gains are rounded, so that the last bits of a sum don't order equal ones."""
    return not action.is_urgent, -round(action.gain_gpu_hours or 0, 3), action.cluster, action.node


def _priced(action: Action, cost_of_a_fault: float | None) -> Action:
    if action.faults_avoided is None or not cost_of_a_fault:
        return action
    return replace(action, gain_gpu_hours=action.faults_avoided * cost_of_a_fault)


def _merged(proposals: list[Action]) -> Action:
    """Several rules may see the same fault coming, so their gains are not added."""
    first, *others = sorted(proposals, key=lambda a: (VERBS.index(a.action), not a.is_urgent))
    agreeing = [first, *(other for other in others if other.action != "release")]
    gainful = max(agreeing, key=lambda a: (a.gain_gpu_hours or 0, a.faults_avoided or 0))
    return replace(
        first,
        evidence=tuple(dict.fromkeys(line for each in agreeing for line in each.evidence)),
        faults_avoided=gainful.faults_avoided,
        gain_gpu_hours=gainful.gain_gpu_hours,
        is_urgent=any(each.is_urgent for each in agreeing),
    )


def _is_needed(action: Action, state: dict[str, Any]) -> bool:
    keeps_jobs_off = action.action in ("drain", "reserve")
    return not (state.get("is_gone") or (state.get("is_out") and keeps_jobs_off))
