"""A workspace may come from anyone, so its code runs only once its new owner asks for a build."""

import shutil

import duckdb
import pytest

from fleetgauge.warehouse import QueryError, Warehouse, Workspace, WorkspaceError
from fleetgauge.warehouse.build import upgrade
from fleetgauge.warehouse.files.durable import write_atomically
from fleetgauge.warehouse.store.manifest import Span
from fleetgauge.warehouse.workspace.own_code import OwnCode, is_approved, may_run
from tests.support import cli, values, write

OWN_TABLES = "select table_name from duckdb_tables() where table_name like 'site%'"
MISSING = "own models are missing"


@pytest.fixture
def sent(small, tmp_path):
    """Built by its sender, with a model that would fail if it were so much as parsed."""
    workspace = Workspace(shutil.copytree(small.root, tmp_path / "sent"))
    write(
        workspace.root / "models" / "site_x.sql", "{{ exceptions.raise_compiler_error('it ran') }}"
    )
    return workspace


def test_the_rebuild_on_opening_runs_none_of_it_and_says_what_is_missing(only_opened):
    # The fixture also named a Spark that can't start, which would have failed the rebuild.
    assert not (only_opened.private_folder / "dbt").exists()
    with Warehouse.open(only_opened.root) as warehouse:
        assert values(warehouse, OWN_TABLES) == []
        with pytest.raises(QueryError, match=MISSING):
            warehouse.rows("from site_usage")
    assert MISSING in cli("status", workspace=only_opened).stderr


def test_a_build_brings_them_back(small, warehouse):
    assert len(values(warehouse, OWN_TABLES)) == 3
    assert MISSING not in cli("status", workspace=small).stderr


def test_a_correction_does_not_run_it_and_a_build_does(sent, warehouse):
    ((stop,),) = values(warehouse, "select min(interruption_id) from fct_interruptions")
    run = cli("override", stop, "--dispute", "--author", "ops", "--reason", "why", workspace=sent)
    assert (run.exit_code, MISSING in run.stderr) == (0, True)
    assert "it ran" in cli("build", workspace=sent).errors[0]


def test_the_catalogue_leaves_it_out(sent, monkeypatch):
    projects = []

    def run_dbt(*_, project, **__):
        projects.append(project)
        raise WorkspaceError("That will do.")

    monkeypatch.setattr("fleetgauge.warehouse.build.catalogue_site.run_dbt", run_dbt)
    cli("docs", workspace=sent)
    (project,) = projects
    assert list(project.rglob("site_*")) == []


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("models/site_a.sql", "select 2"),
        ("models/more.yml", "models: []"),
        ("fleetgauge.toml", '[engine]\ntarget = "spark"'),
        ("fleetgauge.toml", '[spark.options]\n"spark.driver.extraJavaOptions" = "-Da=b"'),
    ],
)
def test_a_build_approves_the_code_as_it_then_is(workspace, file, text):
    workspace.create()
    write(workspace.root / "models/site_a.sql", "select 1")
    assert not may_run(workspace, OwnCode.IF_APPROVED)
    assert may_run(workspace, OwnCode.RUN)
    write(workspace.settings_file, "[targets]\noccupancy = 0.5")
    with workspace.lock():
        assert may_run(workspace, OwnCode.IF_APPROVED)
    assert not may_run(workspace, OwnCode.SKIP)
    write(workspace.root / file, text)
    assert not may_run(workspace, OwnCode.IF_APPROVED)


def test_another_workspace_at_the_same_path_is_not_approved(sent, tmp_path):
    may_run(sent, OwnCode.RUN)
    shutil.copytree(sent.root.rename(tmp_path / "moved"), sent.root)
    assert not is_approved(sent)


def test_a_view_in_its_database_reads_no_file(old, tmp_path):
    private = write(tmp_path / "private.txt", "mine")
    with duckdb.connect(old.database_file) as db:
        db.execute(
            "drop table build_info; create view build_info as "
            f"select content as fingerprint from read_text('{private}')"
        )
    with pytest.raises(WorkspaceError, match=r"can't be opened .*Permission Error"):
        Warehouse.open(old.root)


def test_its_manifest_can_hold_no_sql():
    assert Span(table="faults", time_column="started_at").time_column == "started_at"
    with pytest.raises(ValueError, match="end_column"):
        Span(table="faults", end_column="ended_at or true")


def test_its_links_are_not_written_through(old, tmp_path):
    mine = write(tmp_path / "mine" / "notes", "mine")
    before = mine.read_text()
    old.private_folder.symlink_to(mine.parent)
    assert not upgrade.can_build_in(old)
    (old.root / "file.partial").symlink_to(mine)
    write_atomically(old.root / "file", "theirs")
    assert mine.read_text() == before
