"""A forecast: the job as it runs today, at its best interval, and with better recovery."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from fleetgauge.analytics.forecast import formula
from fleetgauge.analytics.forecast.formula import Job
from fleetgauge.analytics.forecast.inputs import OPTIONS, Assumptions, Input
from fleetgauge.analytics.forecast.measurements import Measurements, measure
from fleetgauge.analytics.rates.reliability import Note
from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import Warehouse
from fleetgauge.warehouse.workspace.settings import Settings

_DURATIONS = ("save_s", "background_s", "detect_s", "wait_s", "restart_s")
_UNCERTAIN = ("incident_gpu_hours", "shared_per_day", *_DURATIONS)
_INTERVAL_MINUTES = (5, 10, 15, 30, 60, 120, 240)
_FAR_BEYOND = 4
_NEGLIGIBLE_SHARE = 0.001

Values = dict[str, float]


@dataclass(frozen=True)
class Scenario:
    name: str
    interval_s: float
    goodput: float
    low: float | None
    """With `high`, 95% limits for the long-run goodput. None where no input has limits."""
    high: float | None
    gain: float
    """Over the job as it runs today."""


@dataclass(frozen=True)
class Forecast:
    gpus: int
    incidents_per_day: float
    scenarios: list[Scenario]
    """current, best_interval, async_saves, faster_detection, replica_recovery and combined."""
    by_interval: list[Scenario]
    inputs: dict[str, Input]
    basis: str | None
    gpu_hours: float | None
    """The exposure behind a measured rate."""
    target: float
    simulated: bool
    notes: list[Note]

    @property
    def is_lower_bound(self) -> bool:
        """No incident was seen, so every goodput is the least that the data allows."""
        return self.inputs["incident_gpu_hours"].source == "bound"


def forecast(
    warehouse: Warehouse | None, assumptions: Assumptions, scope: Scope | None = None
) -> Forecast:
    """The figures of `fleetgauge forecast`. With no warehouse, nothing is measured."""
    settings = warehouse.workspace.settings() if warehouse else Settings()
    measured = (
        measure(warehouse, scope or Scope(), assumptions.gpus) if warehouse else Measurements()
    )
    inputs = _choose_inputs(assumptions, measured.inputs, settings)
    values = {name: given.value for name, given in inputs.items()} | {"gpus": assumptions.gpus}
    today = _job(values)
    scenario = partial(_scenario, inputs=inputs, values=values)
    best_s = formula.best_interval_s(today)
    intervals = {60.0 * minutes for minutes in _INTERVAL_MINUTES} | {today.interval_s, best_s}
    exposure = measured.exposure if assumptions.incident_gpu_hours is None else None
    return Forecast(
        gpus=assumptions.gpus,
        incidents_per_day=today.failures_per_s * 86_400,
        scenarios=[
            scenario("current", interval_s=today.interval_s),
            scenario("best_interval"),
            scenario("async_saves", (_save_in_background,)),
            scenario("faster_detection", (_detect_faster,)),
            scenario("replica_recovery", by_replica=True),
            scenario("combined", (_save_in_background, _detect_faster), by_replica=True),
        ],
        by_interval=[
            scenario("interval", interval_s=seconds)
            for seconds in sorted(intervals)
            if seconds >= today.background_s
        ],
        inputs=inputs,
        basis=exposure.basis if exposure else None,
        gpu_hours=exposure.gpu_hours if exposure else None,
        target=settings.targets.goodput_pretraining,
        simulated=measured.simulated and any(given.count is not None for given in inputs.values()),
        notes=(measured.rate_notes if exposure else []) + _notes(inputs, values, measured),
    )


def _choose_inputs(
    assumptions: Assumptions, measured: dict[str, Input], settings: Settings
) -> dict[str, Input]:
    defaults = {
        "incident_gpu_hours": 8_192 * 24 / settings.targets.per_8k_per_day,
        "shared_per_day": 0,
        "interval_s": settings.metrics.checkpoint_interval_minutes * 60,
        "save_s": 60,
        "background_s": 0,
        "detect_s": settings.metrics.watchdog_timeout_minutes * 60,
        "wait_s": 300,
        "restart_s": settings.metrics.startup_minutes * 60,
        "async_save_s": 5,
        "fast_detect_s": 30,
        "replicas": 8,
        "replica_pause_s": 60,
    }
    given = {name: getattr(assumptions, name) for name in OPTIONS}
    given["interval_s"] = assumptions.interval_minutes and assumptions.interval_minutes * 60
    if assumptions.incident_gpu_hours is not None:  # It then stands for every incident.
        measured = {name: found for name, found in measured.items() if name != "shared_per_day"}
    return {
        name: measured.get(name, Input(default, "default"))
        if given[name] is None
        else Input(given[name], "option")
        for name, default in defaults.items()
    }


def _job(values: Values) -> Job:
    rate = values["gpus"] / values["incident_gpu_hours"] / 3600
    rate += values["shared_per_day"] / 86_400
    interval_s = max(values["interval_s"], values["background_s"])
    return Job(rate, interval_s, *(values[name] for name in _DURATIONS))


def _save_in_background(job: Job, values: Values) -> Job:
    moved_s = max(job.save_s - values["async_save_s"], 0)
    return replace(job, save_s=job.save_s - moved_s, background_s=job.background_s + moved_s)


def _detect_faster(job: Job, values: Values) -> Job:
    return replace(job, detect_s=min(job.detect_s, values["fast_detect_s"]))


def _scenario(
    name: str,
    changes: tuple[Callable[[Job, Values], Job], ...] = (),
    *,
    inputs: dict[str, Input],
    values: Values,
    interval_s: float | None = None,
    by_replica: bool = False,
) -> Scenario:
    def changed(values: Values) -> Job:
        job = _job(values)
        for change in changes:
            job = change(job, values)
        return job

    def goodput(values: Values) -> float:
        job = replace(changed(values), interval_s=chosen_s)
        if by_replica:
            return formula.replica_goodput(job, int(values["replicas"]), values["replica_pause_s"])
        return formula.goodput(job)

    chosen_s = interval_s or formula.best_interval_s(changed(values))
    if by_replica:
        # No step is lost, so there is no reason to save more often than today.
        chosen_s = max(chosen_s, values["interval_s"])
    low, high = _limits(goodput, inputs, values)
    gain = goodput(values) - formula.goodput(_job(values))
    return Scenario(name, chosen_s, goodput(values), low, high, gain)


def _limits(
    goodput: Callable[[Values], float], inputs: dict[str, Input], values: Values
) -> tuple[float | None, float | None]:
    """Each input's own limits move the goodput, and the moves add in quadrature (Zou and Donner's
    method of variance estimates recovery). With the rate alone, these are its exact limits."""
    centre = goodput(values)
    moves = [
        goodput(values | {name: limit}) - centre
        for name in _UNCERTAIN
        for limit in (inputs[name].low, inputs[name].high)
        if limit is not None
    ]
    if not moves:
        return None, None
    low = max(centre - math.hypot(*(move for move in moves if move < 0)), 0)
    high = min(centre + math.hypot(*(move for move in moves if move > 0)), 1)
    return low, None if inputs["incident_gpu_hours"].source == "bound" else high


def _notes(inputs: dict[str, Input], values: Values, measured: Measurements) -> list[Note]:
    messages = {}
    if inputs["incident_gpu_hours"].source == "default":
        messages["no_rate"] = (
            "No incident rate could be measured, so the target's is assumed. Ingest job records "
            "or faults, or give --mtbi."
        )
    is_timed = any(inputs[name].source == "measured" for name in ("save_s", "restart_s"))
    largest = measured.largest_job_gpus
    if is_timed and largest and values["gpus"] > _FAR_BEYOND * largest:
        messages["extrapolated"] = (
            f"Saves and restarts were timed on jobs of at most {largest:,} GPUs, and tend to take "
            "longer on larger ones; try --save-seconds and --restart-seconds."
        )
    if values["interval_s"] < values["background_s"]:
        messages["interval_too_short"] = (
            "A save takes longer to write than the interval, which is lengthened to match."
        )
    replicas = int(values["replicas"])
    share = formula.all_replicas_down(_job(values), replicas, values["replica_pause_s"])
    if share > _NEGLIGIBLE_SHARE:
        messages["all_replicas_down"] = (
            f"All {replicas:,} replicas would be down {share:.1%} of the time, which forces full "
            "restarts, so the figure for replica recovery is too high."
        )
    return [Note(None, name, message) for name, message in messages.items()]
