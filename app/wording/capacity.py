"""Occupancy, geometry and replays in words, the same in the terminal and on the page."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fleetgauge.app.wording import UNKNOWN, counted, percent, whole

if TYPE_CHECKING:
    from fleetgauge.analytics.capacity.geometry import PoolGeometry, Waste
    from fleetgauge.analytics.capacity.occupancy import Occupancy
    from fleetgauge.analytics.replay import Outcome, Policy, PoolReplay

Table = tuple[list[str], list[list[str]]]
"""A header and rows."""


def occupancy_answer(figures: Occupancy) -> str:
    if figures.occupancy is None:
        return (
            f"Cluster {figures.cluster}: occupancy is {UNKNOWN}. It needs an inventory and fault "
            "records, with GPUs in service in this period."
        )
    verdict = "meets" if figures.occupancy >= figures.target_occupancy else "is below"
    return (
        f"Cluster {figures.cluster}: occupancy of {percent(figures.occupancy)} {verdict} the "
        f"target of {figures.target_occupancy * 100:g}%."
    )


def days_on_target(figures: Occupancy) -> str:
    if figures.days_on_target is None:
        return UNKNOWN
    return (
        f"{percent(figures.lowest_day, 1)} to {percent(figures.highest_day, 1)}, on target on "
        f"{counted(figures.days_on_target, 'day')}"
    )


def stranded(figures: Occupancy) -> str:
    if figures.stranded_share is None:
        return (
            f"{UNKNOWN}: it needs fault records, the jobs' node lists, and topology.conf or an "
            "inventory with platforms and domains"
        )
    return (
        f"{whole(figures.stranded_gpu_hours)} of the idle GPU-hours: "
        f"{percent(figures.stranded_share)} of {whole(figures.sliced_gpu_hours)} in service with a "
        "known slice"
    )


def spread_table(figures: Occupancy) -> Table:
    header = ["Fewest blocks", "Attempts", "GPU-hours", "Mean blocks", "Most blocks", "Scattered"]
    return header, [
        [
            f"{size.fewest_blocks:,}",
            f"{size.attempts:,}",
            whole(size.gpu_hours),
            f"{size.mean_blocks:,.2f}",
            f"{size.most_blocks:,}",
            percent(size.scattered_share, 1),
        ]
        for size in figures.spread
    ]


def design(waste: Waste) -> str:
    if waste.domain_gpus is None:
        return f"ring, bypass {waste.bypass_nodes:,}"
    return f"domains of {waste.domain_gpus:,}"


def geometry_answer(pool: PoolGeometry) -> str:
    """The best domain and the best ring, at the largest group that one of them can hold."""
    usable = [w for w in pool.waste if w.wasted_share is not None and w.fault_free_share < 1]
    if not usable:
        return f"Cluster {pool.cluster}: no design holds a group of these sizes."
    group = max(waste.tensor_parallel for waste in usable)
    ranked = sorted(
        (waste for waste in usable if waste.tensor_parallel == group),
        key=lambda waste: waste.pool_wasted_share or 0,
    )
    best_of_kind = {waste.domain_gpus is None: waste for waste in reversed(ranked)}
    best = "; ".join(
        f"{percent(waste.pool_wasted_share)} ({design(waste)})"
        for _, waste in sorted(best_of_kind.items())
    )
    return f"Cluster {pool.cluster}: with groups of {group:,} GPUs, the least waste is {best}."


def geometry_table(pool: PoolGeometry) -> Table:
    rows: dict[str, list[str]] = {}
    for waste in pool.waste:
        cell = f"{percent(waste.pool_wasted_share)} ({percent(waste.pool_fault_free_share, 1)})"
        row = rows.setdefault(design(waste), [design(waste), f"{waste.left_over_gpus:,}"])
        row.append("no fit" if waste.fault_free_share == 1 else cell)
    groups = dict.fromkeys(f"TP {waste.tensor_parallel:,}" for waste in pool.waste)
    return ["Design", "GPUs left over", *groups], list(rows.values())


def geometry_caption(pool: PoolGeometry) -> str:
    text = (
        "Healthy GPUs that no whole group can use, with those left over that fill no domain; in "
        "brackets, with no node down."
    )
    if pool.draws == 1:
        return text
    widest = max(((w.wasted_high or 0) - (w.wasted_low or 0) for w in pool.waste), default=0)
    return (
        f"{text} With no rack or domain known for {counted(pool.unlocated_nodes, 'node')}, each "
        f"figure is the mean of {pool.draws} random layouts, which differ by up to "
        f"{widest * 100:.2f} points."
    )


def policy(found: Policy | None) -> str:
    if found is None:
        return "as recorded"
    if not found.topology:
        return "no topology"
    parts = [
        f"domains of {found.domain_gpus:,}" if found.domain_gpus else "own blocks",
        found.segment_nodes and f"segment {found.segment_nodes:,}",
        found.spare_nodes and f"{counted(found.spare_nodes, 'spare')} a block",
        found.spare_blocks and counted(found.spare_blocks, "spare block"),
    ]
    return ", ".join(part for part in parts if part)


def replay_answer(pool: PoolReplay) -> str:
    flat, *others = pool.runs
    text = f"Cluster {pool.cluster}: with no topology, {_result(flat)}."
    # A run that drops jobs, or keeps GPUs out of the denominator, must not win by that.
    comparable = [run for run in others if run.never_fit == flat.never_fit]
    if not comparable:
        return text
    best = max(
        comparable, key=lambda run: (round(run.allocated_gpu_hours), -(run.mean_wait_s or 0))
    )
    return f"{text} In blocks, the most work is done by {policy(best.policy)}: {_result(best)}."


def replay_table(pool: PoolReplay) -> Table:
    runs = [pool.recorded, *pool.runs]
    columns = {
        "Run": [policy(run.policy) for run in runs],
        "Occupancy": [percent(run.occupancy, 1) for run in runs],
        "GPU-hours": [whole(run.allocated_gpu_hours) for run in runs],
        "Standby": [whole(run.standby_gpu_hours) for run in runs],
        "Mean wait": [_hours(run.mean_wait_s) for run in runs],
        "p95": [_hours(run.p95_wait_s) for run in runs],
        "By GPU": [_hours(run.gpu_weighted_wait_s) for run in runs],
        "Blocks": [f"{run.mean_blocks:,.2f}" if run.mean_blocks else "" for run in runs],
        "Waiting": [whole(run.waiting_at_end) for run in runs],
        "Never fit": [whole(run.never_fit) for run in runs],
        "Requeues": ["" if run.requeues is None else whole(run.requeues) for run in runs],
        "Swaps": ["" if run.swaps is None else whole(run.swaps) for run in runs],
    }
    for name in ("Standby", "Blocks", "Never fit", "Swaps"):
        if set(columns[name]) <= {"", "0"}:
            del columns[name]
    return list(columns), [list(row) for row in zip(*columns.values(), strict=True)]


REPLAY_CAPTION = (
    "Waits are in hours; By GPU weights their mean by job size. Waiting: still queued at the end. "
    "Occupancy leaves standby out, so judge spares by GPU-hours. A job runs no slower here for "
    "lying in more blocks, and only part of Slurm is modelled."
)


def fleet(pool: PoolGeometry | PoolReplay) -> str:
    outages = "no fault records"
    if pool.outages is not None:
        outages = f"{counted(pool.outages, 'outage')} with downtime"
    return f"{counted(pool.nodes, 'node')} of {counted(pool.node_gpus, 'GPU')}, {outages}"


def _result(run: Outcome) -> str:
    return f"occupancy {percent(run.occupancy, 1)} and a mean wait of {_hours(run.mean_wait_s)} h"


def _hours(seconds: float | None) -> str:
    return UNKNOWN if seconds is None else f"{seconds / 3600:,.2f}"
