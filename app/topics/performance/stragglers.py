"""Which nodes hold jobs back, and which jobs ran slow?"""

from collections.abc import Iterator, Sequence

from fleetgauge.analytics import Scope
from fleetgauge.analytics.performance.job_pace import JobPace, SlowJob, job_pace
from fleetgauge.analytics.performance.stragglers import Straggler, stragglers
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Block, Caveat, Lines, Paragraph, Table, Verdict
from fleetgauge.app.topics.performance import Summary
from fleetgauge.app.wording import UNKNOWN, counted, first_names, whole
from fleetgauge.warehouse import Warehouse

_MOST_NAMES = 4
# With fewer attempts, no node can pass the test of significance.
_FEWEST_ATTEMPTS = 4


def blocks(found: Sequence[Straggler], pace: JobPace) -> Iterator[Block]:
    yield Verdict(_answer(found, pace))
    yield from map(Caveat, _caveats(found, pace))
    note = "Each slow spell that touches the period is shown whole."
    yield Table.of("", map(_straggler, found), name="stragglers", note=note)
    for each in found:
        if each.is_open and not each.node:
            yield Paragraph(_how_to_tell_apart(each))
            yield Lines("", each.next_tests)
    if any(each.is_open and each.node for each in found):
        yield Paragraph("To keep jobs off them, see `fleetgauge actions` or the Hardware page.")
    if pace.compared:
        yield Verdict(_jobs_answer(pace))
    note = f"The costliest {len(pace.slow_jobs):,}. The table `mart_job_pace` has them all."
    yield Table.of("", map(_job, pace.slow_jobs), name="slow jobs", note=note)


def summary(warehouse: Warehouse, scope: Scope) -> Summary:
    found, pace = stragglers(warehouse, scope), job_pace(warehouse, scope, most_jobs=0)
    return _answer(found, pace), figures(found, pace)


def figures(found: Sequence[Straggler], pace: JobPace) -> dict[str, object]:
    attempts = {name: count for name, count in vars(pace).items() if name != "slow_jobs"}
    return {"stragglers": found, "attempts": attempts}


def _answer(found: Sequence[Straggler], pace: JobPace) -> str:
    if not found and (missing := _missing_input(pace)):
        return f"Stragglers can't be looked for: {missing}."
    among = f"{counted(pace.searched, 'attempt')} with a baseline"
    if not found:
        return f"No straggler among {among}."
    losses = [each.slowdown_gpu_hours for each in found if each.slowdown_gpu_hours is not None]
    return (
        f"{counted(len(found), 'straggler')} among {among}, "
        f"{sum(each.is_open for each in found):,} still slow. GPU-hours lost to them in all: "
        f"{whole(sum(losses) if losses else None)}."
    )


def _missing_input(pace: JobPace) -> str | None:
    if not pace.timed:
        return "no step times; ingest training logs or a training_events table, with job records"
    if not pace.compared:
        return "no two timed attempts share a name and size; set baseline_step_seconds"
    if not pace.searched:
        return "no attempt has both a like run and its nodes on record; ingest sacct with NodeList"
    if pace.searched < _FEWEST_ATTEMPTS:
        return f"only {counted(pace.searched, 'attempt')} with a baseline; ingest more logs"
    return None


def _jobs_answer(pace: JobPace) -> str:
    tails = (
        f"{pace.slow_tails:,} of {pace.tails_compared:,} at the 99th percentile"
        if pace.tails_compared
        else "none logged enough rows to judge its 99th percentile"
    )
    return (
        f"{pace.slow:,} of {counted(pace.compared, 'attempt')} ran slow in the median "
        f"step, and {tails}."
    )


def _straggler(each: Straggler) -> dict[str, cells.Cell]:
    return {
        "Node": _who(each),
        "Cluster": each.cluster,
        "State": "still slow" if each.is_open else "over",
        "From": cells.when(each.started_at.date()),
        "Last slow": cells.when(each.last_slow_at.date()),
        "Step time": cells.signed(100 * (each.step_ratio - 1), 0, "%"),
        "Slow attempts": cells.whole(each.slow_attempts),
        "Good": cells.whole(each.good_attempts),
        "GPU-hours lost": cells.whole(each.slowdown_gpu_hours),
        "Layer": each.layer,
        "Other evidence": _other_evidence(each),
    }


def _who(found: Straggler) -> str:
    return found.node or f"one of {first_names(found.nodes, _MOST_NAMES)}"


def _other_evidence(found: Straggler) -> str:
    signs = []
    if found.throttle_cause:
        clock = f", down to {found.clock_ratio:.0%} of the usual clock" if found.clock_ratio else ""
        signs.append(f"throttled ({found.throttle_cause}{clock})")
    if found.failed_test:
        runs = counted(found.failed_tests + found.passed_tests, "test")
        signs.append(f"bad in {found.failed_tests:,} of {runs}, such as {found.failed_test}")
    elif found.passed_tests:
        signs.append(f"passed {counted(found.passed_tests, 'test')}")
    return "; ".join(signs) or "none"


def _how_to_tell_apart(found: Straggler) -> str:
    return f"It is {_who(found)}, but the data can't say which. " + (
        "To find out, run these and ingest their output:"
        if found.next_tests
        else "Run the same job on each half of them; "
        "`fleetgauge performance stragglers --json` names them all."
    )


def _job(each: SlowJob) -> dict[str, cells.Cell]:
    return {
        "Job": each.job_id,
        "Cluster": each.cluster,
        "Name": each.job_name or "",
        "GPUs": cells.whole(each.gpus),
        "Started": cells.when(each.started_at),
        "Slow in": "median" if each.is_slow else "tail",
        "Median s": cells.rate(each.median_s),
        "Expected s": cells.rate(each.baseline_s),
        "P99 s": cells.rate(each.p99_s),
        "Expected P99 s": cells.rate(each.p99_s and each.expected_p99_s),
        "Baseline from": each.baseline_from.replace("_", " "),
        "GPU-hours lost": cells.whole(each.slowdown_gpu_hours),
        "Cause": each.cause or UNKNOWN,
    }


def _caveats(found: Sequence[Straggler], pace: JobPace) -> Iterator[str]:
    if pace.searched and (unused := pace.timed - pace.searched):
        yield (
            f"{counted(unused, 'timed attempt')} had no like job, stated figure or list of "
            "nodes, and so could show no straggler."
        )
    for each in found:
        if (each.excess_gpu_hours or 0) > 2 * (each.slowdown_gpu_hours or 0):
            yield (
                f"Most like jobs held {_who(each)}, so their baseline is slow too. Against the "
                f"fastest it cost {whole(each.excess_gpu_hours)} GPU-hours; set "
                "baseline_step_seconds for the ledger to show that."
            )
