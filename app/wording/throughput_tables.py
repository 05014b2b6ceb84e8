"""Throughput in tables, for the command and the page."""

from collections.abc import Callable, Sequence

from fleetgauge.analytics.performance.throughput import (
    Contrast,
    Pace,
    RunComparison,
    ThroughputReport,
    VersionChange,
)
from fleetgauge.app.wording import UNKNOWN, percent, whole
from fleetgauge.app.wording.table import Table
from fleetgauge.app.wording.throughput import change, interval, lost


def _precision(pace: Pace) -> str:
    return (pace.precision or UNKNOWN) + (" (assumed)" if pace.is_precision_assumed else "")


def _ratio(top: float | None, bottom: float | None) -> float | None:
    return top / bottom if top and bottom else None


_CELLS: dict[str, Callable[[Pace], str]] = {
    "Run": lambda pace: pace.run_id,
    "Model": lambda pace: pace.model or UNKNOWN,
    "Platform": lambda pace: pace.platform or UNKNOWN,
    "Software": lambda pace: pace.software or UNKNOWN,
    "Precision": _precision,
    "GPUs": lambda pace: whole(pace.gpus),
    "Global batch": lambda pace: whole(pace.global_batch),
    "Batch per GPU": lambda p: f"{r:g}" if (r := _ratio(p.global_batch, p.gpus)) else UNKNOWN,
    "Sequence length": lambda pace: whole(pace.sequence_length),
    "Runs": lambda pace: whole(pace.runs),
    "GPU-hours in steps": lambda pace: whole(pace.gpu_hours),
    "Steps": lambda pace: whole(pace.steps),
    "Median step (s)": lambda pace: f"{pace.step_s:,.3f}",
    "Tokens/s per GPU": lambda pace: whole(pace.tokens_per_gpu_s),
    "TFLOP/s per GPU": lambda pace: whole(pace.tflops_per_gpu),
    "MFU": lambda pace: percent(pace.mfu, 1),
}
_BENCHMARK_CELLS: dict[str, Callable[[Pace], str]] = {
    "Status": lambda pace: pace.status or UNKNOWN,
    "Nodes": lambda pace: whole(pace.nodes),
    "Timed run (s)": lambda pace: f"{pace.timed_s:,.3f}" if pace.timed_s else UNKNOWN,
    "Of that, in steps": lambda pace: percent(_ratio(pace.stepping_s, pace.timed_s)),
    "Timed GPU-hours": lambda p: whole(p.timed_s * p.gpus / 3600 if p.timed_s and p.gpus else None),
}
_FIGURES = ("Tokens/s per GPU", "TFLOP/s per GPU", "MFU")
_COLUMNS = {
    "run": (
        "Run",
        "Model",
        "Platform",
        "Software",
        "Precision",
        "GPUs",
        "Steps",
        "Median step (s)",
    ),
    "platform": ("Platform", "Precision", "Runs", "GPU-hours in steps"),
    "software": ("Platform", "Software", "Precision", "Runs", "GPU-hours in steps"),
}


def pace_table(report: ThroughputReport, by: str) -> Table:
    found = {"run": report.runs, "platform": report.platforms, "software": report.software}[by]
    if by != "run":
        found = sorted(found, key=lambda pace: (pace.platform or "~", pace.started_at))
    header = (*_COLUMNS[by], *_FIGURES)
    rows: list[Sequence[str]] = [[_CELLS[name](pace) for name in header] for pace in found]
    mix = "" if by == "run" else ": each with its own mix of jobs, so not like for like"
    return Table(f"At the median step, by {by}{mix}", header, rows)


def comparison_table(found: RunComparison) -> Table:
    runs = found.baseline, found.candidate
    cells = {name: cell for name, cell in _CELLS.items() if name != "Runs"}
    cells |= _BENCHMARK_CELLS if any(run.status for run in runs) else {}
    rows: list[Sequence[str]] = [[name, *map(cell, runs)] for name, cell in cells.items()]
    return Table("Side by side", ("Figure", "A", "B"), rows)


def effect_tables(report: ThroughputReport) -> list[Table]:
    return [version_table(report), scaling_table(report), spread_table(report)]


def version_table(report: ThroughputReport) -> Table:
    return Table(
        "Changes of level between versions, like for like",
        ("Platform", "Component", "From", "To", "Speed", "95% interval", "Runs", "Verdict"),
        [
            (
                *(each.platform or UNKNOWN, each.component, each.baseline, each.candidate),
                *(
                    change(each.speed.ratio),
                    interval(each.speed),
                    _runs(each.speed),
                    _verdict(each),
                ),
            )
            for each in report.version_changes
        ],
        note="It needs runs of one name and size on two versions, from a training_setups or a "
        "firmware table.",
    )


def _verdict(found: VersionChange) -> str:
    """Among many intervals, one in twenty misses "no change" by luck."""
    low, high = found.speed.low, found.speed.high
    is_clear_alone = low is not None and high is not None and not low <= 1 <= high
    is_outvoted = found.verdict == "undecided" and is_clear_alone
    return "undecided, among so many" if is_outvoted else found.verdict


def scaling_table(report: ThroughputReport) -> Table:
    return Table(
        "Scaling efficiency: speed per GPU, against the smallest size",
        ("Platform", "Model", "From GPUs", "To GPUs", "Efficiency", "95% interval", "Runs"),
        [
            (
                *(each.platform or UNKNOWN, each.model, whole(each.base_gpus), whole(each.gpus)),
                *(percent(each.efficiency.ratio, 1), _shares(each.efficiency)),
                _runs(each.efficiency),
            )
            for each in sorted(report.scaling, key=lambda each: -each.gpus / each.base_gpus)
        ],
        note="It needs one model on one platform at two sizes, with tokens or TFLOP/s.",
    )


def spread_table(report: ThroughputReport) -> Table:
    return Table(
        "Spread over more blocks than needed, against like runs that were packed",
        ("Platform", "Speed", "95% interval", "Runs", "GPU-hours spread", "GPU-hours lost"),
        [
            (
                *(each.platform or UNKNOWN, change(each.speed.ratio), interval(each.speed)),
                *(_runs(each.speed), whole(each.spread_gpu_hours), lost(each)),
            )
            for each in report.spread
        ],
        note="It needs each node's block or NVLink domain, and like runs placed both ways.",
    )


def _shares(found: Contrast) -> str:
    if found.low is None:
        return interval(found)
    return f"{percent(found.low, 1)} to {percent(found.high, 1)}"


def _runs(found: Contrast) -> str:
    text = f"{found.baseline_runs:,} and {found.candidate_runs:,}"
    if found.runs_set_aside:
        text += f", {found.runs_set_aside:,} set aside"
    if found.inseparable_from:
        text += f"; {', '.join(found.inseparable_from)} changed too"
    return text
