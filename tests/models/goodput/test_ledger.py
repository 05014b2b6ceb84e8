"""The buckets of the ledger, and whom they are charged to."""

import pytest

from tests.models.goodput.cases import CASES
from tests.support import values


def sums(warehouse, run, figure):
    query = f"select bucket, sum({figure}) * 3600 from fct_goodput where run_id = ? group by 1"
    return dict(values(warehouse, query, run))


@pytest.mark.parametrize("run", CASES)
def test_a_ledger_is_as_worked_out_by_hand(ledger, run):
    run_id = "no_job_record/1" if run == "no_job_record" else run
    expected = {bucket: seconds for bucket, seconds in ledger.by_hand[run].items() if seconds}
    assert sums(ledger.warehouse, run_id, "hours") == pytest.approx(expected)
    gpu_seconds = {b: None if run == "no_job_record" else 64 * s for b, s in expected.items()}
    assert sums(ledger.warehouse, run_id, "gpu_hours") == pytest.approx(gpu_seconds)
    assert values(ledger.warehouse, "select method from goodput(only_run := ?)", run_id) == [
        ("measured",)
    ]


def test_a_random_run_has_the_ledger_that_it_kept_itself(ledger):
    for run, truth in ledger.sound.items():
        assert sums(ledger.warehouse, run, "gpu_hours") == pytest.approx(truth), run


def test_the_buckets_sum_to_the_wall_clock_for_any_input(ledger):
    query = (
        "select run_id, sum(hours * gpus) from (from fct_attempt_goodput union all by name "
        "from fct_outside_goodput) join (select attempt_id, gpus from fct_job_attempts) "
        "using (attempt_id) group by 1"
    )
    found = dict(values(ledger.warehouse, query))
    for run, gpu_seconds in ledger.nonsensical.items():
        assert found.get(run, 0) * 3600 == pytest.approx(gpu_seconds, abs=1e-3), run
    assert values(ledger.warehouse, "from fct_attempt_goodput where not hours > 0") == []


def test_time_falls_on_the_day_when_it_passed(warehouse, few_logs):
    query = "select sum(hours) * 3600 from fct_goodput where run_id = ? group by day order by day"
    for site, run, after_midnight in ((warehouse, "worked", 1530), (few_logs, "estimated", 28_200)):
        found = [seconds for (seconds,) in values(site, query, run)]
        assert found == pytest.approx([1800, after_midnight])


@pytest.mark.parametrize(
    ("run", "seconds"),
    [
        # All but the productive time, the save and the first start-up.
        ("worked", [1200]),
        ("rollback", [1200]),
        ("pause", [400]),
        ("replicas", [2000 / 4, 400 / 4]),
        ("older_save_then_newer", [200, 300]),
        # It pays for both starts, but not for the wait after a failure of the job's own.
        ("failed_restart", [900]),
    ],
)
def test_an_interruption_is_charged_what_follows_it(warehouse, run, seconds):
    found = values(
        warehouse,
        "select gpu_hours_lost, cost from fct_interruptions where cluster = ? order by occurred_at",
        run,
    )
    assert found == [pytest.approx((s * 64 / 3600, s * 64 / 3600 * 2.5)) for s in seconds]


def test_no_charge_is_lost_or_made_twice(warehouse):
    ((charged, by_class, by_owner),) = values(
        warehouse,
        "select (select sum(gpu_hours_lost) from fct_interruptions where attempt_id is not null "
        "and correction is null and attempt_id not in (select attempt_id from fct_job_attempts "
        "join dim_runs using (run_id) where not is_training)), "
        "(select sum(gpu_hours_lost) from goodput_losses('failure_class')), "
        "(select sum(gpu_hours_lost) from goodput_losses('owner'))",
    )
    assert (by_class, by_owner) == pytest.approx((charged, charged))


def test_an_excluded_interruption_is_charged_to_no_owner(warehouse):
    assert values(warehouse, "from goodput_losses('owner', only_run := 'excluded')") == []


def test_a_slowdown_has_a_cause_only_with_evidence(warehouse):
    assert values(
        warehouse,
        "select distinct run_id, cause from fct_attempt_goodput "
        "where bucket = 'slowdown' and cause is not null order by 1",
    ) == [("slower_than_its_like", "thermal"), ("stated_baseline", "straggler")]


def test_a_job_is_judged_against_the_same_stated_baseline(warehouse):
    assert values(
        warehouse,
        "select baseline_from, baseline_s, is_slow from mart_job_pace "
        "where run_id = 'stated_baseline'",
    ) == [("stated", 8, True)]


@pytest.mark.parametrize(
    "dimension", ["all", "day", "week", "team", "workload", "cluster", "method"]
)
@pytest.mark.parametrize(
    "period", [(None, None), ("2026-03-02", None), ("2026-03-03", "2026-03-10")]
)
def test_pooling_runs_changes_no_total_or_count(warehouse, dimension, period):
    name = {"all": "null", "week": "date_trunc('week', day)::date", "cluster": "ledger.cluster"}
    run_by_run = values(
        warehouse,
        f"select ({name.get(dimension, dimension)})::varchar, count(distinct run_id), sum(gpu_hours) "
        "from fct_goodput as ledger join dim_runs using (run_id) "
        "where coalesce(day >= ?::date, true) and coalesce(day < ?::date, true) group by 1 order by 1",
        *period,
    )
    query = "select name, runs, total_gpu_hours from goodput(?, ?, dimension := ?)"
    assert run_by_run
    assert values(warehouse, query, *period, dimension) == [
        pytest.approx(row) for row in run_by_run
    ]
