import re

import pytest

from benchmarks.habits.forecast_fleets import HABITS, add_fleet
from benchmarks.habits.tables import Tables
from fleetgauge.analytics import Scope
from fleetgauge.analytics.forecast import Assumptions, forecast

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("gpus", [16_384, 100_000])
def test_a_shared_file_system_does_not_grow_with_the_job(cases, gpus):
    truth = re.search(rf"at {gpus:,} GPUs: ([\d.]+)%", cases.truths["forecast_shared_faults"])
    found = cases.json("forecast", "--gpus", gpus, "--cluster", "fc-shared")
    assert found["goodput"] == pytest.approx(float(truth[1]) / 100, abs=0.01)


def test_a_stated_mtbi_stands_for_every_incident_unless_more_are_given(cases):
    job = ("forecast", "--gpus", 1000, "--cluster", "fc-shared", "--mtbi", 24_000)
    assert cases.json(*job)["incidents_per_day"] == pytest.approx(1)
    assert cases.json(*job, "--shared-per-day", 2)["incidents_per_day"] == pytest.approx(3)


@pytest.fixture(scope="module")
def fleets():
    tables = Tables()
    for n, habit in enumerate(HABITS.values()):
        add_fleet(tables, f"f{n}", habit, seed=n)
    with tables.built() as warehouse:
        yield warehouse


@pytest.mark.parametrize("gpus", [256, 100_000])
@pytest.mark.parametrize("habit", HABITS)
def test_the_rate_is_right_for_small_and_large_jobs(fleets, habit, gpus):
    found = forecast(fleets, Assumptions(gpus), Scope(cluster=f"f{list(HABITS).index(habit)}"))
    # About 170 node faults and 45 outages leave an error of a tenth.
    assert found.incidents_per_day == pytest.approx(HABITS[habit].incidents_per_day(gpus), rel=0.25)
