"""The speed of training at the median step: by run, platform or software, or two runs compared."""

from collections.abc import Iterator
from dataclasses import replace

from fleetgauge.analytics.performance.throughput import Pace, RunComparison, ThroughputReport
from fleetgauge.app.document.blocks import Block, Paragraph, Table, Verdict, long_table
from fleetgauge.app.document.cells import Cell, number, percent, whole
from fleetgauge.app.wording import UNKNOWN

_MEASURES = {"tokens_per_gpu_s": "tokens/s", "tflops_per_gpu": "TFLOP/s"}
_STEPS = ("GPUs", "Steps", "Median step (s)")
_COLUMNS = {
    "run": ("Run", "Model", "Platform", "Software", "Precision", *_STEPS),
    "platform": ("Platform", "Precision", "Runs", "GPU-hours in steps"),
    "software": ("Platform", "Software", "Precision", "Runs", "GPU-hours in steps"),
}


def table(report: ThroughputReport, by: str, *, in_full: bool = False) -> Table:
    found = {"run": report.runs, "platform": report.platforms, "software": report.software}[by]
    title = f"At the median step, by {by}"
    if by != "run":
        found = sorted(found, key=lambda pace: (pace.platform or "~", pace.started_at))
        title += ": each with its own mix of jobs, so not like for like"
    header = (*_COLUMNS[by], "Tokens/s per GPU", "TFLOP/s per GPU", "MFU")

    def lay_out(paces: list[Pace]) -> Table:
        rows = [[figures[name] for name in header] for figures in map(_figures, paces)]
        return Table(title, header, rows, name=f"throughput by {by}")

    if in_full:
        return lay_out(found)
    return replace(long_table(found, lay_out), most_printed=10, rest=f"--by {by} lists them all")


def comparison(found: RunComparison) -> list[Block]:
    a, b = _figures(found.baseline), _figures(found.candidate)
    if found.baseline.status or found.candidate.status:
        a, b = a | _benchmark_figures(found.baseline), b | _benchmark_figures(found.candidate)
    names = [name for name in a if name != "Runs"]
    return [
        Verdict(comparison_answer(found)),
        Table.of("Side by side", ({"Figure": name, "A": a[name], "B": b[name]} for name in names)),
        *map(Paragraph, _likeness(found)),
    ]


def comparison_answer(found: RunComparison) -> str:
    if found.measure is None or found.per_gpu_ratio is None:
        needs = "tokens or TFLOP/s"
        if "model" in found.unlike:
            needs = "TFLOP/s, as their models differ"
        return f"The two runs share no figure per GPU: each needs its GPUs, and {needs}."
    ours, theirs = (getattr(run, found.measure) for run in (found.baseline, found.candidate))
    names = [
        f"{run.gpus:,} GPUs of {run.platform}" if run.gpus and run.platform else run.run_id
        for run in (found.baseline, found.candidate)
    ]
    if names[0] == names[1]:
        names = [found.baseline.run_id, found.candidate.run_id]
    return (
        f"Per GPU, {names[1]} ran at {found.per_gpu_ratio:.1%} of the speed of {names[0]}: "
        f"{whole(theirs).text} against {whole(ours).text} {_MEASURES[found.measure]}."
    )


def _likeness(found: RunComparison) -> Iterator[str]:
    groups = {"Alike": found.alike, "Not alike": found.unlike, "Not known for both": found.unknown}
    for label, facts in groups.items():
        if names := ["GPUs" if fact == "gpus" else fact.replace("_", " ") for fact in facts]:
            yield f"{label}: {', '.join(names)}."
    if "model" in found.unlike:
        yield "They train different models, so their tokens are not the same work."
    elif len(found.unlike) + len(found.unknown) > 1:
        yield "So the difference can't be put down to any one of these."
    if found.whole_job_ratio and "gpus" in found.unlike:
        yield f"As a whole job, B ran at {found.whole_job_ratio:.2f} times the speed of A."
    yield "One run a side gives no interval."


def _figures(pace: Pace) -> dict[str, Cell]:
    assumed = " (assumed)" if pace.is_precision_assumed else ""
    return {
        "Run": pace.run_id,
        "Model": pace.model or UNKNOWN,
        "Platform": pace.platform or UNKNOWN,
        "Software": pace.software or UNKNOWN,
        "Precision": (pace.precision or UNKNOWN) + assumed,
        "GPUs": whole(pace.gpus),
        "Global batch": whole(pace.global_batch),
        "Batch per GPU": number(_ratio(pace.global_batch, pace.gpus), "g"),
        "Sequence length": whole(pace.sequence_length),
        "Runs": whole(pace.runs),
        "GPU-hours in steps": whole(pace.gpu_hours),
        "Steps": whole(pace.steps),
        "Median step (s)": number(pace.step_s, ",.3f"),
        "Tokens/s per GPU": whole(pace.tokens_per_gpu_s),
        "TFLOP/s per GPU": whole(pace.tflops_per_gpu),
        "MFU": percent(pace.mfu, 1),
    }


def _benchmark_figures(run: Pace) -> dict[str, Cell]:
    return {
        "Status": run.status or UNKNOWN,
        "Nodes": whole(run.nodes),
        "Timed run (s)": number(run.timed_s or None, ",.3f"),
        "Of that, in steps": percent(_ratio(run.stepping_s, run.timed_s)),
        "Timed GPU-hours": whole((run.timed_s or 0) * (run.gpus or 0) / 3600 or None),
    }


def _ratio(top: float | None, bottom: float | None) -> float | None:
    return top / bottom if top and bottom else None
