"""A node whose hardware fails too often, and goes on failing."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from scipy import stats

from fleetgauge.analytics.actions.action import FABRIC_CLASSES, GAIN_DAYS, Proposal, Verb
from fleetgauge.analytics.actions.precedents import RECENT_DAYS, Precedents
from fleetgauge.analytics.hardware.offenders import FALSE_DISCOVERY_RATE, Offender, find_offenders
from fleetgauge.warehouse import Warehouse

_DAY = timedelta(days=1)
_QUIET_DAYS = 30
_SHORTEST_RUN = 3
_REPAIRS_BEFORE_RETIRING = 3
# A run of faults is over after a quiet spell that has less than this chance at the run's rate.
_RUN_ENDS = {"unrepaired": 0.01, "repaired": 0.1}

Fault = dict[str, Any]


def propose(warehouse: Warehouse, cluster: str | None) -> Iterator[Proposal]:
    """Each cluster is judged alone, so that its list is the same beside any others."""
    scores = warehouse.sql(
        "from node_fault_scores(only_cluster := ?, maybe_hardware := true)", [cluster]
    )
    offenders = {
        name: find_offenders(of_cluster, FALSE_DISCOVERY_RATE).offenders
        for name, of_cluster in scores.groupby("cluster")
    }
    repeaters = scores[scores["faults"] > 1].set_index(["cluster", "node"])
    faults: dict[Any, dict[str, list[Fault]]] = defaultdict(lambda: defaultdict(list))
    for row in warehouse.rows("from fault_sequences(?)", [list(repeaters.index.unique("node"))]):
        faults[row["cluster"]][row["node"]].append(row)
    for name, of_cluster in offenders.items():
        precedents = Precedents(faults[name].values())
        for found in of_cluster:
            if len(run := _present_run(faults[name][found.node])) >= _SHORTEST_RUN:
                is_hardware = _is_hardware(repeaters.loc[found.cluster, found.node])
                avoided = _faults_avoided(found, run, precedents)
                yield from _proposal(found, run, avoided, is_hardware)


def _is_hardware(score: Any) -> bool:
    """Faults with no known cause add to a case against the hardware, but don't make one."""
    known, expected = score["hardware_faults"], score["expected_hardware_faults"]
    if 2 * known >= score["faults"]:
        return True
    return bool(known >= _SHORTEST_RUN and stats.poisson.sf(known - 1, expected) <= 0.01)


def _present_run(faults: list[Fault]) -> list[Fault]:
    """The faults since the node's last long quiet spell. Time down doesn't count as quiet."""
    run: list[Fault] = []
    days_up = quiet = 0.0
    for fault in faults:
        # The chance of a gap this long, if the run went on at its unknown, steady rate.
        quiet = max(((fault["next_at"] or fault["now_at"]) - _back_at(fault)) / _DAY, 0)
        chance = (max(days_up, 1) / (max(days_up, 1) + quiet)) ** len(run)
        if chance < _RUN_ENDS["repaired" if fault["is_repaired"] else "unrepaired"]:
            run, days_up = [], 0
        else:
            run, days_up = [*run, fault], days_up + quiet
    return run if quiet <= _QUIET_DAYS else []


def _back_at(fault: Fault) -> Any:
    return fault["back_at"] or fault["now_at"]


def _proposal(
    found: Offender, run: list[Fault], avoided: float, is_hardware: bool
) -> Iterator[Proposal]:
    failed_repairs = sum(fault["is_repaired"] for fault in run[:-1])
    is_hopeless = failed_repairs >= _REPAIRS_BEFORE_RETIRING
    if avoided <= 0 or (run[-1]["is_repaired"] and not is_hopeless):
        return
    reason = f"{found.faults} faults where its peers would have {found.expected_faults:.1f}"
    verb: Verb = "drain"
    if not is_hardware:
        verb, reason = "inspect", f"{reason}, but too few of them point to its hardware"
    elif is_hopeless:
        verb, reason = "retire", f"{reason}, and it failed again after {failed_repairs} repairs"
    classes = ", ".join(f"{name} {count}" for name, count in found.by_class.items())
    worked = "" if found.days_worked is None else f", {found.days_worked:,.0f} of them at work"
    evidence = (
        f"Faults in {found.days_in_service:,.0f} days of service{worked}: {classes}; the last on "
        f"{found.last_fault_at:%Y-%m-%d}"
    )
    in_fabric = sum(found.by_class.get(name, 0) for name in FABRIC_CLASSES)
    yield Proposal(
        found.cluster,
        found.node,
        verb,
        reason,
        (evidence,),
        faults_avoided=avoided,
        seen_at=run[-1]["failed_at"],
        may_be_fabric=2 * in_fabric >= found.faults,
    )


def _faults_avoided(found: Offender, run: list[Fault], precedents: Precedents) -> float:
    """The faults that a repair would prevent within GAIN_DAYS, beyond a usual node's.

    Runs of faults end by themselves, so a short run's rate is taken over a longer time and shrunk
    towards the peers' rate.
    """
    now, days = run[-1]["now_at"], min(max(found.days_in_service, 1), RECENT_DAYS)
    recent = sum(now - fault["failed_at"] <= RECENT_DAYS * _DAY for fault in run)
    days = max(days, min((now - run[0]["failed_at"]) / _DAY, RECENT_DAYS))
    believed = found.rate_ratio * found.expected_faults / found.faults
    usual = found.expected_faults / max(found.days_in_service, 1)
    promised = believed * recent / days * GAIN_DAYS
    quiet_days = max((now - run[-1]["failed_at"]) / _DAY, 0)
    return float(precedents.faults_to_come(promised, recent, quiet_days) - usual * GAIN_DAYS)
