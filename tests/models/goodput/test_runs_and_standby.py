"""Attempts gathered into runs, and GPUs held as spares. Each cluster is a case."""

import pytest

from tests.support import values


@pytest.mark.parametrize(
    ("cluster", "runs"),
    [
        ("name", ["name/1", "name/1", "name/1", "name/4", "name/5"]),
        ("sweep", ["sweep/1", "sweep/2", "sweep/3"]),
        ("array", ["array/7_1", "array/7_2"]),
        ("again", ["again/1", "again/1", "again/1/3"]),
        ("stated", ["big", "small", "big"]),
    ],
)
def test_attempts_gather_into_runs(warehouse, cluster, runs):
    query = "select run_id from fct_job_attempts where cluster = ? order by job_id, attempt"
    assert [run for (run,) in values(warehouse, query, cluster)] == runs


def test_a_pause_between_jobs_that_only_share_a_name_is_no_loss(warehouse):
    query = "select sum(hours) from fct_goodput where run_id = 'name/1'"
    assert values(warehouse, query) == [(pytest.approx(6 + 6 + 1),)]


def test_the_settings_give_a_workload_to_jobs_that_state_none(warehouse):
    assert values(
        warehouse,
        "select distinct cluster, workload from fct_job_attempts "
        "where cluster in ('name', 'sweep', 'worked') order by 1",
    ) == [("name", None), ("sweep", "eval"), ("worked", "Pre-training")]


def test_the_record_goes_before_the_settings(warehouse):
    query = "select standby_gpus from fct_job_attempts where cluster = 'spares' order by job_id"
    assert values(warehouse, query) == [(16,), (2,), (0,)]


def test_standby_is_reported_apart_and_left_out_of_mtbi(warehouse):
    assert values(
        warehouse, "select mtbi_gpu_hours from mart_reliability_daily where cluster = 'spares'"
    ) == [(pytest.approx((128 + 70 + 72) * 10),)]
    assert values(
        warehouse,
        "select sum(gpus) from fct_exposure where kind = 'standby' and cluster = 'spares'",
    ) == [(pytest.approx(18),)]
