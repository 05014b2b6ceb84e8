"""Throughput in sentences, for the command and the page."""

from fleetgauge.analytics.performance.throughput import (
    Contrast,
    RunComparison,
    SpreadCost,
    ThroughputReport,
    VersionChange,
)
from fleetgauge.analytics.performance.throughput.report import Gap
from fleetgauge.app.wording import counted, effective, percent, whole

NOTHING = "No timed training steps. Ingest training or MLPerf logs, or a training_events table."
FACTS = {
    "model": "model",
    "sequence_length": "sequence length",
    "platform": "platform",
    "gpus": "GPUs",
    "global_batch": "global batch",
    "precision": "precision",
    "software": "software",
}
_MEASURES = {"tokens_per_gpu_s": "tokens/s", "tflops_per_gpu": "TFLOP/s"}
_SETUPS = "in a training_setups table"
_GAPS = {
    "gpus": "the GPUs are not known. Ingest job records, or give --nodes and --gpus-per-node",
    "tokens": f"no tokens are logged. State global_batch and sequence_length {_SETUPS}",
    "flops": f"no TFLOP/s are logged. State parameters or flops_per_token {_SETUPS}",
    "platform": f"the platform is not known. State it in the inventory, or {_SETUPS}",
    "precision": f"the precision is not known. State it {_SETUPS}, or set assumed_precision",
    "peak": "no peak is known for {platform} in {precision}. Add it to catalogues/peaks.csv",
    "over_peak": "the TFLOP/s are over the peak of {platform} in {precision}, so the precision, "
    "the platform or the count of FLOPs is wrong",
}
_MOST_ASSUMPTIONS = 5


def answer(report: ThroughputReport) -> str:
    if not report.runs:
        return NOTHING
    pair = report.comparisons[0] if len(report.runs) == 2 and report.comparisons else None
    if pair and "model" not in pair.unlike:
        return comparison(pair)
    lead = f"Effective throughput: {effective.summary(report.effective)}."
    changed = [each for each in report.version_changes if each.verdict != "undecided"]
    if not changed:
        return lead
    largest = max(changed, key=lambda each: abs(each.speed.ratio - 1))
    more = f" It is the largest of {len(changed):,} changes of level." if len(changed) > 1 else ""
    return f"{lead} {version_change(largest)}{more}"


def version_change(found: VersionChange) -> str:
    where = f" on {found.platform}" if found.platform else ""
    also = ", ".join(found.speed.inseparable_from)
    return (
        f"Like runs{where} are {percent(abs(found.speed.ratio - 1), 1)} {found.verdict} with "
        f"{found.component} {found.candidate} than with {found.baseline} "
        f"(95%: {interval(found.speed)}){f', but the {also} changed with it' if also else ''}."
    )


def comparison(found: RunComparison) -> str:
    if found.measure is None or found.per_gpu_ratio is None:
        needs = (
            "TFLOP/s, as their models differ" if "model" in found.unlike else "tokens or TFLOP/s"
        )
        return f"The two runs share no figure per GPU: each needs its GPUs, and {needs}."
    ours, theirs = (getattr(run, found.measure) for run in (found.baseline, found.candidate))
    names = [
        f"{run.gpus:,} GPUs of {run.platform}" if run.gpus and run.platform else run.run_id
        for run in (found.baseline, found.candidate)
    ]
    if names[0] == names[1]:
        names = [found.baseline.run_id, found.candidate.run_id]
    return (
        f"Per GPU, {names[1]} ran at {percent(found.per_gpu_ratio, 1)} of the speed of {names[0]}: "
        f"{whole(theirs)} against {whole(ours)} {_MEASURES[found.measure]}."
    )


def likeness(found: RunComparison) -> list[str]:
    lines = [
        f"{label}: {', '.join(FACTS[fact] for fact in facts)}."
        for label, facts in (
            ("Alike", found.alike),
            ("Not alike", found.unlike),
            ("Not known for both", found.unknown),
        )
        if facts
    ]
    if "model" in found.unlike:
        lines.append("They train different models, so their tokens are not the same work.")
    elif len(found.unlike) + len(found.unknown) > 1:
        lines.append("So the difference can't be put down to any one of these.")
    if found.whole_job_ratio and "gpus" in found.unlike:
        lines.append(f"As a whole job, B ran at {found.whole_job_ratio:.2f} times the speed of A.")
    return [*lines, "One run a side gives no interval."]


def change(ratio: float) -> str:
    return f"{ratio - 1:+.1%}"


def interval(found: Contrast) -> str:
    if found.low is None or found.high is None:
        return "too few runs"
    return f"{change(found.low)} to {change(found.high)}"


def lost(found: SpreadCost) -> str:
    low, high = found.gpu_hours_lost_low, found.gpu_hours_lost_high
    limits = "" if low is None or high is None else f" ({low:,.0f} to {high:,.0f})"
    return f"{found.gpu_hours_lost:,.0f}{limits}"


def caveats(report: ThroughputReport) -> list[str]:
    lines = [f"Run {a.run_id}: {a.assumption}." for a in report.assumptions[:_MOST_ASSUMPTIONS]]
    if (more := len(report.assumptions) - _MOST_ASSUMPTIONS) > 0:
        lines.append(f"{more:,} more such assumptions are in fct_attempt_throughput.")
    if estimated := sum(run.tflops_basis == "parameters" for run in report.runs):
        lines.append(
            f"The TFLOP/s of {counted(estimated, 'run')} are estimated as 6 FLOPs per parameter "
            "and token, which leaves out attention."
        )
    if assumed := sum(run.is_precision_assumed and run.mfu is not None for run in report.runs):
        lines.append(
            f"The MFU of {counted(assumed, 'run')} rests on the setting assumed_precision."
        )
    return lines + [_gap(gap) for gap in report.gaps]


def _gap(gap: Gap) -> str:
    reason = _GAPS[gap.missing].format(platform=gap.platform, precision=gap.precision)
    return f"No MFU for {counted(gap.runs, 'run')}: {reason}."
