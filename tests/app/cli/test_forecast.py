import pytest
from scipy.stats import gamma

from fleetgauge.warehouse import Workspace
from tests.support import built, cli, take, write

pytestmark = pytest.mark.slow

# One switch stops jobs 1 and 2, and a node stops job 1 again: two incidents, three interruptions.
FILES = {
    "inventory.csv": """
        cluster,node,gpus,rack
        a,n1,8,r1
        a,n2,8,r1
        quiet,q1,8,r9
    """,
    "faults.csv": """
        cluster,node,started_at,ended_at,failure_class
        a,r1,2026-03-01 09:58:00,2026-03-01 10:01:00,power
        a,n1,2026-03-01 19:58:00,2026-03-01 20:01:00,gpu
    """,
    "jobs.csv": """
        cluster,job_id,started_at,ended_at,state,gpus,nodes
        a,1,2026-03-01 00:00:00,2026-03-01 10:00:00,NODE_FAIL,8,n1
        a,2,2026-03-01 00:00:00,2026-03-01 10:00:00,NODE_FAIL,8,n2
        a,1,2026-03-01 10:15:00,2026-03-01 20:00:00,NODE_FAIL,8,n1
        a,1,2026-03-01 20:45:00,2026-03-01 23:00:00,COMPLETED,8,n1
        quiet,3,2026-03-01 00:00:00,2026-03-01 20:00:00,COMPLETED,8,q1
    """,
    "training.csv": """
        cluster,job_id,event,started_at,ended_at,step,steps
        a,2,step,2026-03-01 00:04:00,2026-03-01 04:04:00,100,100
        a,2,checkpoint,2026-03-01 04:04:00,2026-03-01 04:04:20,100,
        a,2,step,2026-03-01 04:04:20,2026-03-01 08:04:20,200,100
        a,2,checkpoint,2026-03-01 08:04:20,2026-03-01 08:05:00,200,
        a,2,step,2026-03-01 08:05:00,2026-03-01 09:58:00,247,47
    """,
}


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forecast")
    workspace = Workspace(folder / "workspace")
    take(workspace, *(write(folder / name, text) for name, text in FILES.items()))
    built(workspace).close()
    return workspace


def run(workspace, *options):
    return cli("forecast", "--gpus", 16, *options, workspace=workspace)


def test_each_input_is_measured_and_the_rate_counts_incidents(fleet):
    found = run(fleet, "--cluster", "a", "--json").json
    measured = {n: (i["value"], i["count"]) for n, i in found["inputs"].items() if i["count"]}
    assert measured == {
        "incident_gpu_hours": (8 * (10 + 10 + 9.75 + 2.25) / 2, 2),
        "interval_s": (4 * 3600, 1),
        "save_s": (30, 2),
        "background_s": (0, 2),
        "detect_s": (120, 3),
        "wait_s": (30 * 60, 2),
        "restart_s": (240, 1),
    }
    # One day says nothing of bursts, so the setting decides, and the two may be one event.
    dispersion = 3.4 * (1 + 4 / 9)
    most, fewest = dispersion * gamma.ppf(0.975, 2 / dispersion + 1), 2 * gamma.ppf(0.025, 1)
    rate = found["inputs"]["incident_gpu_hours"]
    assert (rate["low"], rate["high"]) == pytest.approx((256 / most, 256 / fewest), rel=0.015)
    assert found["low"] < found["goodput"] < found["high"]
    assert (found["basis"], found["gpu_hours"], found["incidents_per_day"]) == ("allocated", 256, 3)


def test_the_text_says_where_each_input_came_from(fleet):
    text = run(fleet, "--cluster", "a", "--detect-seconds", 0).stdout
    assert text.startswith("At 16 GPUs, expect a goodput of ")
    assert "measured on 2 incidents in 256 GPU-hours allocated to jobs" in text
    assert "given by --detect-seconds" in text
    assert "default; set --replicas" in text


def test_with_no_incident_there_is_only_a_lower_limit(fleet):
    found = run(fleet, "--cluster", "quiet", "--json").json
    assert (found["goodput"], found["high"]) == (None, None)
    assert found["inputs"]["incident_gpu_hours"]["value"] == pytest.approx(160 / 3.6889, rel=1e-4)
    assert "expect a goodput of at least" in run(fleet, "--cluster", "quiet").stdout


def test_with_no_exposure_the_target_is_assumed_and_named(fleet):
    done = run(fleet, "--from", "2027-01-01", "--json")
    assert {given["source"] for given in done.json["inputs"].values()} == {"default"}
    assert done.json["low"] is None
    assert "give --mtbi" in done.stderr


def test_a_job_far_larger_than_those_timed_gets_a_warning(fleet):
    assert "at most 8 GPUs" in cli("forecast", "--gpus", 64, workspace=fleet).stderr
    assert "at most 8 GPUs" not in run(fleet).stderr


def test_options_alone_need_no_workspace(workspace):
    # A failure an hour and an hour between free saves keep 1 / (e - 1) of the time.
    free = [
        word for name in ("save", "detect", "wait", "restart") for word in (f"--{name}-seconds", 0)
    ]
    assert run(workspace, "--mtbi", 16, *free, "--json").json["goodput"] == pytest.approx(0.581977)
    assert run(workspace).exit_code != 0
    assert not workspace.exists()


@pytest.mark.parametrize(
    "option",
    ["--gpus=0", "--mtbi=nan", "--mtbi=inf", "--save-seconds=-1", "--replicas=1", "--replicas=17"],
)
def test_a_bad_value_gets_one_sentence(workspace, option):
    done = run(workspace, option)
    assert (done.exit_code, len(done.errors)) == (2, 1)
    assert option.split("=")[0] in done.errors[0]
