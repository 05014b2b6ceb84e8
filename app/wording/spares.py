"""How a plan is put into words, the same on the command line and on the page."""

from __future__ import annotations

import math
from datetime import timedelta
from typing import TYPE_CHECKING

from fleetgauge.app.wording import UNKNOWN, counted, percent, whole

if TYPE_CHECKING:
    from fleetgauge.analytics.spares import (
        Backtest,
        Basis,
        Finding,
        FleetPlan,
        OrderPlan,
        Plan,
        RackPlan,
    )

Facts = list[tuple[str, str]]
Table = tuple[tuple[str, ...], list[tuple[str, ...]]]
_SOURCES = {"history": "measured", "defaults": "default", "stated": "as given"}
_FIGURES = {
    "fault_rate": "the rate of node faults",
    "repair_time": "the time to repair",
    "domain_faults": "the rate of domain outages",
    "shared_outages": "the rate of shared outages",
}
_MOST_NAMED = 8


def cover(share: float | None) -> str:
    """Rounded down, so that a plan that misses its target never seems to meet it."""
    if share is None:
        return UNKNOWN
    return f"{min(math.floor(share * 10_000 + 1e-9), 9_999) / 100:.2f}%"


def goal(target: float) -> str:
    return f"{target * 100:g}%"


def rack_answer(plan: RackPlan, *, by_share: bool) -> str:
    racks = f"Provision {counted(plan.racks, 'rack')} ({plan.gpus:,} GPUs)"
    spares = counted(plan.spare_racks, "spare rack")
    if by_share:
        return f"{racks}. With {spares}, that is enough {cover(plan.probability)} of the time."
    return f"{racks} for {_aimed(plan)} cover, with {spares}.{_why_short(plan)}"


def fleet_answer(plan: FleetPlan) -> str:
    answer = f"Hold {counted(plan.spare_nodes, 'spare node')} of {plan.nodes:,}"
    answer += f" for {_aimed(plan)} cover"
    if plan.nodes_to_replace:
        answer += f", and replace {counted(plan.nodes_to_replace, 'node')} taken to be scrapped"
    return f"{answer}.{_why_short(plan)}"


def _aimed(plan: Plan | OrderPlan) -> str:
    return cover(plan.aimed_cover) if plan.aimed_cover < plan.target else goal(plan.target)


def _why_short(plan: Plan | OrderPlan) -> str:
    if plan.aimed_cover == plan.target or not (shared := plan.basis.shared_outages):
        return ""
    return (
        f" That is short of {goal(plan.target)}, as outages of most of the fleet take "
        f"{percent(shared.blackout_share)} of the time, and spares don't help then."
    )


def finding(found: Finding) -> str:
    figure, ratio = _FIGURES[found.figure], f"{found.ratio:,.2f}"
    moved = "rose" if found.ratio > 1 else "fell"
    if found.kind == "bring_up":
        return f"new nodes fail {ratio} times as often in their first {found.days} days"
    if found.kind == "burst":
        return (
            f"{figure} has been {ratio} times its level since {found.since}, which is taken for "
            "a burst that will end"
        )
    if found.kind == "drift":
        return f"{figure} {moved} steadily from {found.since}, to {ratio} times what it was"
    doubt = ", which may yet prove to be a burst" * found.is_young_rise
    return f"{figure} {moved} around {found.since}, to {ratio} times what it was{doubt}"


def rack_facts(plan: RackPlan) -> Facts:
    needed = plan.spare_racks_for_target
    facts = [
        (
            "Active",
            f"{plan.active_gpus:,} GPUs in slices of {plan.slice_gpus}, on "
            f"{counted(plan.active_racks, 'rack')} of {plan.platform}",
        ),
        (
            "Spare GPUs",
            f"{plan.spare_gpus:,}: {percent(plan.spare_share_of_provisioned, 1)} of those "
            f"provisioned, {percent(plan.spare_share_over_active, 1)} over those active",
        ),
        (
            "  for geometry",
            f"{plan.geometry_gpus:,} in the active racks ({percent(plan.geometry_share, 1)} of "
            "their GPUs)",
        ),
        ("  for reliability", f"{plan.reliability_gpus:,} in the spare racks"),
    ]
    if plan.buildings > 1:
        facts.append(("Buildings", f"{plan.buildings:,}, each with spares of its own"))
    if needed != plan.spare_racks:
        enough = "no number is enough" if needed is None else counted(needed, "spare rack")
        facts.append((f"For {_aimed(plan)} cover", enough))
    return facts


