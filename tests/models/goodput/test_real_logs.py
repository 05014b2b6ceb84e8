"""Real logs, with no job records. The figures are from EXPECTED.md beside them."""

import pytest

from fleetgauge import analytics
from fleetgauge.warehouse import Workspace
from tests.support import built, cli, reference_data, shared_case, take, values

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("real") / "workspace")
    logs = reference_data("training/megatron")
    take(workspace, *logs.glob("alps*"), cluster="alps", timezone="Europe/Zurich")
    take(workspace, *logs.glob("bigscience*"), cluster="bigscience")
    events = reference_data("training/goodput_events/google_n112_70b_event_log.jsonl")
    take(workspace, events, cluster="google", nodes=112, gpus_per_node=8)
    take(workspace, shared_case("records/overnight_gap"), cluster="overnight", timezone="UTC")
    with built(workspace) as opened:
        yield opened


def seconds(warehouse, condition):
    query = (
        f"select bucket, sum(hours) * 3600 from fct_attempt_goodput where {condition} group by 1"
    )
    return dict(values(warehouse, query))


def test_a_failed_resume_has_no_goodput(real):
    found = seconds(real, "job_id = '2339779'")
    assert sum(found.values()) == pytest.approx(154)
    assert set(found) <= {"startup", "restore"}


def test_a_resume_that_trains_saves_and_crashes(real):
    found = seconds(real, "job_id = '2340717' and bucket != 'restart_wait'")
    assert sum(found.values()) == pytest.approx(2929)
    assert found["productive"] + found["slowdown"] == pytest.approx(2079.935, abs=2)
    assert 0.7071 - 0.001 < found["productive"] / 2929 < 0.7101
    assert found["startup"] + found["restore"] == pytest.approx(136.078, abs=0.5)
    assert found["checkpoint"] == pytest.approx(14.608, abs=0.7)
    assert found["hang"] == pytest.approx(698.144, abs=0.7)
    assert "lost_work" not in found


def test_their_checkpoint_folder_makes_them_one_run(real):
    assert values(real, "select attempts, gpus from dim_runs where cluster = 'alps'") == [(2, 56)]


def test_every_tenth_step_with_no_stamps(real):
    found = seconds(real, "cluster = 'bigscience'")
    assert found["productive"] + found.get("slowdown", 0) == pytest.approx(285.369, abs=0.01)


def test_saves_and_loads_alone_give_about_what_googles_formula_does(real):
    found = analytics.goodput(real, analytics.Scope(cluster="google"))
    assert found.total_gpu_hours == pytest.approx(35_364.285 * 896 / 3600)
    assert (found.goodput, found.method) == (pytest.approx(0.4343, abs=0.005), "measured")


def test_a_night_between_two_jobs_and_an_evaluation_stand_apart(real):
    """Invented logs: 101 dies in a minute, 102 trains for an hour next morning, and 103 evaluates."""
    found = cli("goodput", "--cluster", "overnight", "--json", workspace=real.workspace).json
    assert (found["goodput"], found["runs"]) == (pytest.approx(3600 / (60 + 3665)), 1)
    assert [(each["reason"], each["hours"], each["gpu_hours"]) for each in found["outside"]] == [
        ("never_trained", 1, 64),
        ("between_jobs", pytest.approx(12 - 1 / 60), None),
    ]
