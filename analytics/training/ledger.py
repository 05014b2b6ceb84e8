"""Loads the goodput ledger for any period, from the macros that dbt stores."""

from dataclasses import dataclass
from datetime import date

from fleetgauge.analytics.rates.reliability import Note
from fleetgauge.analytics.scope import Scope, require_cluster, require_platform
from fleetgauge.analytics.training import waste
from fleetgauge.warehouse import UsageError, Warehouse
from fleetgauge.warehouse.query.cached import cached_per_build

DIMENSIONS = ("workload", "team", "user", "cluster", "run", "method", "week", "day")
_MOST_NAMED = 5
_MOST_UNLOGGED_SHARE = 0.05
_NARROWEST_RANGE = 5e-5


@dataclass(frozen=True)
class Goodput:
    """Goodput = productive ÷ all GPU-hours. The three dicts are keyed by bucket.

    Where no run's GPUs are known, GPU-hours are None and the shares are those of wall clock.
    """

    name: str | None
    goodput: float
    """The productive share of the ledger. Where there is a range, it is only the likeliest."""
    goodput_low: float
    goodput_high: float
    method: str
    """`measured`, `estimated` or `mixed`."""
    measured_share: float
    total_gpu_hours: float | None
    gpu_hours: dict[str, float | None]
    hours: dict[str, float]
    shares: dict[str, float]
    target: float | None
    """The GPU-hour-weighted target of the runs that have one."""
    targeted_goodput: float | None
    """The goodput of those runs alone."""
    targeted_low: float | None
    targeted_high: float | None
    meets_target: bool | None
    """None with no target, or where the range lies on both sides of it."""
    runs: int
    runs_of_unknown_size: int
    observed_from: date
    observed_to: date
    simulated: bool

    @property
    def is_range(self) -> bool:
        """Whether the ends differ by enough to show."""
        return self.goodput_high - self.goodput_low >= _NARROWEST_RANGE

    @property
    def missing_input(self) -> str:
        """What would narrow the range."""
        if self.method == "measured":
            return "newer training logs, which show how each attempt ended and where it resumed"
        return "the training logs of the jobs that are estimated"


@dataclass(frozen=True)
class Loss:
    """What the interruptions of one class or owner cost. `cost` needs a price in the settings."""

    name: str
    interruptions: int
    gpu_hours_lost: float | None
    cost: float | None


@dataclass(frozen=True)
class Cause:
    """The part of a bucket that has a known cause."""

    bucket: str
    cause: str
    gpu_hours: float | None
    hours: float


@dataclass(frozen=True)
class Ledger:
    run_id: str | None
    total: Goodput | None
    """None where nothing ran."""
    causes: list[Cause]
    lost_by_class: list[Loss]
    lost_by_owner: list[Loss]
    notes: list[Note]
    costliest_runs: list[waste.LostRun]
    idle_by_job: list[waste.Idle]
    idle_by_user: list[waste.Idle]
    idle_by_team: list[waste.Idle]
    outside: list[waste.Outside]
    calibrated: bool
    """Whether measured attempts, and not the settings alone, are behind its estimates."""


@cached_per_build
def goodput(
    warehouse: Warehouse, scope: Scope | None = None, run_id: str | None = None
) -> Goodput | None:
    """The goodput of all runs or of one, or None where nothing ran."""
    return next(iter(_split(warehouse, None, scope, run_id)), None)


@cached_per_build
def goodput_by(
    warehouse: Warehouse, dimension: str, scope: Scope | None = None, run_id: str | None = None
) -> list[Goodput]:
    """Split goodput by one of DIMENSIONS: days and weeks in order, the rest largest first."""
    name = dimension.casefold().replace("account", "team")
    if name not in DIMENSIONS:
        raise UsageError(f"--by {dimension} is no dimension here; use {', '.join(DIMENSIONS)}.")
    groups = _split(warehouse, name, scope, run_id)
    if name in ("day", "week"):
        return groups
    return sorted(groups, key=lambda group: -(group.total_gpu_hours or 0))


@cached_per_build
def goodput_ledger(
    warehouse: Warehouse, scope: Scope | None = None, run: str | None = None
) -> Ledger:
    """The figures of `fleetgauge goodput`. `run` is a run's id, or a job's id or name."""
    scope = scope or Scope()
    require_cluster(warehouse, scope.cluster)
    require_platform(warehouse, scope)
    run_id = None if run is None else _find_run(warehouse, run, scope.cluster)
    total = goodput(warehouse, scope, run_id)
    causes = [
        Cause(**row) for row in warehouse.rows(*scope.query("goodput_causes", only_run=run_id))
    ]
    by_class, by_owner = (
        [Loss(**r) for r in warehouse.rows(*scope.query("goodput_losses", by, only_run=run_id))]
        for by in ("failure_class", "owner")
    )
    outside = waste.outside(warehouse, scope, run_id)
    notes = _doubts(total, causes) if total else [_nothing_ran(warehouse, outside)]
    if run_id is None:
        notes += _unplaced_events(warehouse, scope.cluster)
    return Ledger(
        run_id,
        total,
        causes,
        by_class,
        by_owner,
        notes,
        costliest_runs=waste.lost_runs(warehouse, scope, run_id),
        idle_by_job=waste.idle_by(warehouse, "job", scope, run_id),
        idle_by_user=waste.idle_by(warehouse, "user", scope, run_id),
        idle_by_team=waste.idle_by(warehouse, "team", scope, run_id),
        outside=outside,
        calibrated=bool(total and total.method != "measured" and _is_calibrated(warehouse)),
    )