def comparisons(plan: Plan, unit: str) -> Facts:
    facts = [("Cover", f"{cover(plan.probability)} of the time")]
    if plan.independent_spares is not None:
        facts.append(
            (
                "Independent model",
                f"asks for {counted(plan.independent_spares, f'spare {unit}')} for "
                f"{goal(plan.target)}, which would cover {cover(plan.independent_probability)}",
            )
        )
    if best := plan.cheapest:
        facts.append(
            (
                "Cheapest",
                f"{counted(best.spares, f'spare {unit}')}: {cover(best.cover)} cover, "
                f"{percent(best.goodput, 1)} goodput, {best.cost:,.3f} {cost_unit(plan)}",
            )
        )
    return facts


def cost_unit(plan: Plan) -> str:
    is_priced = plan.economics.price_per_gpu_hour is not None
    return f"{'' if is_priced else 'GPU-hours '}paid per productive GPU-hour"


def basis_facts(basis: Basis) -> Facts:
    def origin(figure: str, source: str) -> str:
        return _SOURCES["stated" if figure in basis.stated else source]

    facts = [("History", "none used")]
    if basis.observed_from and basis.observed_to and basis.outages is not None:
        last_day = basis.observed_to - timedelta(days=1)
        facts = [
            (
                "History",
                f"{', '.join(basis.clusters)}, {basis.observed_from} through {last_day} UTC: "
                f"{counted(basis.outages, 'outage')} ({basis.open_outages:,} still open) in "
                f"{whole(basis.node_days)} node-days",
            ),
            *_changes(basis),
        ]
    down = percent(basis.down_share)
    if basis.down_share_low < basis.down_share_high:
        down += f" (95%: {percent(basis.down_share_low)} to {percent(basis.down_share_high)})"
    bursts = f"move that by {percent(basis.burstiness, 0)} of itself (one standard deviation)"
    facts += [
        (
            "Node outages",
            f"one per {whole(basis.mtbi_gpu_hours)} GPU-hours in service "
            f"({origin('mtbi_gpu_hours', basis.source)}), {basis.repair_hours:,.1f} hours to "
            f"repair ({origin('repair_hours', basis.source)})",
        ),
        ("Nodes down", f"{down} on average"),
        ("Bursts", bursts if basis.burstiness > 0.005 else "none"),
    ]
    if basis.domain_clustering:
        spread = percent(math.sqrt(basis.domain_clustering), 0)
        facts.append(("Within a domain", f"trays fail together, which moves it by {spread} more"))
    if basis.domain_source:
        rate_origin = origin("domain_faults_per_year", basis.domain_source)
        seen = f", {basis.domain_outages:,} seen" if rate_origin == "measured" else ""
        facts.append(
            (
                "Domain outages",
                f"{basis.domain_faults_per_year:,.2f} a year each "
                f"({rate_origin}{seen}), "
                f"{basis.domain_repair_hours:,.1f} hours to repair "
                f"({origin('domain_repair_hours', basis.domain_source)})",
            )
        )
    return facts + _shared_outages(basis) + _losses(basis)


def _changes(basis: Basis) -> Facts:
    facts = [("Found", finding(found)) for found in basis.findings]
    if any(found.kind in ("step", "drift") for found in basis.findings):
        return [*facts, ("Planned for", "the present level")]
    return [*facts, ("Planned for", "the whole history, which shows no lasting change")]


