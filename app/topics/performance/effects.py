"""What do versions, job size and placement do to the speed of training?"""

from collections.abc import Iterator
from functools import partial

from fleetgauge.analytics.performance import throughput
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Block, Chart, Heading, Paragraph
from fleetgauge.app.document.cells import Cell
from fleetgauge.app.topics.performance import charts, short_table
from fleetgauge.app.wording import UNKNOWN


def blocks(report: throughput.ThroughputReport) -> Iterator[Block]:
    yield from _effect(
        "Changes of level between versions, like for like",
        [_version_change(each) for each in report.version_changes],
        "runs of one name and size on two versions, from a training_setups or a firmware table",
    )
    if report.version_changes:
        yield Chart("", lambda: charts.version_changes(report.version_changes))
    yield from _effect(
        "Scaling efficiency: speed per GPU, against the smallest size",
        [_scaling(each) for each in sorted(report.scaling, key=lambda s: -s.gpus / s.base_gpus)],
        "one model on one platform at two sizes, with tokens or TFLOP/s",
    )
    yield from _effect(
        "Spread over more blocks than needed, against like runs that were packed",
        [_spread(each) for each in report.spread],
        "each node's block or NVLink domain, and like runs placed both ways",
    )


def decided(report: throughput.ThroughputReport) -> list[throughput.VersionChange]:
    return [each for each in report.version_changes if each.verdict != "undecided"]


def largest_change(report: throughput.ThroughputReport) -> str:
    """Empty if no version is known to have changed the speed."""
    if not (changes := decided(report)):
        return ""
    found = max(changes, key=lambda each: abs(each.speed.ratio - 1))
    where = f" on {found.platform}" if found.platform else ""
    also = ", ".join(found.speed.inseparable_from)
    return (
        f"Like runs{where} are {abs(found.speed.ratio - 1):.1%} {found.verdict} with "
        f"{found.component} {found.candidate} than with {found.baseline} "
        f"(95%: {cells.text_of(_interval(found.speed, _change))})"
        + (f", but the {also} changed with it." if also else ".")
        + (f" It is the largest of {len(changes):,} changes of level." if changes[1:] else "")
    )


def _effect(title: str, rows: list[dict[str, Cell]], needs: str) -> list[Block]:
    body = short_table(title, rows) if rows else Paragraph(f"Unknown. It needs {needs}.")
    return [Heading(title), body]


def _version_change(each: throughput.VersionChange) -> dict[str, Cell]:
    # One interval in twenty misses "no change" by luck, so the verdict allows for their number.
    low, high, verdict = each.speed.low, each.speed.high, each.verdict
    if verdict == "undecided" and low is not None and high is not None and not low <= 1 <= high:
        verdict = "undecided, among so many"
    return {
        "Platform": each.platform or UNKNOWN,
        "Component": each.component,
        "From": each.baseline,
        "To": each.candidate,
        **_contrast("Speed", each.speed, _change),
        "Verdict": verdict,
    }


def _scaling(each: throughput.Scaling) -> dict[str, Cell]:
    return {
        "Platform": each.platform or UNKNOWN,
        "Model": each.model,
        "From GPUs": cells.whole(each.base_gpus),
        "To GPUs": cells.whole(each.gpus),
        **_contrast("Efficiency", each.efficiency, partial(cells.percent, decimals=1)),
    }


def _spread(each: throughput.SpreadCost) -> dict[str, Cell]:
    lost = each.gpu_hours_lost, each.gpu_hours_lost_low, each.gpu_hours_lost_high
    return {
        "Platform": each.platform or UNKNOWN,
        **_contrast("Speed", each.speed, _change),
        "GPU-hours spread": cells.whole(each.spread_gpu_hours),
        "GPU-hours lost": cells.estimate(partial(cells.number, spec=",.0f"), *lost),
    }


def _contrast(name: str, found: throughput.Contrast, write: cells.Write) -> dict[str, Cell]:
    runs = f"{found.baseline_runs:,} and {found.candidate_runs:,}"
    if found.runs_set_aside:
        runs += f", {found.runs_set_aside:,} set aside"
    if found.inseparable_from:
        runs += f"; {', '.join(found.inseparable_from)} changed too"
    return {name: write(found.ratio), "95% interval": _interval(found, write), "Runs": runs}


def _interval(found: throughput.Contrast, write: cells.Write) -> Cell:
    return "too few runs" if found.low is None else cells.span(write, found.low, found.high)


def _change(ratio: float | None) -> cells.Number:
    return cells.number(None if ratio is None else 100 * (ratio - 1), "+.1f", "%")
