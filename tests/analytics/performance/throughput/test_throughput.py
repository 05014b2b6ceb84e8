from datetime import date

import pytest

from fleetgauge import analytics
from fleetgauge.analytics import Scope
from fleetgauge.analytics.performance.throughput import compare_runs, paces, throughput
from fleetgauge.warehouse import UsageError
from tests.support import cli, reference_data, values


def test_the_mlperf_runs_have_their_published_facts(warehouse):
    reference_data("training/mllog")
    runs = paces(warehouse, "run", Scope(cluster="mlperf"))
    assert [
        (r.platform, r.nodes, r.gpus, r.timed_s, r.steps, round(r.step_s, 5), round(r.stepping_s / r.timed_s, 4), r.status)
        for r in runs
    ] == [
        ("gb200-nvl72", 1280, 5120, 640.428, 270, 2.22722, 0.9574, "success"),
        ("gb300-nvl72", 128, 512, 3876.309, 288, 13.13985, 0.9767, "success"),
    ]  # fmt: skip
    tokens = [1280 * 8192 / 2.22722 / 5120, 1152 * 8192 / 13.13985 / 512]
    assert [run.tokens_per_gpu_s for run in runs] == pytest.approx(tokens, rel=1e-5)
    assert [run.tflops_per_gpu for run in runs] == pytest.approx(
        [2.43 * t for t in tokens], rel=1e-5
    )
    assert [run.mfu for run in runs] == [None, None]


def test_the_two_mlperf_runs_are_compared_per_gpu(site):
    reference_data("training/mllog")
    run = cli("performance", "throughput", "--cluster", "mlperf", workspace=site)
    assert run.stdout.startswith(
        "Per GPU, 5,120 GPUs of gb200-nvl72 ran at 65.6% of the speed of 512 GPUs of gb300-nvl72: "
        "920 against 1,403 tokens/s."
    )
    assert (
        "Alike: model, sequence length.\nNot alike: platform, GPUs, global batch.\n"
        "Not known for both: precision, software.\n"
    ) in run.stdout
    assert "the log itself says GB200" in run.stderr
    assert "No MFU for 2 runs: the precision is not known" in run.stderr
    found = cli("performance", "throughput", "--cluster", "mlperf", "--json", workspace=site).json
    assert (found["scaling"], found["version_changes"]) == ([], [])


def test_effective_throughput_is_the_kept_work_over_the_wall_clock(site):
    found = cli("status", "--cluster", "worked", "--json", workspace=site).json
    kept = 2000 / 3330
    assert found["effective_tokens_per_gpu_s"] == pytest.approx(1000 * kept)
    assert found["effective_tflops_per_gpu"] == pytest.approx(400 * kept)
    assert found["effective_mfu"] == pytest.approx(400 / 989 * kept)
    assert found["effective_coverage"] == pytest.approx(0.5)
    shown = cli("status", "--cluster", "worked", workspace=site).stdout
    assert "240 TFLOP/s per GPU, 601 tokens/s per GPU, 24.3% of peak (from 1 run, 50% of" in shown
    gauges = cli("status", "--cluster", "worked", "--format", "openmetrics", workspace=site).stdout
    assert 'fleetgauge_effective_tflops_per_gpu{cluster="worked"} 240.24' in gauges


def test_with_no_tokens_it_is_unknown(site):
    found = cli("status", "--cluster", "versions", "--json", workspace=site).json
    assert {value for key, value in found.items() if key.startswith("effective_")} == {None}


def test_a_slow_day_lowers_that_day_and_not_the_median_step(warehouse):
    scope = Scope(cluster="slowing")
    days = analytics.effective_throughput_by(warehouse, "day", scope)
    assert [day.tokens_per_gpu_s for day in days] == pytest.approx([1000, 500])
    assert analytics.effective_throughput(warehouse, scope).tokens_per_gpu_s == pytest.approx(800)
    second = Scope(date(2026, 3, 3), None, "slowing")
    assert analytics.effective_throughput(warehouse, second).tokens_per_gpu_s == pytest.approx(500)
    assert paces(warehouse, "run", scope)[0].tokens_per_gpu_s == pytest.approx(1000)


def test_a_missing_replica_is_charged_once(warehouse):
    scope = Scope(cluster="replica")
    assert analytics.effective_throughput(warehouse, scope).tokens_per_gpu_s == pytest.approx(750)
    assert paces(warehouse, "run", scope)[0].tokens_per_gpu_s == pytest.approx(1000)


