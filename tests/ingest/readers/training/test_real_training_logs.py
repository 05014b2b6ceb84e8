"""The facts of real logs, counted apart from the readers."""

from datetime import datetime
from statistics import median

import pytest

from fleetgauge.warehouse import Workspace
from tests.support import raw_rows, reference_data, take


@pytest.fixture(scope="module")
def events(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("real") / "workspace")
    folder = reference_data("training")
    take(workspace, folder / "megatron", folder / "goodput_events")
    assert [source.rejected for source in workspace.sources()] == [0] * 6
    rows = sorted(raw_rows(workspace, "training_events"), key=lambda row: row["started_at"])
    return lambda job, event: [r for r in rows if job in r["job_id"] and r["event"] == event]


def seconds(row):
    return (row["ended_at"] - row["started_at"]).total_seconds()


def between(first, last):
    return (last["started_at"] - first["started_at"]).total_seconds()


def test_a_resume_that_failed(events):
    (start,), (load,) = events("2339779", "job_start"), events("2339779", "restore")
    cancel, end = events("2339779", "job_end")
    assert (between(start, end), start["gpus"]) == (154, 56)
    assert (load["step"], load["succeeded"], load["ended_at"]) == (14000, False, None)
    assert cancel["detail"] == "CANCELLED DUE TO TASK FAILURE"
    assert cancel["started_at"].replace(microsecond=0) == datetime(2026, 5, 21, 23, 27, 18)
    (crash,) = events("2339779", "crash")
    assert crash["detail"].startswith("AssertionError")
    assert events("2339779", "step") == events("2339779", "watchdog_timeout") == []


def test_a_resume_that_trained(events):
    steps, (load,) = events("2340717", "step"), events("2340717", "restore")
    (start,), (loop,) = events("2340717", "job_start"), events("2340717", "training_start")
    (save,), end = events("2340717", "checkpoint"), events("2340717", "job_end")[-1]
    assert (load["step"], load["succeeded"]) == (14000, True)
    assert [row["step"] for row in steps] == list(range(14001, 15550))
    assert median(row["step_s"] for row in steps) == pytest.approx(1.3371)
    assert sum(row["step_s"] for row in steps) == pytest.approx(2081.6027)
    assert (between(start, end), round(between(start, loop), 3)) == (2929, 136.078)
    assert round(sum(map(seconds, steps)) / between(start, end), 4) == 0.7101
    assert (save["step"], round(seconds(save), 3)) == (15549, 14.608)
    assert round((end["started_at"] - save["ended_at"]).total_seconds(), 3) == 698.144
    assert (steps[0]["tokens"], steps[0]["tflops_per_gpu"]) == (336 * 8192, 79)
    assert save["checkpoint_dir"] == events("2339779", "job_start")[0]["checkpoint_dir"]


def test_84_watchdog_phrases_are_one_hang_whose_cause_came_before(events):
    (hang,), (crash,) = events("2340717", "watchdog_timeout"), events("2340717", "crash")
    stopped = datetime(2026, 5, 22, 2, 45, 56, 12_000)
    assert abs((hang["started_at"] - stopped).total_seconds()) < 0.001
    assert (seconds(hang), hang["detail"][:13]) == (600, "SeqNum=805827")
    assert (crash["detail"], crash["started_at"]) == ("StopIteration", hang["started_at"])


def test_every_tenth_step_with_no_stamps(events):
    steps, (end,) = events("1809579", "step"), events("1809579", "job_end")
    assert [(row["step"], row["steps"]) for row in steps] == [(n, 10) for n in range(10, 201, 10)]
    assert median(row["step_s"] for row in steps) == pytest.approx(1.3806, abs=1e-4)
    assert sum(map(seconds, steps)) == pytest.approx(285.369)
    assert (between(events("1809579", "training_start")[0], end), steps[0]["gpus"]) == (292, 16)
    assert [events("1809579", kind) for kind in ("checkpoint", "restore", "crash")] == [[]] * 3


def test_the_resiliency_log(events):
    starts, saves, loads, steps, ends = (
        events("n112", kind) for kind in ("job_start", "checkpoint", "restore", "step", "job_end")
    )
    assert (len(starts), len(saves), len(loads)) == (68, 96, 44)
    assert sum(int(row["detail"].split()[0]) for row in starts) == 7340
    assert between(starts[0], ends[-1]) == pytest.approx(35_364.285, abs=1e-3)
    assert (loads[0]["step"], saves[-1]["step"]) == (40, 1960)
    assert sum(row["steps"] for row in steps) == 1920
    loaded_at = {row["started_at"] for row in loads}
    warm = [seconds(row) / 20 for row in steps if row["started_at"] not in loaded_at]
    assert (len(warm), round(median(warm), 3)) == (74, 8.009)
