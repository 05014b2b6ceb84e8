"""Which links of the backend network flap, and does that stop jobs?"""

from collections.abc import Iterator
from functools import partial

from fleetgauge.analytics import Scope
from fleetgauge.analytics.performance.network import FlappingLink, Flaps, NetworkReport, network
from fleetgauge.app import wording
from fleetgauge.app.document.blocks import Block, Caveat, Chart, Paragraph, Table, Verdict
from fleetgauge.app.document.cells import Cell, estimate, number, rate, when, whole
from fleetgauge.app.topics.performance import Summary, charts
from fleetgauge.app.wording import UNKNOWN, counted
from fleetgauge.warehouse import Warehouse

_MEANING = (
    "A stop is an interruption or an unexplained failure of a job on several nodes, with no other "
    "cause on record. Interrupting flaps are those followed by one, less what chance gives."
)


def blocks(report: NetworkReport) -> Iterator[Block]:
    yield Verdict(_answer(report))
    if (total := report.total) and total.stops:
        yield Paragraph(
            f"Those flaps came before {counted(total.stops, 'distinct stop')}, of which "
            f"attribution puts {total.network_interruptions:,} down to the network."
        )
    yield from map(Caveat, _caveats(report))
    if total and total.judged:
        yield Paragraph(_MEANING, "note")
        yield Chart("", lambda: charts.flaps_and_stops(report.by_tier))
    for groups, keys in (
        (report.by_tier, ["tier"]),
        (report.by_building, ["building"]),
        (report.by_tier_and_building, ["tier", "building"]),
    ):
        yield Table.of(f"Flaps by {' and '.join(keys)}", (_group(each, keys) for each in groups))
    yield Table.of("The links that flap most", map(_link, report.worst_links))


def summary(warehouse: Warehouse, scope: Scope) -> Summary:
    report = network(warehouse, scope)
    days = {"observed_from": report.observed_from, "observed_to": report.observed_to}
    return _answer(report), {**days, "total": report.total}


def _answer(report: NetworkReport) -> str:
    if report.observed_from is None or report.observed_to is None:
        return "No link flap is on record for this period. Ingest a link_events table, or syslogs."
    days, total = counted((report.observed_to - report.observed_from).days, "day"), report.total
    if total is None:
        return f"No link of a switch or of a node in service flapped in {days}."
    lead = f"{counted(total.flaps, 'flap')} on {counted(total.links, 'link')} in {days}"
    if total.followed_by_a_stop is None:
        return f"{lead}. Whether they interrupted jobs is {UNKNOWN}: it needs job records."
    found = (
        f"{lead}. A job stopped after {total.followed_by_a_stop:,}, where chance gives "
        f"{total.by_chance:,.1f}"
    )
    limits = f"{total.interrupting_low:,.0f} to {total.interrupting_high:,.0f}"
    if not total.interrupting_low:
        return f"{found}, which does not show that any interrupted a job (95%: {limits})."
    return f"{found}: about {total.interrupting:,.0f} interrupted a job (95%: {limits})."


def _caveats(report: NetworkReport) -> Iterator[str]:
    total = report.total
    first, after, fewest = report.observed_from, report.observed_to, report.fewest_days
    if total and first and after and fewest and fewest < 0.9 * (after - first).days:
        yield (
            f"Some tiers or clusters are on record for only {counted(fewest, 'day')}. Each rate "
            "is over its own days, so compare rates and not counts."
        )
    if report.flaps_in_outages:
        flaps = counted(report.flaps_in_outages, "flap")
        yield f"Left out: {flaps} on nodes that were already out of service."
    if total and 0 < total.judged < total.flaps:
        yield (
            f"No job records cover {counted(total.flaps - total.judged, 'flap')}, so stops after "
            "them are not counted. Check the period, and the cluster of links between switches."
        )


def _group(each: Flaps, keys: list[str]) -> dict[str, Cell]:
    interrupting = each.interrupting, each.interrupting_low, each.interrupting_high
    return {
        **{key.capitalize(): wording.group(getattr(each, key)) for key in keys},
        "Flaps": whole(each.flaps),
        "Links": whole(each.links),
        "Per day (95%)": estimate(rate, each.per_day, each.per_day_low, each.per_day_high),
        "Then a stop": whole(each.followed_by_a_stop),
        "By chance": number(each.by_chance, ",.1f"),
        "Interrupting (95%)": estimate(partial(number, spec=",.0f"), *interrupting),
    }


def _link(each: FlappingLink) -> dict[str, Cell]:
    return {
        "Link": each.link,
        "Node": each.node or "",
        "Tier": each.tier or "",
        "Building": each.building or "",
        "Flaps": whole(each.flaps),
        "Days": whole(each.days),
        "Stops": whole(each.stops),
        "Last (UTC)": when(each.last_at),
    }
