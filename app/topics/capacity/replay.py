"""What would other segments, domains or spares have done to occupancy and waiting?"""

from fleetgauge.analytics.replay import Outcome, Policy, PoolReplay, ReplayReport
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Block, Caveat, Paragraph, Table, Verdict
from fleetgauge.app.topics.capacity.geometry import describe_pool
from fleetgauge.app.wording import counted, percent

_NOTE = (
    "Waits are in hours; By GPU weights their mean by job size. Waiting: still queued at the end. "
    "Occupancy leaves standby out, so judge spares by GPU-hours. A job runs no slower here for "
    "lying in more blocks, and only part of Slurm is modelled."
)
_LEFT_OUT_IF_ZERO = ("Standby", "Never fit", "Swaps")


def blocks(report: ReplayReport) -> list[Block]:
    found: list[Block] = [*map(Caveat.of, report.notes)]
    for pool in report.pools:
        replayed = f"{counted(pool.jobs, 'attempt')} on {describe_pool(pool)}"
        found += [Verdict(_answer(pool)), Paragraph(replayed, "note"), _table(pool)]
    return [*found, Paragraph(_NOTE, "note")] if report.pools else found


def policy_name(found: Policy | None) -> str:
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


def _answer(pool: PoolReplay) -> str:
    flat, *others = pool.runs
    text = f"Cluster {pool.cluster}: with no topology, {_result(flat)}."
    # Spares raise occupancy and dropped jobs shorten waits, so rank like runs by the work done.
    comparable = [run for run in others if run.never_fit == flat.never_fit]
    if not comparable:
        return text
    best = max(
        comparable, key=lambda run: (round(run.allocated_gpu_hours), -(run.mean_wait_s or 0))
    )
    name = policy_name(best.policy)
    return f"{text} In blocks, the most work is done by {name}: {_result(best)}."


def _table(pool: PoolReplay) -> Table:
    rows: list[dict[str, cells.Cell]] = [
        {
            "Run": policy_name(run.policy),
            "Occupancy": cells.percent(run.occupancy, 1),
            "GPU-hours": cells.whole(run.allocated_gpu_hours),
            "Standby": cells.whole(run.standby_gpu_hours),
            "Mean wait": _hours(run.mean_wait_s),
            "p95": _hours(run.p95_wait_s),
            "By GPU": _hours(run.gpu_weighted_wait_s),
            "Blocks": cells.number(run.mean_blocks, ",.2f") if run.mean_blocks else "",
            "Waiting": cells.whole(run.waiting_at_end),
            "Never fit": cells.whole(run.never_fit),
            "Requeues": cells.optional(cells.whole, run.requeues),
            "Swaps": cells.optional(cells.whole, run.swaps),
        }
        for run in (pool.recorded, *pool.runs)
    ]
    for name in _LEFT_OUT_IF_ZERO:
        if not any(cells.order_of(row[name]) for row in rows):
            rows = [row | {name: ""} for row in rows]
    return Table.of("", rows, name="replay")


def _result(run: Outcome) -> str:
    wait = _hours(run.mean_wait_s).text
    return f"occupancy {percent(run.occupancy, 1)} and a mean wait of {wait} h"


def _hours(seconds: float | None) -> cells.Number:
    return cells.number(None if seconds is None else seconds / 3600, ",.2f")
