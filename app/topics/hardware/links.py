"""Which NVLinks are degraded, and which parts do they point to?"""

from collections.abc import Iterator

from fleetgauge.analytics.hardware.links import Link, LinkHealth, Part
from fleetgauge.app.document.blocks import Block, Caveat, Table, Verdict
from fleetgauge.app.document.cells import Cell, Phrase, number, when, whole
from fleetgauge.app.wording import UNKNOWN, counted

_HOW_TO_COLLECT = (
    "ingest `nvidia-smi nvlink -e` from each node daily, or DCGM's NVLink error fields"
)


def blocks(found: LinkHealth, most_printed: int | None = None) -> list[Block]:
    rest = "--state degraded --state suspect lists them all"
    return [
        Verdict(_answer(found)),
        *map(Caveat, _caveats(found)),
        Table.of("", map(_part, found.parts), name="link parts"),
        Table.of("", map(_link, found.links), name="links", most_printed=most_printed, rest=rest),
    ]


def _answer(found: LinkHealth) -> str:
    counts = found.by_state
    if found.as_of is None:
        return f"NVLink health is unknown: {_HOW_TO_COLLECT}."
    others = ", ".join(f"{n:,} {state}" for state, n in counts.items() if n and state != "degraded")
    if degraded := counts["degraded"]:
        lead = (
            f"{counted(degraded, 'degraded link')}, pointing to {counted(len(found.parts), 'part')}"
        )
    elif counts["healthy"]:
        lead = "No degraded link"
    else:
        lead = "Too little data to call any link healthy or degraded"
    return f"{lead}, as of {found.as_of}" + (f": {others}." if others else ".")


def _caveats(found: LinkHealth) -> Iterator[str]:
    """What was not seen, so that a short list doesn't pass for a healthy fabric."""
    if found.as_of is None:
        return
    for why, links in found.unknown_because.items():
        yield f"{counted(links, 'link')} can't be judged: {why}."
    if found.gpus_unread or not found.gpus_read:
        gpus = found.gpus_read + found.gpus_unread
        share = f"{found.gpus_unread:,} of {gpus:,} GPUs have no" if gpus else "No GPU has a"
        yield f"{share} recent NVLink counter; {_HOW_TO_COLLECT}."
    if found.gpu_totals:
        yield f"For {counted(found.gpu_totals, 'GPU')}, the total of all links counts as one."
    if found.from_logs_only:
        yield f"Known only from Xids: {counted(found.from_logs_only, 'link')}."


def _part(each: Part) -> dict[str, Cell]:
    return {
        "Likely part": each.part,
        "Where": each.place,
        "Cluster": each.cluster,
        "Links": whole(each.links),
        "Nodes": whole(len(each.nodes)),
        "Link numbers": " ".join(each.link_numbers) or UNKNOWN,
    }


def _link(each: Link) -> dict[str, Cell]:
    return {
        "State": each.state,
        "Node": each.node,
        "GPU": each.gpu or "",
        "Link": each.link or "all",
        "Bad days": _bad_days(each),
        "Last": when(each.last_bad_day),
        "Recoveries": _recoveries(each),
        "Errors": whole(each.errors),
        "Worst BER": number(each.worst_ber, ".1g"),
        "Xids": whole(each.xids) if each.xids else "",
    }


def _bad_days(link: Link) -> Cell:
    if link.days_judged >= max(link.bad_days, 1):
        return Phrase(link.bad_days, f"{link.bad_days} of {link.days_judged}")
    return whole(link.bad_days or None)


def _recoveries(link: Link) -> Cell:
    if link.state == "suspect" and not link.bad_days:
        return Phrase(link.recoveries_total, f"{whole(link.recoveries_total).text} since reset")
    return whole(link.recoveries)
