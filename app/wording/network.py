"""Flaps of the backend network in words, for the command and the page."""

from collections.abc import Sequence

from fleetgauge.analytics.performance.network import Flaps, NetworkReport
from fleetgauge.app.wording import UNKNOWN, counted, rate, rate_interval, whole

NOTHING = "No link flap is on record for this period. Ingest a link_events table, or syslogs."
MEANING = (
    "A stop is an interruption or an unexplained failure of a job on several nodes, with no other "
    "cause on record. Interrupting flaps are those followed by one, less what chance gives."
)
LINK_HEADER = ("Link", "Node", "Tier", "Building", "Flaps", "Days", "Stops", "Last (UTC)")
_FIGURES = ("Flaps", "Links", "Per day (95%)", "Then a stop", "By chance", "Interrupting (95%)")


def answer(report: NetworkReport) -> str:
    if report.observed_from is None or report.observed_to is None:
        return NOTHING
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


def stops(total: Flaps) -> str | None:
    if not total.stops:
        return None
    return (
        f"Those flaps came before {counted(total.stops, 'distinct stop')}, of which attribution "
        f"puts {total.network_interruptions:,} down to the network."
    )


def table(groups: list[Flaps], *names: str) -> tuple[Sequence[str], list[Sequence[str]]]:
    """`names` are `tier`, `building` or both."""
    rows: list[Sequence[str]] = [
        [*(getattr(group, name) or f"({UNKNOWN})" for name in names), *_figures(group)]
        for group in groups
    ]
    return (*(name.capitalize() for name in names), *_FIGURES), rows


def link_rows(report: NetworkReport) -> list[Sequence[str]]:
    return [
        (
            *(each.link, each.node or "", each.tier or "", each.building or ""),
            *(whole(each.flaps), whole(each.days), whole(each.stops)),
            f"{each.last_at:%Y-%m-%d %H:%M}",
        )
        for each in report.worst_links
    ]


def caveats(report: NetworkReport) -> list[str]:
    lines, total = [], report.total
    first, after, fewest = report.observed_from, report.observed_to, report.fewest_days
    if total and first and after and fewest and fewest < 0.9 * (after - first).days:
        lines.append(
            f"Some tiers or clusters are on record for only {counted(fewest, 'day')}. Each rate "
            "is over its own days, so compare rates and not counts."
        )
    if report.flaps_in_outages:
        flaps = counted(report.flaps_in_outages, "flap")
        lines.append(f"Left out: {flaps} on nodes that were already out of service.")
    if total and 0 < total.judged < total.flaps:
        lines.append(
            f"No job records cover {counted(total.flaps - total.judged, 'flap')}, so stops after "
            "them are not counted. Check the period, and the cluster of links between switches."
        )
    return lines


def _figures(group: Flaps) -> list[str]:
    per_day = f"{rate(group.per_day)} ({rate_interval(group.per_day_low, group.per_day_high)})"
    counts = [whole(group.flaps), whole(group.links), per_day]
    if group.followed_by_a_stop is None:
        return [*counts, *[UNKNOWN] * 3]
    limits = f"{group.interrupting_low:,.0f} to {group.interrupting_high:,.0f}"
    return [
        *counts,
        whole(group.followed_by_a_stop),
        f"{group.by_chance:,.1f}",
        f"{group.interrupting:,.0f} ({limits})",
    ]
