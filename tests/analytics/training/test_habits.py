"""Goodput of runs with no logs, a lasting slowdown, or nothing kept."""

import re

import pytest


def truths(cases, generator):
    return [float(found) / 100 for found in re.findall(r"(\d+\.\d+)%", cases.truths[generator])]


def test_a_run_without_its_logs_gets_a_range_that_holds_its_measured_goodput(cases):
    (truth,) = truths(cases, "goodput_paired")
    logged, unlogged = (cases.json("goodput", "--cluster", c) for c in ("gp-logs", "gp-nologs"))
    assert logged["goodput"] == pytest.approx(truth, abs=0.001)
    assert unlogged["goodput_low"] < truth < unlogged["goodput_high"]
    assert (logged["meets_target"], unlogged["meets_target"]) == (False, None)


def test_a_lasting_slowdown_is_a_loss(cases):
    found = [cases.json("goodput", "--cluster", c) for c in ("gp-slow30", "gp-slow18")]
    assert [each["goodput"] for each in found] == pytest.approx(
        truths(cases, "goodput_slow_run"), abs=0.001
    )
    assert [each["meets_target"] for each in found] == [False, True]


def test_idle_shells_have_no_goodput(cases):
    found = cases.json("goodput", "--cluster", "gp-idle")
    assert (found["goodput_high"], found["shares"]["idle"]) == (0, pytest.approx(1))
    assert [user["idle_gpu_hours"] for user in found["idle_by_user"]] == pytest.approx(
        [20 * 23.9 * 8] * 8, rel=1e-4
    )


def test_failed_work_that_no_job_resumed_is_not_known_to_be_kept(cases):
    found = cases.json("goodput", "--cluster", "gp-failed")
    assert (found["goodput_low"], found["meets_target"]) == (0, None)
    assert found["goodput_high"] > 0.97
