"""The MTBI and its verdict under the bookkeeping of real fleets."""

import re

import pytest


def truth(cases, generator, pattern):
    return float(re.search(pattern, cases.truths[generator])[1].replace(",", ""))


def status(cases, cluster, *more):
    return cases.json("status", "--cluster", cluster, *more)


@pytest.mark.parametrize(("cluster", "more"), [("mt-whole", 0), ("mt-shared", 0), ("mt-loop", 1)])
def test_a_crash_loop_and_the_jobs_of_one_node_are_one_incident(cases, cluster, more):
    faults, found = truth(cases, "mtbi_jobs", r"TRUTH (\d+)"), status(cases, cluster)
    assert found["incidents"] == faults + more
    assert found["gpu_hours_per_incident"] == pytest.approx(
        128 * 8 * 24 * 120 / (faults + more), rel=1e-3
    )
    assert found["verdict"] in ("met", "undecided")


@pytest.mark.parametrize(("cluster", "more"), [("mt-admin", 0), ("mt-blip", 1)])
def test_a_blip_is_one_incident_and_an_administrators_drain_is_none(cases, cluster, more):
    faults, found = truth(cases, "mtbi_admin_drains", r"TRUTH (\d+)"), status(cases, cluster)
    # A fault of a node that is drained already is hidden by that drain.
    assert faults + more - 2 <= found["incidents"] <= faults + more
    assert found["verdict"] in ("met", "undecided")


def test_one_blip_does_not_fail_the_gate_but_shared_nodes_do(cases):
    gate = ("--to", "2026-03-31", "--fail-under", "mtbi=60000")
    assert status(cases, "mt-blip", *gate)["gate"]["verdict"] == "passed"
    run = cases.run("status", "--cluster", "mt-shared", *gate)
    assert run.exit_code == 3


def test_a_fleet_that_grew_gets_a_verdict_only_with_its_dates(cases):
    dated, undated = status(cases, "mt-dated"), status(cases, "mt-undated")
    mtbi = truth(cases, "mtbi_growth", r"MTBI ([\d,]+)")
    assert (dated["verdict"], dated["watched_share"]) == ("missed", 1)
    assert dated["mtbi_gpu_hours"] == pytest.approx(mtbi, rel=0.02)
    assert undated["verdict"] == "unknown"
    assert any("in_service_from" in note["message"] for note in undated["notes"])


@pytest.mark.parametrize(
    ("cluster", "share"), [("kl-full", 1), ("kl-weeks", 28 / 90), ("kl-nodes", 1 / 4)]
)
def test_only_the_time_that_logs_cover_counts(cases, cluster, share):
    found = status(cases, cluster)
    # The day of a log's first line counts, as does the time before a fault that it begins with.
    assert found["watched_share"] == pytest.approx(share, abs=0.025)
    assert (
        found["mtbi_low"] < truth(cases, "mtbi_partial_logs", r"MTBI ([\d,]+)") < found["mtbi_high"]
    )
    assert found["verdict"] != "met"
    for dimension in ("cluster", "job_size"):
        (group,) = status(cases, cluster, "--by", dimension)["groups"]
        for key in ("gpu_hours", "interruptions", "mtbi_low", "mtbi_high"):
            assert group[key] == pytest.approx(found[key])


def test_months_sum_to_the_whole_and_each_has_the_interval_of_its_days(cases):
    whole = status(cases, "mt-dated", "--by", "month")
    assert [month["group"] for month in whole["groups"]] == [f"2026-0{n}" for n in range(1, 7)]
    assert sum(month["interruptions"] for month in whole["groups"]) == whole["interruptions"]
    march = status(cases, "mt-dated", "--from", "2026-03-01", "--to", "2026-04-01")
    for key in ("mtbi_low", "mtbi_high", "incidents", "verdict"):
        assert whole["groups"][2][key] == pytest.approx(march[key])


def test_a_forecast_has_the_interval_of_status(cases):
    found = status(cases, "mt-whole")
    measured = cases.json("forecast", "--gpus", 8, "--cluster", "mt-whole")["inputs"][
        "incident_gpu_hours"
    ]
    assert (measured["low"], measured["high"]) == pytest.approx(
        (found["mtbi_low"], found["mtbi_high"])
    )
