"""How many GPUs would another size of NVLink domain waste, on the recorded outages?"""

from fleetgauge.analytics.capacity.geometry import GeometryReport, PoolGeometry, Waste
from fleetgauge.analytics.replay import PoolReplay
from fleetgauge.app import wording
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Block, Caveat, Paragraph, Table, Verdict
from fleetgauge.app.wording import counted, percent


def blocks(report: GeometryReport) -> list[Block]:
    found: list[Block] = [*map(Caveat.of, report.notes)]
    for pool in report.pools:
        found += [Verdict(answer(pool)), Paragraph(describe_pool(pool), "note"), _table(pool)]
    return found


def describe_pool(pool: PoolGeometry | PoolReplay) -> str:
    outages = "no fault records"
    if pool.outages is not None:
        outages = f"{counted(pool.outages, 'outage')} with downtime"
    nodes = f"{counted(pool.nodes, 'node')} of {counted(pool.node_gpus, 'GPU')}"
    return f"{nodes}, {outages}, {wording.window(pool)}"


def answer(pool: PoolGeometry) -> str:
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
        f"{percent(waste.pool_wasted_share)} ({_design(waste)})"
        for _, waste in sorted(best_of_kind.items())
    )
    return f"Cluster {pool.cluster}: with groups of {group:,} GPUs, the least waste is {best}."


def _table(pool: PoolGeometry) -> Table:
    rows: dict[str, dict[str, cells.Cell]] = {}
    for waste in pool.waste:
        name, left_over = _design(waste), cells.whole(waste.left_over_gpus)
        row = rows.setdefault(name, {"Design": name, "GPUs left over": left_over})
        text = f"{percent(waste.pool_wasted_share)} ({percent(waste.pool_fault_free_share, 1)})"
        row[f"TP {waste.tensor_parallel:,}"] = cells.Phrase(
            waste.pool_wasted_share, "no fit" if waste.fault_free_share == 1 else text
        )
    return Table.of("", rows.values(), note=_note(pool), name="geometry")


def _design(waste: Waste) -> str:
    if waste.domain_gpus is None:
        return f"ring, bypass {waste.bypass_nodes:,}"
    return f"domains of {waste.domain_gpus:,}"


def _note(pool: PoolGeometry) -> str:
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
