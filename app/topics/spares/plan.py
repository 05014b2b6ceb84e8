"""How many racks should we provision, or how many nodes should we hold spare?"""

from collections.abc import Iterator
from functools import partial

from fleetgauge.analytics.spares import FleetPlan, Plan, RackPlan
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import (
    Block,
    Caveat,
    Chart,
    Details,
    Fact,
    Facts,
    Heading,
    Paragraph,
    Rows,
    SideBySide,
    Table,
    Verdict,
)
from fleetgauge.app.topics.spares import basis
from fleetgauge.app.topics.spares.charts import FIGURES, curve_chart
from fleetgauge.app.topics.spares.cover import cover, goal
from fleetgauge.app.wording import counted, percent


def blocks(plan: FleetPlan | RackPlan, *, by_share: bool = False) -> list[Block]:
    """`by_share` says that the spare racks were given, and not sized for a target."""
    facts = [*(_racks(plan) if isinstance(plan, RackPlan) else []), *_comparisons(plan)]
    return [
        Verdict(_rack_answer(plan, by_share) if isinstance(plan, RackPlan) else fleet_answer(plan)),
        SideBySide([[Heading("The plan"), Facts(facts)], basis.blocks(plan.basis)]),
        *map(Caveat, plan.notes),
        _what_ifs(plan),
    ]


def curve(plan: FleetPlan | RackPlan) -> list[Block]:
    """Cover, goodput and cost by the number of spares."""
    planned = plan.spare_racks if isinstance(plan, RackPlan) else plan.spare_nodes
    rows: Rows = (
        {
            f"Spare {_unit(plan)}s": cells.whole(point.spares),
            "Cover": cover(point.cover),
            "Goodput": cells.percent(point.goodput),
            "Cost": cells.number(point.cost, ",.4f"),
            "Note": ", ".join(
                ["this plan"] * (point.spares == planned) + ["cheapest"] * point.is_cheapest
            ),
        }
        for point in plan.curve
    )
    table = Table.of("", rows, name=f"spares curve from {plan.basis.source}")
    draw = partial(curve_chart, plan, planned, _unit(plan))
    note = (
        f"A job waits while it lacks GPUs, and has {plan.economics.running_goodput:.0%} goodput "
        f"otherwise. Cost: {_cost_unit(plan)}."
    )
    return [
        SideBySide([[Chart("", partial(draw, figure))] for figure in FIGURES]),
        Details("Cover, goodput and cost by number of spares", [table]),
        Paragraph(note, "note"),
    ]


def fleet_answer(plan: FleetPlan) -> str:
    answer = f"Hold {counted(plan.spare_nodes, 'spare node')} of {plan.nodes:,}"
    answer += f" for {basis.aimed_cover(plan)} cover"
    if plan.nodes_to_replace:
        answer += f", and replace {counted(plan.nodes_to_replace, 'node')} taken to be scrapped"
    return f"{answer}.{basis.why_short(plan)}"


def _rack_answer(plan: RackPlan, by_share: bool) -> str:
    racks = f"Provision {counted(plan.racks, 'rack')} ({plan.gpus:,} GPUs)"
    spares = counted(plan.spare_racks, "spare rack")
    if by_share:
        return f"{racks}. With {spares}, that is enough {cover(plan.probability).text} of the time."
    return f"{racks} for {basis.aimed_cover(plan)} cover, with {spares}.{basis.why_short(plan)}"


def _racks(plan: RackPlan) -> Iterator[Fact]:
    racks = f"{counted(plan.active_racks, 'rack')} of {plan.platform}"
    yield Fact("Active", f"{plan.active_gpus:,} GPUs in slices of {plan.slice_gpus}, on {racks}")
    yield Fact(
        "Spare GPUs",
        f"{plan.spare_gpus:,}: {percent(plan.spare_share_of_provisioned, 1)} of those "
        f"provisioned, {percent(plan.spare_share_over_active, 1)} over those active",
    )
    share = f"{percent(plan.geometry_share, 1)} of their GPUs"
    yield Fact("  for geometry", f"{plan.geometry_gpus:,} in the active racks", share)
    yield Fact("  for reliability", f"{plan.reliability_gpus:,} in the spare racks")
    if plan.buildings > 1:
        yield Fact("Buildings", f"{plan.buildings:,}, each with spares of its own")
    if (needed := plan.spare_racks_for_target) != plan.spare_racks:
        enough = "no number is enough" if needed is None else counted(needed, "spare rack")
        yield Fact(f"For {basis.aimed_cover(plan)} cover", enough)


def _comparisons(plan: Plan) -> Iterator[Fact]:
    spare = f"spare {_unit(plan)}"
    yield Fact("Cover", f"{cover(plan.probability).text} of the time")
    if plan.independent_spares is not None:
        yield Fact(
            "Independent model",
            f"asks for {counted(plan.independent_spares, spare)} for {goal(plan.target)}, which "
            f"would cover {cover(plan.independent_probability).text}",
        )
    if best := plan.cheapest:
        yield Fact(
            "Cheapest",
            f"{counted(best.spares, spare)}: {cover(best.cover).text} cover, "
            f"{percent(best.goodput, 1)} goodput, {best.cost:,.3f} {_cost_unit(plan)}",
        )


def _what_ifs(plan: Plan) -> Table:
    def needed(count: int | None) -> cells.Cell:
        return "out of reach" if count is None else cells.whole(count)

    rows = (
        {
            "What if": each.description,
            f"Spare {_unit(plan)}s for {goal(plan.target)}": needed(each.spares),
            "All racks": needed(each.racks) if isinstance(plan, RackPlan) else "",
            "Cover of this plan": "does not fit"
            if each.probability is None
            else cover(each.probability),
        }
        for each in plan.what_ifs
    )
    return Table.of("", rows, name="spares what if")


def _unit(plan: Plan) -> str:
    return "rack" if isinstance(plan, RackPlan) else "node"


def _cost_unit(plan: Plan) -> str:
    is_priced = plan.economics.price_per_gpu_hour is not None
    return f"{'' if is_priced else 'GPU-hours '}paid per productive GPU-hour"