def _shared_outages(basis: Basis) -> Facts:
    if not (shared := basis.shared_outages):
        return []
    text = (
        f"{shared.per_year:,.1f} a year ({shared.incidents:,} seen), of up to "
        f"{counted(shared.most_nodes, 'node')}, for {percent(shared.share_of_time)} of the time"
    )
    if shared.blackouts:
        text += f"; {shared.blackouts:,} took most of the fleet, which no spares cover"
    return [("Shared outages", text)]


def _losses(basis: Basis) -> Facts:
    facts = []
    if basis.lost_share_per_year:
        share = percent(basis.lost_share_per_year)
        facts.append(("Scrapped", f"{share} of the nodes a year, to be replaced and not covered"))
    if lost := basis.lost_nodes:
        names = ", ".join(each.node for each in lost[:_MOST_NAMED])
        names += f" and {len(lost) - _MOST_NAMED:,} more" * (len(lost) > _MOST_NAMED)
        facts.append(("To replace", f"{names}: down for over {whole(basis.lost_after_days)} days"))
    return facts


def what_if_table(plan: Plan, unit: str) -> Table:
    has_racks = unit == "rack"
    header = ("What if", f"Spare {unit}s for {goal(plan.target)}", *["All racks"] * has_racks)
    rows = [
        (
            change.description,
            *(
                "out of reach" if count is None else f"{count:,}"
                for count in (change.spares, *[change.racks] * has_racks)
            ),
            "does not fit" if change.probability is None else cover(change.probability),
        )
        for change in plan.what_ifs
    ]
    return (*header, "Cover of this plan"), rows


def order_answer(plan: OrderPlan) -> str:
    if not plan.orders:
        held = counted(plan.racks_on_hand, "rack")
        answer = f"Order nothing: {held} on hand give {_aimed(plan)} cover to the horizon."
        return answer + _why_short(plan)
    first, later = plan.orders[0], plan.racks_to_order - plan.orders[0].racks
    answer = f"Order {counted(first.racks, 'rack')} by {first.order_by}"
    answer += f", and {later:,} more later," if later else ""
    answer += f" for {_aimed(plan)} cover.{_why_short(plan)}"
    if first.is_late:
        answer += (
            f" Cover falls short from {first.needed_on} until they come on {first.arrives_on}."
        )
    return answer


def order_facts(plan: OrderPlan) -> Facts:
    spare = plan.spare_racks_on_hand
    facts = [
        (
            "Taken to be on site",
            f"{counted(plan.racks_on_hand, 'rack')} on {plan.periods[0].from_day}: "
            f"{plan.racks_on_hand - spare:,} that the jobs fill, and {spare:,} spare",
        )
    ]
    if plan.cover_until_delivery is not None:
        until = plan.orders[0].arrives_on
        text = f"they cover {cover(plan.cover_until_delivery)} of the time before {until}"
        facts.append(("Until delivery", text))
    return facts


def period_table(plan: OrderPlan) -> Table:
    header = ("From", "GPUs by its end", "Fault rate", "Racks needed", "On site")
    rows: list[tuple[str, ...]] = [
        (
            str(period.from_day),
            f"{period.active_gpus:,}",
            f"{period.rate_factor:.0%}",
            f"{period.racks_needed:,}",
            f"{period.racks_on_site:,}",
            cover(period.probability),
        )
        for period in plan.periods
    ]
    return (*header, "Cover by its end"), rows


def score_table(found: Backtest) -> Table:
    methods = {
        "This planner": found,
        "Independent model": found.independent,
        f"Trailing {found.trailing_days} days": found.trailing,
    }
    rows: list[tuple[str, ...]] = [
        (name, percent(s.coverage), f"{s.mean_spare_nodes:,.1f}", f"{s.pinball_loss:,.3f}")
        for name, s in methods.items()
    ]
    return ("Method", "Covered", "Mean spares", "Pinball loss"), rows


def order_table(plan: OrderPlan) -> Table:
    rows: list[tuple[str, ...]] = [
        (str(order.order_by), f"{order.racks:,}", str(order.needed_on), str(order.arrives_on))
        for order in plan.orders
    ]
    return ("Order by", "Racks", "Needed on", "Arrives on"), rows
