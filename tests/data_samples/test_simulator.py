"""The simulator's arguments and its directory."""

import json
import os
import subprocess
import sys

import pandas as pd
import pytest

from fleetgauge.data_samples.simulator import simulate
from tests.support import cli


def contents(directory):
    files = (path for path in directory.rglob("*") if path.is_file())
    return {str(path.relative_to(directory)): path.read_bytes() for path in files}


@pytest.mark.slow
def test_the_same_arguments_give_the_same_bytes_in_another_process(tmp_path):
    simulate(tmp_path / "here", gpus=2000, days=20, seed=3)
    script = (
        "import pathlib, sys; from fleetgauge.data_samples.simulator import simulate;"
        "simulate(pathlib.Path(sys.argv[1]), gpus=2000, days=20, seed=3)"
    )
    environment = {**os.environ, "PYTHONHASHSEED": "7", "TZ": "Asia/Tokyo"}
    subprocess.run([sys.executable, "-c", script, tmp_path / "there"], env=environment, check=True)
    assert contents(tmp_path / "here") == contents(tmp_path / "there")


@pytest.mark.slow
def test_a_smaller_fleet_replaces_an_earlier_simulation_and_nothing_else(tmp_path):
    assert simulate(tmp_path / "out", gpus=4096, days=20, seed=1).bmc_logs
    (tmp_path / "out" / "sim-gb200" / "notes.txt").write_text("mine")
    simulate(tmp_path / "out", gpus=64, days=5, seed=2)
    simulate(tmp_path / "fresh", gpus=64, days=5, seed=2)
    fresh = contents(tmp_path / "fresh")
    assert contents(tmp_path / "out") == fresh | {"sim-gb200/notes.txt": b"mine"}
    manifest = json.loads(fresh["simulation.json"])
    assert (manifest["simulated"], manifest["seed"], manifest["truth"]) == (True, 2, ["truth.json"])
    assert {*manifest["inputs"], "truth.json", "simulation.json"} == set(fresh)


def test_a_manifest_cannot_have_files_outside_its_directory_deleted(tmp_path):
    mine = tmp_path / "mine.csv"
    mine.write_text("real")
    (tmp_path / "out").mkdir()
    manifest = {"simulated": True, "inputs": ["../mine.csv", str(mine)]}
    (tmp_path / "out" / "simulation.json").write_text(json.dumps(manifest))
    simulate(tmp_path / "out", gpus=16, days=1)
    assert mine.read_text() == "real"


@pytest.mark.slow
def test_missing_logs_hide_evidence_and_change_nothing_that_happened(tmp_path):
    for share in (0, 0.3, 1):
        simulate(tmp_path / str(share), gpus=4096, days=10, missing_logs=share)
    whole, part, none = (contents(tmp_path / str(share)) for share in (0, 0.3, 1))
    assert whole["sim-h100/sacct.psv"] == part["sim-h100/sacct.psv"]
    whole_truth, part_truth = (json.loads(each["truth.json"]) for each in (whole, part))
    assert whole_truth["interruptions"] == part_truth["interruptions"]
    logged = [{line.split()[1] for name in files if name.endswith(".log") for line in files[name].splitlines()} for files in (whole, part, none)]  # fmt: skip
    assert 0.62 < len(logged[1]) / len(logged[0]) < 0.78
    assert not logged[2]
    assert len(none["training_events.csv"]) < len(part["training_events.csv"]) < len(whole["training_events.csv"])  # fmt: skip


@pytest.mark.slow
def test_giant_jobs_hold_most_of_their_cluster(tmp_path):
    assert (
        cli("simulate", tmp_path, "--gpus", 5120, "--job-gpus", 4096, "--days", 10).exit_code == 0
    )
    jobs = pd.read_csv(tmp_path / "sim-gb200" / "sacct.psv", sep="|").dropna(subset="User")
    assert jobs[jobs.NNodes == 1024].ElapsedRaw.sum() > 0.9 * 10 * 86_400


@pytest.mark.parametrize(
    "files",
    [
        {"jobs.csv": "real"},
        {"truth.json": "{}"},
        {"simulation.json": "[]"},
        {"simulation.json": "not json"},
        {"simulation.json": '{"simulated": false}', "faults.csv": "real"},
    ],
)
def test_other_files_are_never_overwritten(tmp_path, files):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(FileExistsError, match="not from an earlier simulation"):
        simulate(tmp_path, gpus=16, days=1)
    assert contents(tmp_path) == {name: text.encode() for name, text in files.items()}


def test_a_file_is_not_a_directory(tmp_path):
    (tmp_path / "out").write_text("mine")
    with pytest.raises(FileExistsError, match="is a file"):
        simulate(tmp_path / "out", gpus=16, days=1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"gpus": 15}, "16 to 1,000,000 GPUs, not 15"),
        ({"gpus": 1_000_001}, "16 to 1,000,000 GPUs"),
        ({"days": 0}, "1 to 1,000 days, not 0"),
        ({"days": 1001}, "1 to 1,000 days"),
        ({"seed": -1}, "0 or more"),
        ({"gpus": 500_000, "days": 201}, "can run for 200 days"),
        ({"missing_logs": -0.1}, "from 0 to 1"),
        ({"missing_logs": float("nan")}, "from 0 to 1, not nan"),
        ({"job_gpus": 0}, "from 1 GPU to 80%"),
        ({"job_gpus": 32_768}, "3,276 of 4,096 GPUs, not 32,768"),
        ({"site": "../up"}, "small letters and digits"),
        ({"habits": ["recal"]}, "no habit .recal.; choose from"),
    ],
)
def test_impossible_arguments_write_nothing(tmp_path, arguments, message):
    with pytest.raises(ValueError, match=message):
        simulate(tmp_path / "out", **arguments)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("gpus", "expected"),
    [
        (16, {"sim-h100": 16}),
        (70, {"sim-h100": 72}),
        (144, {"sim-gb200": 72, "sim-h100": 72}),
        (1001, {"sim-gb200": 360, "sim-gb300": 216, "sim-h100": 424}),
    ],
)
def test_the_fleet_is_whole_racks_and_nodes(tmp_path, gpus, expected):
    simulation = simulate(tmp_path, gpus=gpus, days=1)
    inventory = pd.read_csv(tmp_path / "inventory.csv")
    assert inventory.groupby("cluster").gpus.sum().to_dict() == expected
    assert (simulation.gpus, simulation.nodes) == (sum(expected.values()), len(inventory))
