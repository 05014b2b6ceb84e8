"""`pull slurm` against stand-ins for Slurm's commands."""

import json
import sys
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest

from fleetgauge.ingest.pull import slurm_commands
from fleetgauge.ingest.pull.slurm import pull_slurm
from tests.support import cli, raw_rows

STAND_IN = """
import json, os, sys, time
from datetime import datetime
from pathlib import Path

me, words = Path(sys.argv[0]), sys.argv[1:]
site = json.loads(me.with_name("site.json").read_text())
with me.with_name("calls").open("a") as calls:
    print(json.dumps([me.name, *words]), file=calls)
assert (os.environ["TZ"], os.environ["SLURM_TIME_FORMAT"]) == ("UTC", "%s")
assert "SACCT_FORMAT" not in os.environ
after = lambda flag: words[words.index(flag) + 1]
if words == ["--version"]:
    print(site["version"])
elif me.name in site["down"]:
    sys.exit(f"{me.name}: error: Connection refused")
elif me.name in site["hung"]:
    time.sleep(60)
elif "config" in words:
    print("BatchStartTimeout = 10 sec\\nClusterName             = home")
elif me.name == "scontrol":
    print("NodeName=g1 CoresPerSocket=1 CPUTot=8 Gres=gpu:8 State=IDLE CfgTRES=cpu=8,gres/gpu=8")
elif me.name == "sacctmgr":
    print("Cluster|NodeName|TimeStart|TimeEnd|State|StateRaw|User|Reason")
else:
    names = after("-o").split(",")
    if set(names) & set(site["unknown"]):
        sys.exit("sacct: error: Invalid field requested")
    start, end = (datetime.fromisoformat(after(f) + "+00:00").timestamp() for f in ("-S", "-E"))
    print("|".join(names))
    if start <= site["fails_at"] < end:
        print("sacct: error: Too wide of a date range in query", file=sys.stderr)
        sys.exit(0)
    for job in site["jobs"]:
        if job["Start"] < end and job.get("End", end) >= start:
            print("|".join(str(job.get(name, "")) for name in names))
"""
NOW = datetime.now(UTC).replace(microsecond=0)


def ago(**length):
    return NOW - timedelta(**length)


def job(number, start, end=None, state="COMPLETED"):
    times = {"Start": int(start.timestamp())} | ({"End": int(end.timestamp())} if end else {})
    held = {"NodeList": "g1", "AllocTRES": "gres/gpu=8", "FailedNode": "g1", "Restarts": 2}
    return {"JobID": number, "State": state if end else "RUNNING", **times, **held}


class Site:
    def __init__(self, folder):
        self._folder = folder
        self._facts = {"version": "slurm 25.05.1", "fails_at": 0}
        self.set(jobs=[], unknown=[], down=[], hung=[])
        for name in ("sacct", "sacctmgr", "scontrol"):
            (folder / name).write_text(f"#!{sys.executable} -S\n{STAND_IN}")
            (folder / name).chmod(0o755)

    def set(self, **facts):
        self._facts |= facts
        (self._folder / "site.json").write_text(json.dumps(self._facts))
        (self._folder / "calls").write_text("")

    def calls(self):
        return [json.loads(line) for line in (self._folder / "calls").read_text().splitlines()]

    def windows(self):
        return [
            tuple(datetime.fromisoformat(f"{call[call.index(f) + 1]}Z") for f in ("-S", "-E"))
            for call in self.calls()
            if "-S" in call
        ]


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("SACCT_FORMAT", "JobID")
    return Site(tmp_path)


def errors(pull):
    return [outcome.error for outcome in pull.outcomes if outcome.error]


@pytest.mark.parametrize(
    ("version", "unknown", "expected"),
    [
        ("slurm 21.08.8-2", ["FailedNode", "Restarts"], (None, None)),
        ("slurm-wlm 22.05.8", ["FailedNode", "Restarts"], (None, None)),
        ("slurm 23.02.6", ["Restarts"], ("g1", None)),
        ("slurm 24.05.4", ["Restarts"], ("g1", None)),
        ("slurm 24.11.0", [], ("g1", 2)),
        ("slurm 25.11.0", [], ("g1", 2)),
    ],
)
def test_each_release_is_asked_for_the_fields_it_has(site, workspace, version, unknown, expected):
    site.set(version=version, unknown=unknown, jobs=[job(1, ago(hours=3), ago(hours=2))])
    pull = pull_slurm(workspace, since=ago(days=1))
    (row,) = raw_rows(workspace, "jobs")
    assert (errors(pull), pull.newest_at) == ([], ago(hours=2))
    assert (row["cluster"], row["failed_node"], row["restarts"]) == ("home", *expected)
    assert all({"-a", "-D"} <= set(call) for call in site.calls() if "-S" in call)


