"""Gathers the rules' proposals into one action per node or part, and ranks them."""

import importlib
import pkgutil
from collections import defaultdict
from dataclasses import replace

from fleetgauge.analytics.actions import rules
from fleetgauge.analytics.actions.action import VERBS, Action, Proposal
from fleetgauge.analytics.actions.pricing import Prices, net_gain
from fleetgauge.analytics.actions.scontrol import scontrol_line
from fleetgauge.analytics.actions.standing import Standing, lagging_clusters
from fleetgauge.analytics.hardware.links import SHARED_PARTS
from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import Warehouse
from fleetgauge.warehouse.query.cached import cached_per_build


@cached_per_build
def actions(warehouse: Warehouse, cluster: str | None = None) -> list[Action]:
    """What to do as of the newest records: broken nodes first, then by gain net of cost.

    A cluster whose records ended long before the others' is answered for only when it is named.
    """
    lagging = lagging_clusters(warehouse) if cluster is None else {}
    proposals = [each for each in _proposals(warehouse, cluster) if each.cluster not in lagging]
    standing, prices = Standing(warehouse, proposals), Prices(warehouse, proposals)
    names_cluster = len(warehouse.rows("select cluster from dim_clusters")) > 1
    by_place: dict[tuple[str, str, str], list[Proposal]] = defaultdict(list)
    for each in filter(standing.stands, _without_symptoms(proposals)):
        by_place[each.cluster, each.component, each.node].append(prices.priced(each))
    chosen = []
    for action in map(_merged, by_place.values()):
        is_out = standing.is_out(action)
        line = scontrol_line(action, is_out=is_out, names_cluster=names_cluster)
        chosen.append(replace(action, command=line, is_urgent=action.is_urgent and not is_out))
    return sorted((each.as_action() for each in chosen), key=_rank)


def actions_in(warehouse: Warehouse, scope: Scope) -> list[Action]:
    """Those of a platform keep the order and the gains that they have in the whole list."""
    found = actions(warehouse, scope.cluster)
    if scope.platform is None:
        return found
    rows = warehouse.rows(
        "select cluster, node from dim_nodes "
        "where platform = ? and node in (select unnest(?::varchar[]))",
        [scope.platform, [node for each in found for node in each.members]],
    )
    own = {(row["cluster"], row["node"]) for row in rows}
    return [each for each in found if any((each.cluster, node) in own for node in each.members)]


def _proposals(warehouse: Warehouse, cluster: str | None) -> list[Proposal]:
    names = (f"{rules.__name__}.{rule.name}" for rule in pkgutil.iter_modules(rules.__path__))
    return [
        each for name in names for each in importlib.import_module(name).propose(warehouse, cluster)
    ]


def _without_symptoms(proposals: list[Proposal]) -> list[Proposal]:
    """Drops the proposals for nodes whose trouble a bad cable cartridge or switch tray explains."""
    part_behind = {
        (each.cluster, node): each.node
        for each in proposals
        if each.component in SHARED_PARTS
        for node in each.nodes
    }
    kept, urgent = [], set()
    for each in proposals:
        if not (each.may_be_fabric and (each.cluster, each.node) in part_behind):
            kept.append(each)
        elif each.is_urgent:
            urgent.add((each.cluster, part_behind[each.cluster, each.node]))
    return [replace(p, is_urgent=True) if (p.cluster, p.node) in urgent else p for p in kept]


def _merged(proposals: list[Proposal]) -> Proposal:
    """Several rules may see the same fault coming, so their gains are not added."""
    first, *others = sorted(proposals, key=lambda a: (VERBS.index(a.action), *_rank(a)))
    agreeing = [first, *(other for other in others if other.action != "release")]
    # A reset or an inspection doesn't gain what a repair would.
    served = [a for a in agreeing if a is first or first.action in ("return", "retire", "drain")]
    gainful = max(served, key=lambda a: (a.gain_gpu_hours or 0, a.faults_avoided or 0))
    if first.gain_gpu_hours is None and (gainful.gain_gpu_hours or 0) < (first.cost_gpu_hours or 0):
        gainful = first
    lines = (*(line for each in agreeing for line in each.evidence), *first.price_notes)
    merged = replace(
        first,
        evidence=tuple(dict.fromkeys(lines)),
        faults_avoided=gainful.faults_avoided,
        gain_gpu_hours=gainful.gain_gpu_hours,
        is_urgent=any(each.is_urgent for each in agreeing),
    )
    return replace(merged, net_gain_gpu_hours=net_gain(merged))


def _rank(action: Action) -> tuple[bool, float, str, str]:
    """Gains are rounded, so that the last bits of a sum don't order equal ones."""
    return not action.is_urgent, -round(net_gain(action) or 0, 3), action.cluster, action.node
