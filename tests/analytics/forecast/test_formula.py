"""The formulas against simulations that step through the events and share no code with them."""

import math
import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fleetgauge.analytics.forecast import Assumptions, forecast, formula
from fleetgauge.analytics.forecast.formula import Job

JOBS = {
    "rare failures": Job(1 / 86_400, 3600, 60, 0, 600, 300, 300),
    "a failure every interval": Job(1 / 1800, 1800, 120, 0, 300, 100, 400),
    "two failures an interval": Job(1 / 900, 1800, 60, 0, 30, 0, 100),
    "restarts that often fail": Job(1 / 600, 200, 30, 0, 60, 500, 600),
    "asynchronous saves": Job(1 / 1200, 400, 5, 300, 60, 60, 200),
}


def simulate_restarts(job, rng, failures=20_000):
    clock = kept = 0.0
    for _ in range(failures):
        fails_at = clock + rng.expovariate(job.failures_per_s)
        clock += job.restart_s
        progress, being_written = kept, []
        while clock < fails_at:
            clock += job.interval_s + job.save_s
            progress += job.interval_s
            being_written.append((clock + job.background_s, progress))
        kept = max([kept, *(work for written_at, work in being_written if written_at < fails_at)])
        clock = fails_at + job.detect_s + job.wait_s
    return kept / clock


def simulate_replicas(job, replicas, pause_s, rng, failures=10_000):
    clock = stalled_until = trained = 0.0
    back_at = [0.0] * replicas
    for _ in range(failures):
        fails_at = clock + rng.expovariate(job.failures_per_s)
        trained += sum(max(fails_at - max(clock, stalled_until, back), 0) for back in back_at)
        clock, stalled_until = fails_at, fails_at + job.detect_s + pause_s
        back_at[rng.randrange(replicas)] = stalled_until + job.wait_s + job.restart_s
    saving = trained * job.save_s / (job.interval_s + job.save_s)
    return (trained - saving) / replicas / clock


@pytest.mark.parametrize("name", JOBS)
def test_goodput_is_that_of_a_simulation(name):
    simulated = simulate_restarts(JOBS[name], random.Random(1))
    assert formula.goodput(JOBS[name]) == pytest.approx(simulated, abs=0.005)


@pytest.mark.parametrize("name", JOBS)
def test_replica_recovery_is_that_of_a_simulation(name):
    simulated = simulate_replicas(JOBS[name], 8, 45, random.Random(1))
    assert formula.replica_goodput(JOBS[name], 8, 45) == pytest.approx(simulated, abs=0.01)


def test_the_best_interval_is_youngs_where_failures_are_rare():
    job = replace(JOBS["rare failures"], failures_per_s=1e-9)
    assert formula.best_interval_s(job) == pytest.approx(math.sqrt(2 * 60 / 1e-9), rel=1e-3)


@given(st.floats(1e-7, 1e-2), st.floats(1, 3000), st.floats(0, 3000), st.floats(0.1, 10))
def test_no_other_interval_beats_the_best(rate, save_s, background_s, factor):
    job = Job(rate, 0, save_s, background_s, 60, 60, 60)
    best = formula.best_interval_s(job)
    other = replace(job, interval_s=max(best * factor, background_s, 1))
    assert formula.goodput(other) <= formula.goodput(replace(job, interval_s=best)) * (1 + 1e-9)


@given(
    st.sampled_from([1, 10_000_000]) | st.integers(1, 10_000_000),
    st.sampled_from([1, 1e12]) | st.floats(1, 1e12),
    st.lists(st.floats(0, 2_592_000), min_size=5, max_size=5),
)
def test_any_allowed_options_give_shares(gpus, mtbi, durations):
    found = forecast(None, Assumptions(gpus, mtbi, None, *durations))
    assert all(0 <= each.goodput <= 1 for each in found.scenarios + found.by_interval)
    assert found.scenarios[1].gain >= -1e-12
