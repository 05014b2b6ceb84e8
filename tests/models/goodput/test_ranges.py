"""What the records leave in doubt, and the verdicts that follow."""

import pytest

from fleetgauge import analytics
from fleetgauge.analytics import Scope
from tests.models.goodput.cases import CALIBRATED
from tests.models.goodput.few_logs import RANGES, SEEDS, unlogged_run
from tests.models.goodput.records import Records
from tests.support import cli, values


def of(warehouse, cluster):
    return analytics.goodput(warehouse, Scope(cluster=cluster))


@pytest.mark.parametrize("run", RANGES)
def test_a_range_is_as_worked_out_by_hand(few_logs, run):
    for found in (of(few_logs, run), analytics.goodput(few_logs, run_id=run)):
        ends = (found.goodput_low, found.goodput, found.goodput_high)
        assert ends == pytest.approx(RANGES[run][1])


def test_with_no_logs_the_settings_fill_the_buckets_and_the_charges(few_logs):
    seconds = {b: 3600 * hours for b, hours in of(few_logs, "estimated").hours.items() if hours}
    assert seconds == pytest.approx(
        {"productive": 23_300, "lost_work": 4700, "startup": 1400, "restart_wait": 600}
    )
    charged = values(
        few_logs,
        "select gpu_hours_lost * 3600 / 64 from fct_interruptions where cluster = 'estimated' "
        "order by occurred_at",
    )
    assert [s for (s,) in charged] == pytest.approx([1800 + 600 + 300, 1100 + 300, 1800 + 500])


@pytest.mark.parametrize("seed", SEEDS)
def test_the_range_holds_the_truth_of_a_run_with_ordinary_habits(few_logs, seed):
    found = of(few_logs, f"unlogged{seed}")
    assert found.goodput_low < unlogged_run(Records(), "", seed) < found.goodput_high


def test_a_save_that_a_log_times_only_in_part_may_have_been_cut_short(few_logs):
    found = of(few_logs, "titan")
    assert (found.goodput_low, found.goodput_high) == pytest.approx((0, 120 / 150))


@pytest.mark.parametrize(
    ("run", "meets"),
    [("healthy", True), ("jittery", True), ("never_resumed", None), ("stuck", False)],
)
def test_only_the_whole_range_meets_or_misses_a_target(few_logs, run, meets):
    found = cli("goodput", run, "--json", workspace=few_logs.workspace)
    assert (found.json["target"], found.json["meets_target"]) == (pytest.approx(0.85), meets)
    assert ("ingest the training logs" in found.stderr) == (meets is None)


def test_jitter_is_no_lasting_slowdown(few_logs):
    # 1.1% of its steps take over 1.2 times the median, by about a quarter.
    assert of(few_logs, "jittery").shares["slowdown"] < 0.005


@pytest.mark.parametrize(("floor", "code"), [("87%", 0), ("95%", 4), ("99.999%", 3)])
def test_a_gate_passes_only_what_is_known(few_logs, floor, code):
    options = ("--cluster", "healthy", "--to", "2026-03-13", "--fail-under", f"goodput={floor}")
    found = cli("status", *options, workspace=few_logs.workspace)
    assert found.exit_code == code
    assert "87.87% to 99.99% (estimated" in found.stdout
    assert ("it needs the training logs" in found.stderr) == (code == 4)


def test_scripts_get_both_ends(few_logs):
    def status(*options):
        return cli("status", "--cluster", "never_resumed", *options, workspace=few_logs.workspace)

    found = status("--json").json
    assert (found["goodput_low"], found["goodput_high"]) == pytest.approx((0, 1 - 60 / 72_000))
    metrics = status("--format", "openmetrics").stdout
    assert 'fleetgauge_goodput_low_ratio{cluster="never_resumed"} 0.0\n' in metrics
    assert 'fleetgauge_goodput_high_ratio{cluster="never_resumed"} 0.999' in metrics


def test_the_review_leaves_undecided_what_the_command_does(few_logs, tmp_path):
    options = ("--cluster", "never_resumed", "--week", "2026-W10", "--output", tmp_path / "r.md")
    assert cli("review", *options, workspace=few_logs.workspace).exit_code == 0
    text = (tmp_path / "r.md").read_text()
    assert "Goodput was 0.00% to 99.9" in text
    assert "which may miss its target" in text


@pytest.mark.parametrize("basis", ["cluster", "run"])
def test_measured_attempts_calibrate_an_estimate(warehouse, basis):
    cluster = f"like_its_{basis}"
    seconds = values(
        warehouse,
        "select bucket, sum(hours) * 3600 from fct_attempt_goodput "
        "where cluster = ? and job_id = '99' group by 1",
        cluster,
    )
    assert dict(seconds) == pytest.approx(CALIBRATED)
    query = "from mart_goodput_assumptions where cluster = ? and basis = ? and likely = 600"
    assert [row["attempts"] for row in warehouse.rows(query, [cluster, basis])] == [10]


def test_a_cluster_with_no_logs_takes_the_sites(warehouse):
    query = "select basis from mart_goodput_assumptions where cluster = 'name' and assumption = ?"
    assert values(warehouse, query, "startup_s") == [("site",)]


@pytest.mark.parametrize("dimension", ["run", "cluster", "day"])
def test_the_ends_are_in_order_for_any_input(warehouse, dimension):
    for found in analytics.goodput_by(warehouse, dimension):
        assert 0 <= found.goodput_low <= found.goodput <= found.goodput_high <= 1 + 1e-9
    disordered = (
        "from fct_attempt_goodput where (0 <= low_share and low_share <= mean_low_share + 1e-9 "
        "and mean_low_share <= mean_high_share and mean_high_share <= high_share + 1e-9 "
        "and high_share <= 1 + 1e-9) is not true"
    )
    assert values(warehouse, disordered) == []
