import json

import pytest

from benchmarks.attribution_score import FOUND, score
from fleetgauge.warehouse import Warehouse
from tests.support import cli, snapshot, take, write


@pytest.fixture(scope="module")
def truth(demo):
    return json.loads((demo.root / "simulated" / "truth.json").read_text())


def test_the_warehouse_has_the_true_hours(demo, truth):
    assert len(truth["clusters"]) == 3
    for cluster, planted in truth["clusters"].items():
        found = cli("status", "--json", "--cluster", cluster, workspace=demo).json
        assert found["simulated"]
        assert found["gpu_hours"] == pytest.approx(planted["allocated_gpu_hours"])
        # The records give the start of an outage only to within minutes.
        assert 1 - found["availability"] == pytest.approx(
            planted["down_gpu_hours"] / planted["installed_gpu_hours"], rel=0.05
        )


def test_the_warehouse_finds_what_the_simulator_planted(demo, truth):
    with Warehouse.open(demo.root) as warehouse:
        found = score(truth["interruptions"], warehouse.rows(FOUND))
    shares = {name: hits / trials for name, (hits, trials) in found.shares().items()}
    floors = {"precision": 0.98, "recall": 0.97, "class accuracy": 0.95}
    assert found.planted > 300
    assert {name: share for name, share in shares.items() if share < floors[name]} == {}


def test_the_ledger_has_the_steps_behind_the_megatron_logs(demo, truth):
    with Warehouse.open(demo.root) as warehouse:
        runs = warehouse.rows(
            "select run_id, count(distinct attempt_id) as attempts, "
            "sum(hours) filter (bucket in ('productive', 'slowdown')) * 3600 as kept_s, "
            "coalesce(sum(hours) filter (bucket = 'lost_work'), 0) * 3600 as lost_s, "
            "arg_max(outcome, started_at) in ('COMPLETED', 'TIMEOUT', 'CANCELLED') as has_saved "
            "from fct_attempt_goodput join fct_job_attempts using (attempt_id, run_id) "
            "where run_id in (select run_id from fct_training_events join fct_job_attempts "
            "using (attempt_id) where step_s is not null) group by run_id"
        )
    planted = {run["run_id"]: run for run in truth["runs"]}
    assert any(run["has_saved"] for run in runs)
    for run in runs:
        true = planted[run["run_id"]]
        kept, lost = run["kept_s"] / true["step_s"], run["lost_s"] / true["step_s"]
        # Every tenth step is logged, so each attempt's last few are unseen.
        made = true["time_in_steps_s"] / true["step_s"]
        unseen = (10 if true["kept_its_pace"] else 20) * run["attempts"]
        assert kept + lost == pytest.approx(made, abs=unseen)
        # The truth calls steps lost only once the run has gone back over them.
        if run["has_saved"] and true["kept_its_pace"]:
            assert kept == pytest.approx(true["kept_steps"], abs=10)


@pytest.mark.parametrize(
    ("component", "action"), [("vbios", "proceed"), ("bmc", "hold"), ("driver", "roll_back")]
)
def test_the_rollouts_come_to_proceed_hold_and_roll_back(demo, truth, component, action):
    (planted,) = [each for each in truth["planted"]["firmware"] if each["component"] == component]
    versions = [f"--{key}={planted[key]}" for key in ("component", "baseline", "candidate")]
    found = cli("firmware", "compare", *versions, "--json", workspace=demo).json
    assert found["action"] == action
    assert found["low"] < planted["node_fault_ratio"] < found["high"]


def test_the_gate_counts_each_fault_once_and_no_recall(demo, truth):
    faults = [each for each in truth["faults"] if each["component"] == "node"]
    query = "select count(*) as own, (select count(*) from replacements()) as swaps from node_faults() where is_own_fault"  # fmt: skip
    (found,) = cli("sql", query, "--json", workspace=demo).json
    assert found["own"] == pytest.approx(len(faults), rel=0.05)
    assert 0.6 * len(truth["repairs"]) < found["swaps"] <= len(truth["repairs"])


def test_a_recall_does_not_make_repairs_seem_to_hold(demo, truth):
    faults = [each for each in truth["faults"] if each["component"] == "node"]
    repeated = sum(each["episode"] != each["incident"] for each in faults) / len(faults)
    found = cli("hardware", "repairs", "--json", workspace=demo).json["failed_again"]
    assert found["low"] < repeated < found["high"]


def test_the_scorecard_ranks_the_makers_as_planted(demo):
    said = cli("scorecard", workspace=demo).stdout.splitlines()
    verdicts = {line.split()[0]: line.split()[-1] for line in said if line.startswith("maker-")}
    assert (verdicts["maker-a"], verdicts["maker-c"]) == ("better", "worse")


def test_the_pretraining_run_is_one_run_on_most_of_its_cluster(demo, truth):
    (planted,) = truth["habits"]["pretraining-run"]
    found = cli("goodput", planted["run_id"], "--json", workspace=demo).json
    gpu_hours = sum(found["gpu_hours"].values())
    assert gpu_hours == pytest.approx(planted["gpus"] * 63 * 24, rel=0.01)
    assert gpu_hours > 0.7 * truth["clusters"][planted["cluster"]]["installed_gpu_hours"]


def test_every_simulated_line_is_read(demo):
    assert [source.path for source in demo.sources() if source.rejected or not source.rows] == []
    assert "redfish" in {source.format for source in demo.sources()}


def test_running_it_again_changes_no_figure(demo):
    before = cli("status", workspace=demo).stdout
    assert before.startswith("Simulated data")
    assert cli("demo", "--no-serve", workspace=demo).stdout == before


def test_it_will_not_mix_with_real_data(workspace, tmp_path):
    take(workspace, write(tmp_path / "inventory.csv", "node,gpus\na,8"))
    before = snapshot(workspace.root)
    run = cli("demo", "--no-serve", workspace=workspace)
    assert (run.exit_code, snapshot(workspace.root)) == (1, before)
    assert "holds real data" in run.errors[0]


@pytest.mark.slow
def test_a_simulated_folder_is_marked_and_its_truth_is_not_ingested(workspace, tmp_path):
    assert cli("simulate", tmp_path / "fleet", "--gpus", 256, "--days", 20).exit_code == 0
    run = cli("ingest", tmp_path / "fleet", "--no-build", "--json", workspace=workspace)
    assert run.exit_code == 0
    assert {file["format"] for file in run.json} >= {"inventory", "sacct", "kernel-log"}
    assert not [file for file in run.json if file["file"].endswith(".json")]
    assert {
        source["simulated"] for source in cli("sources", "--json", workspace=workspace).json
    } == {True}
