"""Times with no zone, tested against the other sources."""

import re
import shlex
from datetime import datetime, timedelta

import numpy as np
import pytest

from fleetgauge.warehouse import Workspace
from tests.support import built, cli, shared_case, take, values, write

pytestmark = pytest.mark.slow

# Cluster: how far the faults' and the jobs' clocks are ahead of UTC, and the zone that mends it.
CLOCKS = {
    "right": (0, None, None),
    "india": (5.5, None, "Asia/Kolkata"),
    "jobs": (None, -8, "Etc/GMT+8"),
    "both": (2, 2, None),
    "watchdog": (-0.5, None, None),
    "chance": ("unrelated", None, None),
}


def stamp(hours, ahead):
    time = datetime(2026, 3, 1) + timedelta(hours=hours + (ahead or 0))
    return f"{time:%F %T}{'Z' * (ahead is None)}"


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("it's clocks"), np.random.default_rng(0)
    workspace = Workspace(folder / "workspace")
    for cluster, (of_faults, of_jobs, _) in CLOCKS.items():
        count = 400 if of_faults == "unrelated" else 8
        ends = starts = np.sort(rng.uniform(24, 480, count))
        if of_faults == "unrelated":
            starts, of_faults = rng.uniform(24, 480, 40), 0
        jobs = [
            f"{cluster},{n},{stamp(end - 0.5, of_jobs)},{stamp(end, of_jobs)},FAILED,800,{cluster}{n % 4}"
            for n, end in enumerate(ends)
        ]
        faults = [
            f"{cluster},{cluster}{n % 4},{stamp(at - 0.03, of_faults)},{stamp(at, of_faults)},Xid 79"
            for n, at in enumerate(starts)
        ]
        for name, rows in {
            "jobs": ["cluster,job_id,started_at,ended_at,state,gpus,nodes", *jobs],
            "faults": ["cluster,node,started_at,ended_at,description", *faults],
        }.items():
            take(workspace, write(folder / f"{cluster} {name}.csv", "\n".join(rows)))
    take(workspace, shared_case("records/local_times"))
    built(workspace).close()
    return workspace


def mending_commands(workspace):
    checked = cli("check", "--json", workspace=workspace)
    shifts = [found for found in checked.json["findings"] if found["note"] == "clock_shift"]
    assert all(found["fails_check"] for found in shifts)
    # Where both are plain tables, the first command is for the faults and the second for the jobs.
    return {
        f["cluster"]: shlex.split(re.findall("`(.*?)`", f["message"])[f["cluster"] == "jobs"])
        for f in shifts
    }


def test_a_shift_takes_the_verdict_away_until_the_named_command_mends_it(workspace):
    commands = mending_commands(workspace)
    zones = {cluster: zone for cluster, (_, _, zone) in CLOCKS.items() if zone}
    assert {c: words[-1] for c, words in commands.items()} == zones | {"east": "Etc/GMT-1"}
    for cluster, words in commands.items():
        status = cli("status", "--cluster", cluster, "--json", workspace=workspace).json
        assert (status["interruptions"], status["verdict"]) == (0, "unknown")
        assert cli(*words[1:], "--no-build", workspace=workspace).exit_code == 0
    query = (
        "select cluster, count(*) from fct_interruptions where cluster in ? group by 1 order by 1"
    )
    with built(workspace) as mended:
        assert values(mended, query, list(commands)) == [("east", 10), ("india", 8), ("jobs", 8)]
    assert mending_commands(workspace) == {}
