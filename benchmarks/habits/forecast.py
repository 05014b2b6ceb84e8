"""Whether a forecast's interval holds the true goodput, for a job far larger than the fleet."""

from collections.abc import Iterator
from dataclasses import replace

from benchmarks.habits.forecast_fleets import HABITS, Habit, add_fleet
from benchmarks.habits.results import Result
from benchmarks.habits.tables import Tables
from fleetgauge.analytics import Scope
from fleetgauge.analytics.forecast import Assumptions, forecast
from fleetgauge.warehouse import Warehouse

FLEETS = 60
JOB = Assumptions(100_000, detect_s=30, wait_s=120)


def holds_truth(warehouse: Warehouse, cluster: str, habit: Habit) -> bool:
    found = forecast(warehouse, JOB, Scope(cluster=cluster)).scenarios[0]
    true_hours = 24 * JOB.gpus / habit.incidents_per_day(JOB.gpus)
    truth = forecast(None, replace(JOB, incident_gpu_hours=true_hours)).scenarios[0].goodput
    return (found.low or 0) <= truth <= (found.high or 1)


def measure(first_seed: int, share: float) -> Iterator[Result]:
    fleets = max(round(FLEETS * share), 1)
    for n, (name, habit) in enumerate(HABITS.items()):
        tables, clusters = Tables(), [f"f{k}" for k in range(fleets)]
        for k, cluster in enumerate(clusters):
            add_fleet(tables, cluster, habit, first_seed + n * FLEETS + k)
        with tables.built() as warehouse:
            missed = sum(not holds_truth(warehouse, cluster, habit) for cluster in clusters)
        yield Result(name, "the 95% interval misses the true goodput", missed / fleets, fleets)
