"""What a plan rests on: the history, the rates fitted to it, and the cover within reach."""

import math
from collections.abc import Iterator

from fleetgauge.analytics.spares import Basis, Finding, OrderPlan, Plan
from fleetgauge.app.document.blocks import Block, Fact, Facts, Heading
from fleetgauge.app.topics.spares.cover import cover, goal
from fleetgauge.app.wording import counted, first_names, percent, through, whole

_SOURCES = {"history": "measured", "defaults": "default", "stated": "as given"}
_FIGURES = {
    "fault_rate": "the rate of node faults",
    "repair_time": "the time to repair",
    "domain_faults": "the rate of domain outages",
    "shared_outages": "the rate of shared outages",
}
_MOST_NAMED = 8


def blocks(basis: Basis) -> list[Block]:
    return [Heading("What it rests on"), Facts([*_history(basis), *_rates(basis), *_losses(basis)])]


def aimed_cover(plan: Plan | OrderPlan) -> str:
    return cover(plan.aimed_cover).text if plan.aimed_cover < plan.target else goal(plan.target)


def why_short(plan: Plan | OrderPlan) -> str:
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


def _history(basis: Basis) -> Iterator[Fact]:
    if not (basis.observed_from and basis.observed_to) or basis.outages is None:
        yield Fact("History", "none used")
        return
    days = through(basis.observed_from, basis.observed_to)
    yield Fact(
        "History",
        f"{', '.join(basis.clusters)}, {days} UTC: "
        f"{counted(basis.outages, 'outage')} ({basis.open_outages:,} still open) in "
        f"{whole(basis.node_days)} node-days",
    )
    yield from (Fact("Found", finding(found)) for found in basis.findings)
    if any(found.kind in ("step", "drift") for found in basis.findings):
        yield Fact("Planned for", "the present level")
    else:
        yield Fact("Planned for", "the whole history, which shows no lasting change")


def _rates(basis: Basis) -> Iterator[Fact]:
    def origin(figure: str, source: str) -> str:
        return _SOURCES["stated" if figure in basis.stated else source]

    yield Fact(
        "Node outages",
        f"one per {whole(basis.mtbi_gpu_hours)} GPU-hours in service "
        f"({origin('mtbi_gpu_hours', basis.source)}), {basis.repair_hours:,.1f} hours to "
        f"repair ({origin('repair_hours', basis.source)})",
    )
    down = percent(basis.down_share)
    if basis.down_share_low < basis.down_share_high:
        down += f" (95%: {percent(basis.down_share_low)} to {percent(basis.down_share_high)})"
    yield Fact("Nodes down", f"{down} on average")
    bursts = f"move that by {percent(basis.burstiness, 0)} of itself (one standard deviation)"
    yield Fact("Bursts", bursts if basis.burstiness > 0.005 else "none")
    if basis.domain_clustering:
        spread = percent(math.sqrt(basis.domain_clustering), 0)
        yield Fact("Within a domain", f"trays fail together, which moves it by {spread} more")
    if basis.domain_source:
        rate_origin = origin("domain_faults_per_year", basis.domain_source)
        seen = f", {basis.domain_outages:,} seen" if rate_origin == "measured" else ""
        yield Fact(
            "Domain outages",
            f"{basis.domain_faults_per_year:,.2f} a year each ({rate_origin}{seen}), "
            f"{basis.domain_repair_hours:,.1f} hours to repair "
            f"({origin('domain_repair_hours', basis.domain_source)})",
        )
    if shared := basis.shared_outages:
        text = (
            f"{shared.per_year:,.1f} a year ({shared.incidents:,} seen), of up to "
            f"{counted(shared.most_nodes, 'node')}, for {percent(shared.share_of_time)} of the time"
        )
        if shared.blackouts:
            text += f"; {shared.blackouts:,} took most of the fleet, which no spares cover"
        yield Fact("Shared outages", text)


def _losses(basis: Basis) -> Iterator[Fact]:
    if basis.lost_share_per_year:
        share = percent(basis.lost_share_per_year)
        yield Fact("Scrapped", f"{share} of the nodes a year, to be replaced and not covered")
    if lost := basis.lost_nodes:
        names = first_names([each.node for each in lost], _MOST_NAMED)
        yield Fact("To replace", f"{names}: down for over {whole(basis.lost_after_days)} days")
