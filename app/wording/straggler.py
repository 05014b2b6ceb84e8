"""Stragglers and slow jobs in words."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from fleetgauge.app import wording

if TYPE_CHECKING:
    from fleetgauge.analytics.performance.job_pace import JobPace, SlowJob
    from fleetgauge.analytics.performance.stragglers import Straggler

MOST_JOBS = 10
HEADER = (
    *("Node", "Cluster", "State", "From", "Last slow", "Step time", "Slow attempts", "Good"),
    *("GPU-hours lost", "Layer", "Other evidence"),
)
JOB_HEADER = (
    *("Job", "Cluster", "Name", "GPUs", "Started", "Slow in", "Median s", "Expected s", "P99 s"),
    *("Expected P99 s", "Baseline from", "GPU-hours lost", "Cause"),
)
_MOST_NAMES = 4
# The bar of evidence can't be met with fewer.
_FEWEST_ATTEMPTS = 4


def answer(found: Sequence["Straggler"], pace: "JobPace") -> str:
    if not found and (missing := _missing_input(pace)):
        return f"Stragglers can't be looked for: {missing}."
    among = f"{wording.counted(pace.searched, 'attempt')} with a baseline"
    if not found:
        return f"No straggler among {among}."
    losses = [each.slowdown_gpu_hours for each in found if each.slowdown_gpu_hours is not None]
    return (
        f"{wording.counted(len(found), 'straggler')} among {among}, "
        f"{sum(each.is_open for each in found):,} still slow. GPU-hours lost to them in all: "
        f"{wording.whole(sum(losses) if losses else None)}."
    )


def _missing_input(pace: "JobPace") -> str | None:
    if not pace.timed:
        return "no step times; ingest training logs or a training_events table, with job records"
    if not pace.compared:
        return "no two timed attempts share a name and size; set baseline_step_seconds"
    if not pace.searched:
        return "no attempt has both a like run and its nodes on record; ingest sacct with NodeList"
    if pace.searched < _FEWEST_ATTEMPTS:
        return f"only {wording.counted(pace.searched, 'attempt')} with a baseline; ingest more logs"
    return None


def jobs_answer(pace: "JobPace") -> str:
    tails = (
        f"{pace.slow_tails:,} of {pace.tails_compared:,} at the 99th percentile"
        if pace.tails_compared
        else "none logged enough rows to judge its 99th percentile"
    )
    return (
        f"{pace.slow:,} of {wording.counted(pace.compared, 'attempt')} ran slow in the median "
        f"step, and {tails}."
    )


def rows(found: Sequence["Straggler"]) -> list[tuple[str, ...]]:
    return [
        (
            *(_who(each), each.cluster, "still slow" if each.is_open else "over"),
            *(f"{each.started_at:%Y-%m-%d}", f"{each.last_slow_at:%Y-%m-%d}"),
            *(f"+{each.step_ratio - 1:.0%}", f"{each.slow_attempts:,}", f"{each.good_attempts:,}"),
            *(wording.whole(each.slowdown_gpu_hours), each.layer, _other_evidence(each)),
        )
        for each in found
    ]


def _who(found: "Straggler") -> str:
    more = len(found.nodes) - _MOST_NAMES
    names = ", ".join(found.nodes[:_MOST_NAMES]) + (f" and {more:,} more" if more > 0 else "")
    return found.node or f"one of {names}"


def _other_evidence(found: "Straggler") -> str:
    signs = []
    if found.throttle_cause:
        clock = f", down to {found.clock_ratio:.0%} of the usual clock" if found.clock_ratio else ""
        signs.append(f"throttled ({found.throttle_cause}{clock})")
    if found.failed_test:
        runs = wording.counted(found.failed_tests + found.passed_tests, "test")
        signs.append(f"bad in {found.failed_tests:,} of {runs}, such as {found.failed_test}")
    elif found.passed_tests:
        signs.append(f"passed {wording.counted(found.passed_tests, 'test')}")
    return "; ".join(signs) or "none"


def inseparable(found: "Straggler") -> str:
    return f"It is {_who(found)}, but the data can't say which. " + (
        "To find out, run these and ingest their output:"
        if found.next_tests
        else "Run the same job on each half of them; --json names them all."
    )


def job_rows(jobs: Sequence["SlowJob"]) -> list[tuple[str, ...]]:
    return [
        (
            *(each.job_id, each.cluster, each.job_name or "", wording.whole(each.gpus)),
            *(f"{each.started_at:%Y-%m-%d %H:%M}", "median" if each.is_slow else "tail"),
            *map(wording.rate, (each.median_s, each.baseline_s, each.p99_s)),
            wording.rate(each.p99_s and each.expected_p99_s),
            each.baseline_from.replace("_", " "),
            *(wording.whole(each.slowdown_gpu_hours), each.cause or wording.UNKNOWN),
        )
        for each in jobs
    ]


def caveats(found: Sequence["Straggler"], pace: "JobPace") -> Iterator[str]:
    if pace.searched and (unused := pace.timed - pace.searched):
        yield (
            f"{wording.counted(unused, 'timed attempt')} had no like job, stated figure or list of "
            "nodes, and so could show no straggler."
        )
    for each in found:
        if (each.excess_gpu_hours or 0) > 2 * (each.slowdown_gpu_hours or 0):
            yield (
                f"Most like jobs held {_who(each)}, so their baseline is slow too. Against the "
                f"fastest it cost {wording.whole(each.excess_gpu_hours)} GPU-hours; set "
                "baseline_step_seconds for the ledger to show that."
            )
