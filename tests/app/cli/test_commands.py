"""The commands on one small workspace, in which users' text is full of markup."""

import csv
import io
import shutil
import subprocess
import sys
import tomllib

import pyarrow.parquet
import pytest

from fleetgauge.warehouse import Warehouse, Workspace
from fleetgauge.warehouse.workspace.settings import Settings
from tests.support import COMMAND, cli, snapshot, write

CLUSTER = "**b** <i>x</i> ![a](http://localhost/a.png) www.example.org :red[c] $x$ {{ 1 }} '; --"
RACK = "=1+1 [bold]\x1b[2J"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    write(
        folder / "in/inventory.csv",
        f"node,gpus,rack\na,8,{RACK}\nb,8,r2\n" + "".join(f"c{n},0,r2\n" for n in range(40)),
    )
    write(
        folder / "in/faults.csv",
        "node,started_at,ended_at,description\na,2026-03-01,2026-03-01 12:00,fan\nz,2026-03-01,2026-03-01,x",
    )
    workspace = Workspace(folder / "workspace")
    assert cli("ingest", folder / "in", "--cluster", CLUSTER, workspace=workspace).exit_code == 0
    return workspace


@pytest.fixture
def copy(site, tmp_path):
    return Workspace(shutil.copytree(site.root, tmp_path / "copy"))


def test_status_by_a_column(site):
    groups = cli("status", "--by", "rack", "--json", workspace=site).json["groups"]
    assert [(g["group"], g["gpu_hours"], g["interruptions"]) for g in groups] == [
        (RACK, 96, 1),
        ("r2", 192, 0),
        (None, None, 1),
    ]
    printed = cli("status", "--by", "rack", workspace=site).stdout
    assert "=1+1 [bold]\\x1b[2J" in printed
    assert CLUSTER in printed


def test_status_by_owner_and_by_no_such_thing(site):
    groups = cli("status", "--by", "owner", "--json", workspace=site).json["groups"]
    assert [(g["group"], g["share"], g["mtbi_gpu_hours"]) for g in groups] == [
        ("facility", 0.5, 288),
        ("unknown", 0.5, 288),
    ]
    run = cli("status", "--by", "x'; drop table dim_nodes; --", workspace=site)
    assert run.exit_code == 2
    assert "use class, owner, cluster" in run.errors[0]


def test_a_period_with_no_data_is_unknown_not_zero(site):
    run = cli("status", "--from", "2027-01-01", "--json", workspace=site)
    assert [run.json[key] for key in ("gpu_hours", "interruptions", "per_8k_per_day")] == [None] * 3
    assert "from 2026-03-01 through 2026-03-01" in run.stderr


def test_a_time_that_cannot_be_printed_is_one_sentence(site):
    (error,) = cli("sql", "select 'infinity'::timestamp", workspace=site).errors
    assert "cast it to varchar" in error


def test_the_workspace_can_come_from_the_environment(site, monkeypatch):
    monkeypatch.setenv("FLEETGAUGE_WORKSPACE", str(site.root))
    assert [(s["format"], s["rows"]) for s in cli("sources", "--json").json] == [
        ("faults", 2),
        ("inventory", 42),
    ]


def test_sql_formats(site):
    query = "select rack, -gpus as n, null as rack, 'inf'::double as x, date '2026-03-01' as d from dim_nodes where node = 'a'"
    assert cli("sql", query, "--json", workspace=site).json == [
        {"rack": RACK, "n": -8, "rack_1": None, "x": None, "d": "2026-03-01"}
    ]
    rows = list(
        csv.reader(io.StringIO(cli("sql", query, "--format", "csv", workspace=site).stdout))
    )
    assert rows[1][:3] == [f"'{RACK}", "-8", ""]
    assert "NULL" in cli("sql", query, workspace=site).stdout
    parquet = subprocess.run(
        [COMMAND, "sql", query, "--format", "parquet", "--workspace", site.root],
        capture_output=True,
        check=True,
    )
    assert pyarrow.parquet.read_table(io.BytesIO(parquet.stdout))["rack"].to_pylist() == [RACK]


@pytest.mark.parametrize(
    "query",
    [
        "drop table dim_nodes",
        "delete from dim_nodes; select 1",
        "copy dim_nodes to '{folder}/out.csv'",
        "copy dim_nodes to '{folder}/out.csv'; select 1",
        "explain analyze copy dim_nodes to '{folder}/out.csv'",
        "attach '{folder}/new.duckdb'; select 1",
        "set enable_external_access = true; select 1",
        "select * from no_such_table",
        "",
    ],
)
def test_sql_writes_nothing(copy, tmp_path, query):
    before = snapshot(tmp_path)
    run = cli("sql", query.format(folder=tmp_path), workspace=copy)
    assert (run.exit_code, len(run.errors), snapshot(tmp_path)) == (1, 1, before)


def test_the_sql_shell_goes_on_after_an_error(site, monkeypatch):
    script = "select 'é;\nb' -- why;\n as x; oops;\npivot (select 1 as a) on a using count(*);\nselect 2 as y"
    monkeypatch.setattr(sys, "stdin", io.StringIO(script))
    run = cli("sql", "--format", "csv", workspace=site)
    assert run.stdout.split("\r\n") == ["x", '"é;\nb"', "1", "1", "y", "2", ""]
    assert (run.exit_code, len(run.errors)) == (1, 1)


def test_forget_builds_and_an_open_warehouse_keeps_its_build(copy):
    with Warehouse.open(copy.root) as earlier:
        assert cli("forget", "inventory.csv", workspace=copy).exit_code == 0
        assert earlier.rows("select gpu_hours from reliability()") == [{"gpu_hours": 288}]
        run = cli("status", "--json", workspace=copy)
    assert (run.json["interruptions"], run.json["gpu_hours"], run.json["mtbi_gpu_hours"]) == (
        2,
        None,
        None,
    )
    assert "`--nodes` and `--gpus-per-node`" in run.stderr


def test_a_build_that_lags_behind_says_so(copy):
    assert "has changed" not in cli("status", workspace=copy).stderr
    write(copy.settings_file, "[targets]\nper_8k_per_day = 3")
    assert "has changed since the last build" in cli("status", workspace=copy).stderr


def test_init_shows_every_default_and_keeps_edits(workspace):
    cli("init", workspace=workspace)
    text = workspace.settings_file.read_text()
    for section in ("targets", "ingest", "engine", "storage", "metrics"):
        for name, default in getattr(Settings(), section):
            (line,) = (
                line
                for line in text.splitlines()
                if line.startswith(f"# {name} = ") and "America" not in line
            )
            # A setting that is empty by default shows an example.
            assert default in (None, {}, (), tomllib.loads(line[2:])[name])
    write(workspace.settings_file, "# mine")
    assert "nothing changed" in cli("init", workspace=workspace).stdout
    assert workspace.settings_file.read_text() == "# mine"
