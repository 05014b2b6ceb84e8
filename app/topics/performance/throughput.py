"""How fast does training go, and what changes that?"""

from collections.abc import Iterator

from fleetgauge.analytics import Scope
from fleetgauge.analytics.performance.throughput import RunComparison, ThroughputReport, throughput
from fleetgauge.app.document.blocks import Block, Caveat, Paragraph, Verdict
from fleetgauge.app.topics.goodput import effective
from fleetgauge.app.topics.performance import Summary, effects, paces
from fleetgauge.app.wording import counted
from fleetgauge.warehouse import Warehouse

_SETUPS = "in a training_setups table"
_GAPS = {
    "gpus": "the GPUs are not known. Ingest job records, or the log with "
    "`fleetgauge ingest FILE --nodes N --gpus-per-node N`",
    "tokens": f"no tokens are logged. State global_batch and sequence_length {_SETUPS}",
    "flops": f"no TFLOP/s are logged. State parameters or flops_per_token {_SETUPS}",
    "platform": f"the platform is not known. State it in the inventory, or {_SETUPS}",
    "precision": f"the precision is not known. State it {_SETUPS}, or set assumed_precision",
    "peak": "no peak is known for {platform} in {precision}. Add it to catalogues/peaks.csv",
    "over_peak": "the TFLOP/s are over the peak of {platform} in {precision}, so the precision, "
    "the platform or the count of FLOPs is wrong",
}
_MOST_ASSUMPTIONS = 5


def blocks(
    report: ThroughputReport, by: str | None = None, pair: RunComparison | None = None
) -> list[Block]:
    """The whole report, or only the table `by` one grouping, or only one pair of runs."""
    if pair:
        return [*paces.comparison(pair), *_caveats(report)]
    if by and report.runs:
        return [paces.table(report, by, in_full=True), *_caveats(report)]
    answer = _answer(report)
    return [Verdict(answer), *_caveats(report), *(_evidence(report, answer) if report.runs else [])]


def _evidence(report: ThroughputReport, answer: str) -> Iterator[Block]:
    if (lead := _effective(report)) not in answer:
        yield Paragraph(lead)
    yield Paragraph(f"Effective throughput: {effective.MEANING}", "note")
    for each in report.comparisons:
        verdict, *evidence = paces.comparison(each)
        yield from evidence if verdict == Verdict(answer) else [verdict, *evidence]
    groupings = [] if _only_pair(report) else ["run", "platform"]
    groupings += ["software"] if len(report.software) > len(report.platforms) else []
    yield from (paces.table(report, by) for by in groupings)
    yield from effects.blocks(report)


def summary(warehouse: Warehouse, scope: Scope) -> Summary:
    report = throughput(warehouse, scope)
    return _answer(report), {
        "runs": len(report.runs),
        "effective": report.effective,
        "version_changes": effects.decided(report),
    }


def _caveats(report: ThroughputReport) -> Iterator[Caveat]:
    for each in report.assumptions[:_MOST_ASSUMPTIONS]:
        yield Caveat(f"Run {each.run_id}: {each.assumption}.")
    if (more := len(report.assumptions) - _MOST_ASSUMPTIONS) > 0:
        yield Caveat(f"{more:,} more such assumptions are in fct_attempt_throughput.")
    if estimated := sum(run.tflops_basis == "parameters" for run in report.runs):
        yield Caveat(
            f"The TFLOP/s of {counted(estimated, 'run')} are estimated as 6 FLOPs per parameter "
            "and token, which leaves out attention."
        )
    if runs := sum(run.is_precision_assumed and run.mfu is not None for run in report.runs):
        yield Caveat(f"The MFU of {counted(runs, 'run')} rests on the setting assumed_precision.")
    for gap in report.gaps:
        reason = _GAPS[gap.missing].format(platform=gap.platform, precision=gap.precision)
        yield Caveat(f"No MFU for {counted(gap.runs, 'run')}: {reason}.")


def _answer(report: ThroughputReport) -> str:
    if not report.runs:
        return "No step is timed. Ingest training or MLPerf logs, or a training_events table."
    if (pair := _only_pair(report)) and "model" not in pair.unlike:
        return paces.comparison_answer(pair)
    return f"{_effective(report)} {effects.largest_change(report)}".strip()


def _effective(report: ThroughputReport) -> str:
    return f"Effective throughput: {effective.summary(report.effective)}."


def _only_pair(report: ThroughputReport) -> RunComparison | None:
    """The comparison of two runs, if there is no other run."""
    return report.comparisons[0] if len(report.runs) == 2 and report.comparisons else None
