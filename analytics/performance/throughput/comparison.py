"""Two runs side by side, per GPU, with what is and isn't alike."""

from dataclasses import dataclass

from fleetgauge.analytics.performance.throughput.paces import Pace, paces
from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import UsageError, Warehouse

_FACTS = ("model", "sequence_length", "platform", "gpus", "global_batch", "precision", "software")
_MOST_SUGGESTED = 3
# Frameworks count one model's FLOPs differently, by up to a third with recomputation.
_SAME_MODEL_RATIO = 1.5


@dataclass(frozen=True)
class RunComparison:
    """The candidate over the baseline. One run a side gives no interval."""

    baseline: Pace
    candidate: Pace
    measure: str | None
    """`tokens_per_gpu_s`, else `tflops_per_gpu`, which alone serves where a token is not the same
    work in both. None where the two have no such figure in common."""
    per_gpu_ratio: float | None
    whole_job_ratio: float | None
    alike: list[str]
    unlike: list[str]
    unknown: list[str]
    """These three share out the names of the facts of a Pace that decide its speed."""


def compare_runs(
    warehouse: Warehouse, baseline: str, candidate: str, scope: Scope | None = None
) -> RunComparison:
    """Each is a run's id, or that of one of its jobs."""
    runs = {pace.run_id: pace for pace in paces(warehouse, "run", scope)}

    def find(name: str) -> Pace:
        query = "select distinct run_id from fct_attempt_throughput where job_id = ? order by 1"
        ids = [name] if name in runs else [row["run_id"] for row in warehouse.rows(query, [name])]
        found = [runs[each] for each in ids if each in runs]
        if len(found) > 1:
            raise UsageError(f"Job {name} is in the runs {', '.join(ids)}; name one of those.")
        if not found:
            raise UsageError(f"No run or job {name} has timed steps here; `--by run` lists them.")
        return found[0]

    first, second = find(baseline), find(candidate)
    if first is second:
        raise UsageError(f"{baseline} and {candidate} are one run; name two.")
    return side_by_side(first, second)


def suggested_comparisons(runs: list[Pace]) -> list[RunComparison]:
    """The only two runs, if comparable; else each finished benchmark against its fastest."""
    fastest_first = sorted(runs, key=lambda run: (-(run.tokens_per_gpu_s or 0), run.run_id))
    if len(runs) == 2:
        return [pair] if (pair := side_by_side(*fastest_first)).measure else []
    best: dict[str | None, Pace] = {}
    return [
        side_by_side(best[run.model], run)
        for run in fastest_first
        if run.status == "success" and best.setdefault(run.model, run) is not run
    ][:_MOST_SUGGESTED]


def side_by_side(baseline: Pace, candidate: Pace) -> RunComparison:
    shares: dict[str, list[str]] = {"alike": [], "unlike": [], "unknown": []}
    for fact in _FACTS:
        ours, theirs = getattr(baseline, fact), getattr(candidate, fact)
        is_assumed = baseline.is_precision_assumed or candidate.is_precision_assumed
        if fact == "model" and _differ_in_flops_per_token(baseline, candidate):
            shares["unlike"].append(fact)
        elif {ours, theirs} & {None, "mixed"} or (fact == "precision" and is_assumed):
            shares["unknown"].append(fact)
        else:
            shares["alike" if ours == theirs else "unlike"].append(fact)
    measures = [] if "model" in shares["unlike"] else ["tokens_per_gpu_s"]
    for measure in (*measures, "tflops_per_gpu"):
        if (ours := getattr(baseline, measure)) and (theirs := getattr(candidate, measure)):
            ratio = theirs / ours
            whole = (
                ratio * candidate.gpus / baseline.gpus if baseline.gpus and candidate.gpus else None
            )
            return RunComparison(baseline, candidate, measure, ratio, whole, **shares)
    return RunComparison(baseline, candidate, None, None, None, **shares)


def _differ_in_flops_per_token(*runs: Pace) -> bool:
    """Jobs of different models often share a name, such as `train`."""
    each = [
        run.tflops_per_gpu / run.tokens_per_gpu_s
        for run in runs
        if run.tflops_per_gpu and run.tokens_per_gpu_s
    ]
    return bool(each) and max(each) > _SAME_MODEL_RATIO * min(each)
