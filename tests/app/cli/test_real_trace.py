"""The InfiniteHBD trace. Its figures were worked out from the file, apart from this code."""

import json
import shutil
import subprocess
import sys

import duckdb
import pytest
from scipy.stats import chi2

from fleetgauge.warehouse import Warehouse
from tests.support import cli, reference_data, values

PERIOD = ["--from", "2024-03-30", "--to", "2025-03-14"]
SHOWN = ["44,988", "32,931 to 63,221", "4.37", "26,182,786", "582", "584 on 231 nodes (14 of zero length)",
         "3,231.32 node-days", "2.31% on average, 31 at the 99th percentile of time, 35 at most"]  # fmt: skip


@pytest.mark.parametrize("period", [PERIOD, []])
def test_status_json(trace, period):
    found = cli("status", *period, "--json", workspace=trace).json
    whole = [
        "gpu_hours",
        "interruptions",
        "mtbi_gpu_hours",
        "faults",
        "outages",
    ]
    assert [round(found[key]) for key in whole] == [
        26_182_786,
        582,
        44_988,
        584,
        582,
    ]
    # 14 nodes dropped together, and 9 on another day. Within a day, flapping nodes went down three
    # times on four occasions, and twice on four. Every other outage is an incident of its own.
    squares = 582 + 14 * 13 + 9 * 8 + 4 * 3 * 2 + 4 * 2 * 1
    (dispersion,) = cli(
        "sql", "select dispersion from reliability()", "--format", "json", workspace=trace
    ).json
    # The weekly counts of its faults have a variance of 5.2 times their mean, and bursts last longer.
    assert 5.2 < dispersion["dispersion"] < 15
    events = 582**2 / squares / dispersion["dispersion"]
    limits = [chi2.ppf(0.975, 2 * events + 2) / 2, chi2.ppf(0.025, 2 * events) / 2]
    expected = [found["mtbi_gpu_hours"] * events / limit for limit in limits]
    assert [found["mtbi_low"], found["mtbi_high"]] == pytest.approx(expected, rel=1e-3)
    assert (found["basis"], found["goodput"], found["simulated"], found["notes"]) == (
        "in_service",
        None,
        False,
        [],
    )
    assert round(found["per_8k_per_day"], 2) == 4.37
    assert found["availability"] == pytest.approx(1 - 3231.32 / (400 * 349))
    assert sum(found["by_class"].values()) == 582


def test_status_for_people(trace):
    printed = cli("status", *PERIOD, workspace=trace).stdout
    assert [text for text in SHOWN if text not in printed] == []


def test_faults_keep_the_publishers_classes(trace):
    statistics = json.loads(reference_data("infinitehbd/fault_statistics.json").read_text())
    published = {
        (level, name, description): count
        for level, classes in statistics.items()
        for name, descriptions in classes.items()
        if name != "LevelTotal"
        for description, count in descriptions.items()
        if description != "ClassTotal"
    }
    with Warehouse.open(trace.root) as warehouse:
        rows = values(
            warehouse,
            "select source_level, source_class, description, count(*) from fct_faults group by all",
        )
    assert {row[:3]: row[3] for row in rows} == published
    found = cli("status", "--json", workspace=trace).json
    assert found["faults_by_source_class"]["Hardware Failure / GPU"] == 158
    # Double-bit and single-bit ECC errors; 40 cables, 30 NICs and 4 changes of cable or optics.
    assert (found["faults_by_class"]["hbm"], found["faults_by_class"]["network"]) == (60 + 1, 74)


def test_any_client_reads_a_copy_of_the_file_under_any_name(trace, tmp_path):
    shutil.copy(trace.database_file, tmp_path / "other.duckdb")
    with duckdb.connect(tmp_path / "other.duckdb", read_only=True) as db:
        assert db.execute("select round(mtbi_gpu_hours) from reliability()").fetchall() == [
            (44_988,)
        ]
        assert db.execute("select count(*), sum(gpus) from dim_nodes").fetchall() == [(400, 3200)]


def test_a_moved_workspace_builds_again(trace, tmp_path):
    shutil.copytree(trace.root, tmp_path / "moved")
    assert cli("build", "--json", "--workspace", tmp_path / "moved").json["built"] is False
    (tmp_path / "moved" / "warehouse.duckdb").unlink()
    assert cli("build", "--json", "--workspace", tmp_path / "moved").json["built"]
    with Warehouse.open(tmp_path / "moved") as warehouse:
        assert (
            warehouse.sql("select sum(interruptions) as n from mart_reliability_weekly")["n"][0]
            == 582
        )


@pytest.mark.parametrize("command", [["--help"], ["status"]])
def test_quick_commands_import_nothing_heavy(trace, command):
    script = "from fleetgauge.app.cli.main import main; main()"
    arguments = [*command, "--workspace", str(trace.root)] if command == ["status"] else command
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-c", script, *arguments],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.split("|")[-1].strip().split(".")[0] for line in run.stderr.splitlines()}
    assert "duckdb" in imported
    assert imported & {"dbt", "great_expectations", "streamlit", "lifelines", "altair"} == set()