def test_the_ledgers_gpu_hours_are_conserved(warehouse):
    sums = (f"select sum(gpu_hours) from {t}" for t in ("mart_throughput_daily", "fct_goodput"))
    ours, ledgers = (values(warehouse, query)[0] for query in sums)
    assert ours == pytest.approx(ledgers)


def test_a_setup_applies_from_its_time_and_field_by_field(warehouse):
    query = "select software, precision from timed_attempts(only_cluster := 'worked') order by started_at"
    assert values(warehouse, query) == [("old", "bf16"), ("new", "bf16")]


def test_mfu_is_given_only_against_a_known_peak(warehouse):
    report = throughput(warehouse, Scope(cluster="peaks"))
    assert {run.model: run.mfu for run in report.runs if run.mfu} == {"p10": 0.2, "p15": 0.05}
    assert {(gap.missing, gap.runs, gap.precision) for gap in report.gaps} == {
        ("peak", 1, "fp8"),
        ("over_peak", 1, "bf16"),
        ("precision", 1, None),
        ("platform", 1, None),
    }
    assert len(throughput(warehouse, Scope(platform="mine")).runs) == 4
    with pytest.raises(UsageError, match="no platform yours"):
        throughput(warehouse, Scope(platform="yours"))


def test_a_change_of_level_is_found_through_the_mix_and_a_straggler(warehouse):
    software, driver = throughput(warehouse, Scope(cluster="versions")).version_changes
    assert (software.baseline, software.candidate, software.verdict) == ("v1", "v2", "slower")
    speed = software.speed
    assert speed.ratio == pytest.approx(0.8)
    assert (speed.baseline_runs, speed.candidate_runs, speed.runs_set_aside) == (4, 4, 1)
    assert (driver.component, driver.candidate, driver.verdict) == ("driver", "580", "undecided")


def test_scaling_and_spread_are_told_apart(warehouse):
    report = throughput(warehouse, Scope(cluster="placed"))
    (scaling,), (spread,) = report.scaling, report.spread
    assert (scaling.base_gpus, scaling.gpus, scaling.efficiency.ratio) == (4, 8, pytest.approx(0.8))
    assert spread.speed.ratio == pytest.approx(1.25 / 1.6)
    assert spread.gpu_hours_lost == pytest.approx(2 * 8 * 1000 * (1.6 - 1.25) / 3600)
    alone = next(run for run in report.runs if run.gpus == 4)
    assert (alone.tokens_per_gpu_s, alone.tflops_per_gpu, alone.mfu) == pytest.approx(
        (4000, 168, 168 / 2450)
    )


def test_any_two_runs_can_be_compared(warehouse, site):
    found = compare_runs(warehouse, "200", "201")
    assert (found.per_gpu_ratio, found.whole_job_ratio) == pytest.approx((0.8, 1.6))
    assert (found.unlike, found.unknown) == (["gpus", "global_batch"], ["software"])
    assert compare_runs(warehouse, "100", "101").per_gpu_ratio is None
    for options, words in (
        (("--compare", "200", "999"), "No run or job 999"),
        (("--compare", "200", "200"), "are one run"),
        (("--by", "team"), "no grouping"),
    ):
        run = cli("performance", "throughput", *options, workspace=site)
        assert run.exit_code == 2
        assert words in run.stderr


def test_with_no_data_each_topic_names_its_input(empty):
    assert "Ingest training" in cli("performance", "throughput", workspace=empty).stdout
    assert "Ingest a link_events" in cli("performance", "network", workspace=empty).stdout
    found = cli("performance", "--json", workspace=empty).json
    assert (found["throughput"]["effective"], found["network"]["total"]) == (None, None)


def test_models_that_share_a_name_are_compared_in_flops_and_show_no_change_of_level(warehouse):
    report = throughput(warehouse, Scope(cluster="namesakes"))
    (pair,) = report.comparisons
    assert (pair.measure, pair.per_gpu_ratio) == ("tflops_per_gpu", pytest.approx(1))
    assert "model" in pair.unlike
    assert report.version_changes == []


def test_the_tokens_of_different_models_give_no_ratio(warehouse):
    assert compare_runs(warehouse, "3", "4").per_gpu_ratio is None
