"""GPUs held and not used, time that is no part of goodput, and who is named for them."""

import pytest

from fleetgauge import analytics
from fleetgauge.analytics import Scope
from tests.models.goodput.few_logs import IDLE
from tests.support import cli


def goodput(warehouse, *arguments):
    return cli("goodput", *arguments, workspace=warehouse.workspace)


@pytest.mark.parametrize("run", IDLE)
def test_idle_time_is_as_worked_out_by_hand(few_logs, run):
    found = analytics.goodput(few_logs, Scope(cluster=run))
    assert found.gpu_hours["idle"] * 3600 == pytest.approx(IDLE[run][1], abs=0.01)
    assert sum(found.hours.values()) == pytest.approx(2)


def test_idle_time_is_not_productive_even_at_best(few_logs):
    assert analytics.goodput(few_logs, run_id="shell").goodput_high == 0
    assert analytics.goodput(few_logs, run_id="trains_on_half").goodput_high == pytest.approx(0.5)


def test_the_idlest_are_named_whether_or_not_they_train(few_logs):
    found = goodput(few_logs, "--json").json

    def named(key):
        return [(row["name"], round(row["idle_gpu_hours"], 6)) for row in found[key] if row["name"]]

    assert named("idle_by_job")[:2] == [("shell/1", 16), ("uses_two_of_eight/1", 12)]
    assert named("idle_by_user") == [("bob", 20), ("ann", 16), ("cy", 2)]
    assert named("idle_by_team") == [("vision", 24), ("speech", 12)]
    assert ["shell/1", "bash", "ann", "16.00"] in map(
        str.split, goodput(few_logs).stdout.split("\n")
    )


def test_an_evaluation_has_no_goodput(few_logs):
    found = goodput(few_logs, "evaluation", "--json")
    assert found.json["goodput"] is None
    assert found.json["outside"] == [
        pytest.approx({"reason": "never_trained", "runs": 1, "hours": 2, "gpu_hours": 16})
    ]
    assert "None of these jobs trained" in found.stderr


def test_an_evaluation_that_reads_a_runs_folder_is_no_part_of_it(few_logs):
    found = goodput(few_logs, "--cluster", "folder", "--json").json
    assert (found["goodput"], found["total_gpu_hours"]) == pytest.approx((1, 8 / 3))
    assert [(each["reason"], each["gpu_hours"]) for each in found["outside"]] == [
        ("never_trained", 8)
    ]


def test_a_run_that_is_meant_to_train_and_never_does_is_a_loss(few_logs):
    found = goodput(few_logs, "stuck", "--json").json
    assert (found["goodput"], found["outside"]) == (0, [])


def test_the_runs_that_lost_the_most_are_named(warehouse):
    runs = goodput(warehouse, "--json").json["costliest_runs"]
    lost = {
        g.name: (1 - g.goodput) * (g.total_gpu_hours or 0)
        for g in analytics.goodput_by(warehouse, "run")
    }
    assert [run["run_id"] for run in runs] == sorted(lost, key=lost.get, reverse=True)[:10]
    (worked,) = goodput(warehouse, "worked", "--json").json["costliest_runs"]
    assert (worked["largest_bucket"], worked["largest_gpu_hours"], worked["gpu_hours_lost"]) == (
        pytest.approx(("lost_work", 500 * 64 / 3600, 1330 * 64 / 3600))
    )
