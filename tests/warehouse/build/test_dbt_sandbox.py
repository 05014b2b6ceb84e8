"""`fleetgauge dbt`. Each start of dbt takes seconds, so one test follows a whole session."""

import json
import shutil
import subprocess
from queue import Queue
from threading import Thread

import duckdb
import pytest

from fleetgauge.warehouse import Workspace
from fleetgauge.warehouse.build import compiled_build, dbt_sandbox
from fleetgauge.warehouse.errors import BuildError
from fleetgauge.warehouse.progress import silent
from fleetgauge.warehouse.workspace.own_code import is_approved
from tests.support import cli, take, write


@pytest.fixture
def site(small, tmp_path):
    """It has models of its own, one of which calls a stored macro."""
    return Workspace(shutil.copytree(small.root, tmp_path / "it's a site"))


@pytest.fixture
def started(monkeypatch):
    """Stands in for dbt's process, and lists the environment of each."""
    environments = []

    def run(command, env, check):
        environments.append(env)
        return subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr("fleetgauge.warehouse.build.dbt_sandbox.subprocess.run", run)
    return environments


def test_dbt_builds_tests_and_shows_the_data_and_the_published_build_stays(
    site, capfd, monkeypatch
):
    monkeypatch.setenv("DBT_TARGET", "of_another_project")
    write(
        site.root / "models" / "site_new.sql", "select 41 + {{ var('burst_factor') > 1 }}::int as n"
    )
    write(site.root / "models" / "new.yml", """
        models:
          - name: site_new
            columns: [{name: n, data_tests: [{accepted_values: {arguments: {values: [41]}}}]}]
    """)  # fmt: skip
    published = site.database_file.read_bytes()

    chosen = ("int_nodes", "dim_nodes", "site_usage", "site_shares", "site_new")
    assert cli("dbt", "build", "--select", *chosen, workspace=site).exit_code == 1
    printed = capfd.readouterr().out
    assert "Failure in test accepted_values_site_new_n__41" in printed
    assert " ERROR=1 SKIP=0 " in printed
    assert "unit_test" not in printed

    query = (
        "select count(*) as nodes, max(n) as n from {{ ref('dim_nodes') }}, {{ ref('site_new') }}"
    )
    run = cli("dbt", "show", "-q", "--inline", query, "--output", "json", workspace=site)
    with duckdb.connect(site.database_file, read_only=True) as db:
        ((nodes,),) = db.execute("select count(*) from dim_nodes").fetchall()
    assert nodes > 0
    assert run.exit_code == 0
    assert json.loads(capfd.readouterr().out)["show"] == [{"nodes": nodes, "n": 42}]

    assert site.database_file.read_bytes() == published
    manifest = json.loads((site.private_folder / "dbt-sandbox/target/manifest.json").read_bytes())
    assert manifest["metadata"]["send_anonymous_usage_stats"] is False


def test_the_database_is_filled_when_needed_and_again_when_the_data_changes(
    site, started, tmp_path
):
    def faults():
        with duckdb.connect(started[-1]["FLEETGAUGE_DATABASE"], read_only=True) as db:
            return db.execute("select count(*) from fct_faults where node = 'late'").fetchall()

    database = site.private_folder / "dbt-sandbox" / "draft.duckdb"
    cli("dbt", "ls", workspace=site)
    assert not database.exists()
    cli("dbt", "test", workspace=site)
    filled = database.stat().st_ino, database.stat().st_mtime_ns
    cli("dbt", "docs", "generate", workspace=site)
    assert (faults(), (database.stat().st_ino, database.stat().st_mtime_ns)) == ([(0,)], filled)
    take(
        site, write(tmp_path / "faults.csv", "node,started_at,description\nlate,2026-03-02,Xid 79")
    )
    cli("dbt", "test", workspace=site)
    assert faults() == [(1,)]


def test_dbt_gets_the_settings_and_approves_the_workspaces_code(site, started):
    write(site.settings_file, "[metrics]\nrefail_days = 3\nstandby = [{gpus = 8, of = 72}]")
    assert not is_approved(site)
    cli("dbt", "parse", workspace=site)
    config = (site.private_folder / "dbt-sandbox/project/dbt_project.yml").read_text()
    assert ("refail_days: 3.0" in config, "of: 72" in config) == (True, True)
    assert is_approved(site)


def test_dbt_still_runs_when_a_model_fails_to_build(site, started, monkeypatch):
    def fail(*_):
        raise BuildError.because("int_nodes: out of luck")

    monkeypatch.setattr(compiled_build.CompiledBuild, "run", fail)
    run = cli("dbt", "show", "--select", "int_nodes", workspace=site)
    assert (len(started), "stopped at int_nodes: out of luck" in run.stderr) == (1, True)


def test_it_says_so_when_an_unwritable_cache_leaves_the_tables_out(site, started, monkeypatch):
    monkeypatch.setattr(dbt_sandbox, "compiled_build_for", lambda *_: None)
    assert "the cache can't be written" in cli("dbt", "test", workspace=site).stderr


def test_a_second_run_says_what_it_waits_for(workspace):
    workspace.create()
    said = Queue()

    def second():
        with dbt_sandbox.DbtSandbox(workspace).lock(said.put):
            said.put("running")

    with dbt_sandbox.DbtSandbox(workspace).lock(silent):
        Thread(target=second, daemon=True).start()
        assert said.get(timeout=30) == "Waiting for another `fleetgauge dbt` to finish"
        assert said.empty()
    assert said.get(timeout=30) == "running"


def test_the_version_is_given_without_starting_dbt_which_would_go_online(workspace, started):
    for asking in (["--version"], ["-V"], ["build", "-vv"], ["ls", "-qv"]):
        assert cli("dbt", *asking, workspace=workspace).stdout.startswith("dbt-core 1.")
    assert "There is no workspace" in cli("dbt", "ls", workspace=workspace).errors[0]
    assert (started, workspace.root.exists()) == ([], False)
