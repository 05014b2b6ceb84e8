"""What is refused before any model runs, and the comparison that the other tests rest on."""

import socket
import subprocess
import sys

import duckdb
import pytest

from benchmarks.differences import differences
from fleetgauge.warehouse import BuildError, Workspace
from fleetgauge.warehouse.build.spark import building, inputs
from fleetgauge.warehouse.build.spark.client import SparkClient
from tests.support import cli, write


def refusal(workspace, settings=""):
    workspace.create()
    write(workspace.settings_file, settings)
    run = cli("build", "--target", "spark", workspace=workspace)
    assert run.exit_code != 0
    assert not workspace.database_file.exists()
    return " ".join(run.stderr.split())


def test_without_the_extra(workspace, monkeypatch):
    monkeypatch.setattr(building, "find_spec", lambda name: None)
    assert "bin/setup --extra spark" in refusal(workspace)


def test_the_extra_does_not_end_a_script_that_ingests(needs_spark, workspace, tmp_path):
    script = (
        "import sys; from fleetgauge.ingest import ingest; from fleetgauge.warehouse import Workspace;"
        "print(ingest(Workspace(sys.argv[1]), sys.argv[2:])[0].status)"
    )
    inventory = write(tmp_path / "inventory.csv", "node,gpus\na,8")
    command = [sys.executable, "-c", script, workspace.root, inventory]
    assert subprocess.check_output(command, text=True) == "ingested\n"


def test_with_retention(needs_spark, workspace):
    assert "only with --target duckdb" in refusal(workspace, "[storage]\nkeep_telemetry_days = 9")


def test_a_path_that_spark_would_read_as_a_pattern(needs_spark, tmp_path):
    assert "misread the `[`" in refusal(Workspace(tmp_path / "fleet[1]"))


def test_a_server_that_is_not_there(needs_spark, workspace):
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        port = bound.getsockname()[1]
        said = refusal(workspace, f'[spark]\nhost = "127.0.0.1"\nport = {port}')
    assert f"at 127.0.0.1:{port}" in said


def test_a_spark_that_cannot_see_the_workspace(workspace, tmp_path):
    blind = SparkClient(lambda sql: [("sources", 0)] if sql.startswith("select") else [], {})
    with duckdb.connect() as draft:
        draft.execute("create schema raw; create table raw.sources as from range(3)")
        with pytest.raises(BuildError, match="sees 0 of the 3 rows of sources; mount"):
            inputs.share_inputs(blind, "raw", tmp_path / "inputs", draft, workspace, {})


@pytest.mark.parametrize(
    ("rows", "is_same"),
    [
        ("('b', null), ('a', 1.0000000005e0)", True),
        ("('a', 1.000000002e0), ('b', null)", False),
        ("('a', 1e0), ('b', 0e0)", False),
        ("('a', 'nan'::double), ('b', null)", False),
        ("('a', 1e0), ('c', null)", False),
        ("('a', 1e0)", False),
        ("('a', 1e0), ('b', null), ('b', null)", False),
        ("('a', 1), ('b', null)", False),
    ],
)
def test_the_comparison_notices_each_kind_of_difference(tmp_path, rows, is_same):
    for name, content in (("left", "('a', 1e0), ('b', null)"), ("right", rows)):
        with duckdb.connect(tmp_path / f"{name}.db") as db:
            db.execute(f"create table t as from (values {content}) as rows(name, amount)")
    assert (differences(tmp_path / "left.db", tmp_path / "right.db") == {}) is is_same