@cached_per_build
def largest_runs(warehouse: Warehouse, scope: Scope, most: int) -> list[str]:
    """Training runs' ids, by GPUs times length, which is quicker than summing their ledgers."""
    runs, parameters = scope.call("goodput", dimension="run")
    of_platform = f"run_id in (select name from {runs})" if scope.platform else "true"
    rows = warehouse.rows(
        f"select run_id from dim_runs where is_training and {of_platform} "
        "and coalesce(cluster = ?, true) "
        "and coalesce(ended_at > ?::date, true) and coalesce(started_at < ?::date, true) "
        f"order by gpus * epoch(ended_at - started_at) desc, run_id limit {most:d}",
        [*(parameters if scope.platform else ()), scope.cluster, scope.from_day, scope.to_day],
    )
    return [row["run_id"] for row in rows]


def _is_calibrated(warehouse: Warehouse) -> bool:
    return bool(warehouse.rows("from mart_goodput_assumptions where basis != 'settings' limit 1"))


def _split(
    warehouse: Warehouse, dimension: str | None, scope: Scope | None, run_id: str | None
) -> list[Goodput]:
    query = (scope or Scope()).query("goodput", dimension=dimension, only_run=run_id)
    return [Goodput(**row) for row in warehouse.rows(*query)]


def _find_run(warehouse: Warehouse, run: str, cluster: str | None) -> str:
    for condition in ("run_id = $1", "job_id = $1", "job_name = $1"):
        found: list[str] = warehouse.arrow(
            "select distinct run_id from (select cluster, run_id, job_id from fct_attempt_goodput "
            "union all select cluster, run_id, job_id from fct_outside_goodput) as ledger "
            "join dim_runs using (run_id) "
            f"where {condition} and coalesce(ledger.cluster = $2::varchar, true) order by 1",
            [run, cluster],
        )[0].to_pylist()
        if len(found) == 1:
            return found[0]
        if found:
            more = ", ..." if len(found) > _MOST_NAMED else ""
            raise UsageError(
                f"{run} fits {len(found):,} runs; name one: {', '.join(found[:_MOST_NAMED])}{more}."
            )
    raise UsageError(
        f"No run, job id or job name is {run}; `fleetgauge goodput --by run` lists the runs."
    )


def _doubts(total: Goodput, causes: list[Cause]) -> list[Note]:
    notes = []
    if total.target is not None and total.meets_target is None:
        message = (
            "The records can't tell whether goodput meets its target. To settle it, ingest "
            f"{total.missing_input}."
        )
        notes.append(Note(None, "goodput_undecided", message))
    if total.runs_of_unknown_size:
        effect = "left out" if total.total_gpu_hours else "weighted by time alone"
        message = (
            f"{total.runs_of_unknown_size:,} run(s) have time on an unknown number of GPUs, which "
            f"is {effect}. Ingest their job records, or their logs again with --nodes and "
            "--gpus-per-node."
        )
        notes.append(Note(None, "unknown_gpus", message))
    for cause in causes:
        share = share_of(cause, total)
        if cause.cause == "after_last_step" and share > _MOST_UNLOGGED_SHARE:
            message = (
                f"{share:.0%} of the time came after an attempt's last logged step, with no crash "
                "on record. A log may be cut short or out of date; ingest it again."
            )
            notes.append(Note(None, "unlogged_time", message))
    return notes


def share_of(cause: Cause, total: Goodput) -> float:
    if total.total_gpu_hours:
        return (cause.gpu_hours or 0) / total.total_gpu_hours
    return cause.hours / sum(total.hours.values())


def _unplaced_events(warehouse: Warehouse, cluster: str | None) -> list[Note]:
    rows = warehouse.rows(
        "select cluster, count(*) as events, min(job_id) as job_id from fct_training_events "
        "where event = 'step' and coalesce(cluster = ?::varchar, true) and not exists ("
        "from fct_attempt_goodput as ledger where method = 'measured' "
        "and ledger.attempt_id = fct_training_events.attempt_id) group by cluster order by cluster",
        [cluster],
    )
    message = (
        "{events:,} logged step(s), such as of job {job_id}, measure nothing: they have no step "
        "number, or their job was not running then. Check the log's --timezone."
    )
    return [Note(row["cluster"], "unused_steps", message.format(**row)) for row in rows]


def _nothing_ran(warehouse: Warehouse, outside: list[waste.Outside]) -> Note:
    if any(each.reason == "never_trained" for each in outside):
        return Note(None, "nothing_trained", "None of these jobs trained, so there is no goodput.")
    (days,) = warehouse.rows("select min(day) as first, max(day) as last from fct_goodput")
    message = (
        "Nothing of this ran in the period. The ledger runs from {first} through {last}."
        if days["first"]
        else "There is no goodput yet. Ingest job records that hold GPUs to estimate it, and "
        "training logs to measure it."
    )
    return Note(None, "nothing_ran", message.format(**days))