@pytest.mark.slow
def test_the_first_pull_covers_90_days_in_short_windows_and_the_next_resumes(site, workspace):
    site.set(jobs=[job(1, ago(days=2))])
    pull_slurm(workspace)
    windows = site.windows()
    assert windows[-1][1] - windows[0][0] == timedelta(days=90)
    assert all(earlier[1] == later[0] for earlier, later in pairwise(windows))
    assert max(end - start for start, end in windows) == timedelta(days=7)

    site.set(jobs=[job(1, ago(days=2), ago(minutes=5), "NODE_FAIL")])
    pull_slurm(workspace)
    assert [start for start, _ in site.windows()] == [windows[-1][1] - timedelta(hours=1)]
    assert {row["state"] for row in raw_rows(workspace, "jobs")} == {"RUNNING", "NODE_FAIL"}

    site.set(jobs=[])
    assert pull_slurm(workspace).newest_at == ago(minutes=5)


@pytest.mark.slow
def test_a_window_that_fails_is_asked_for_again(site, workspace):
    jobs = [job(1, ago(days=19), ago(days=18)), job(2, ago(days=10), ago(days=9))]
    site.set(jobs=jobs, fails_at=ago(days=10).timestamp())
    (error,) = errors(pull_slurm(workspace, since=ago(days=20)))
    assert "Too wide" in error
    assert [row["job_id"] for row in raw_rows(workspace, "jobs")] == ["1"]

    site.set(fails_at=0)
    pull_slurm(workspace, since=ago(days=1))
    assert len(raw_rows(workspace, "jobs")) == 1
    assert errors(pull_slurm(workspace)) == []
    assert {row["job_id"] for row in raw_rows(workspace, "jobs")} == {"1", "2"}


@pytest.mark.slow
def test_a_window_that_the_gate_refuses_is_asked_for_again(site, workspace):
    site.set(jobs=[job(1, ago(days=3), ago(days=2), "NONSENSE")])
    assert len(errors(pull_slurm(workspace, since=ago(days=4)))) == 1
    site.set(jobs=[job(1, ago(days=3), ago(days=2))])
    pull_slurm(workspace)
    assert [row["state"] for row in raw_rows(workspace, "jobs")] == ["COMPLETED"]


def test_jobs_come_in_while_the_controller_is_down_and_the_command_fails(site, workspace):
    site.set(jobs=[job(1, ago(hours=3), ago(hours=2))], down=["scontrol"])
    run = cli(
        "pull", "slurm", "--from", ago(days=1).date(), "--no-build", "--json", workspace=workspace
    )
    assert run.exit_code == 1
    assert [file["status"] for file in run.json] == ["ingested", "refused"]
    assert "scontrol failed" in run.errors[0]


def test_a_command_that_hangs_is_stopped(site, workspace, monkeypatch):
    monkeypatch.setattr(slurm_commands, "EXPORT_TIMEOUT_S", 2)
    site.set(hung=["sacct"])
    pull = pull_slurm(workspace, since=ago(days=1))
    assert any("sacct did not finish" in error for error in errors(pull))
    assert pull.newest_at is None


def test_another_cluster_is_named_to_every_command(site, workspace):
    pull_slurm(workspace, since=ago(days=1), cluster="away")
    sacct, sacctmgr, scontrol = (" ".join(call) for call in site.calls()[2:])
    assert "-M away" in sacct
    assert "Clusters=away" in sacctmgr
    assert "-M away" in scontrol


@pytest.mark.parametrize("options", [("--cluster", "a,b"), ("--from", "2099-01-01")])
def test_wrong_usage_runs_nothing(site, workspace, options):
    assert cli("pull", "slurm", *options, workspace=workspace).exit_code == 2
    assert site.calls() == []


def test_a_machine_without_slurm_is_told_so(workspace, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    run = cli("pull", "slurm", workspace=workspace)
    assert (run.exit_code, workspace.exists()) == (1, False)
    assert "sacct is not on PATH" in run.errors[0]
