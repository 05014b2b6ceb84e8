"""Workspaces that releases stored. Opening has rebuilt the fixture `only_opened`."""

import json
import os
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

from fleetgauge import analytics
from fleetgauge.ingest import ingest
from fleetgauge.warehouse import QueryError, Warehouse, Workspace
from fleetgauge.warehouse.build import upgrade
from tests.support import cli, raw_rows, snapshot, take, values, write
from tests.support.released import RELEASED, unpacked

COLUMNS = "select table_name, column_name from duckdb_columns() where not internal"
ARGUMENTS = (
    "select function_name, unnest(parameters) from duckdb_functions() "
    "where function_type = 'table_macro' and not internal"
)


def test_the_figures_are_the_same(only_opened):
    then = json.loads((RELEASED / "status-0.1.0.json").read_text())
    now = cli("status", "--json", workspace=only_opened).json
    assert set(then) <= set(now)
    numbers = {key: value for key, value in then.items() if isinstance(value, int | float)}
    # The intervals were too narrow for faults that come in bursts.
    for rate in ("mtbi", "per_8k"):
        assert now[f"{rate}_low"] < numbers.pop(f"{rate}_low")
        assert now[f"{rate}_high"] > numbers.pop(f"{rate}_high")
    assert {key: now[key] for key in numbers} == pytest.approx(numbers)
    assert (now["interruptions"], now["by_class"]) == (3, then["by_class"])


@pytest.mark.parametrize("query", [COLUMNS, ARGUMENTS])
def test_no_column_or_macro_has_gone(old, warehouse, query):
    with Warehouse.open(old.root, rebuild=False) as before:
        released = set(values(before, query))
    assert len(released) > 50
    assert released - set(values(warehouse, query)) == set()


def test_it_is_not_rebuilt_twice(only_opened, caplog):
    before = only_opened.database_file.stat().st_mtime_ns
    with Warehouse.open(only_opened.root) as warehouse:
        assert warehouse.is_current()
    assert (only_opened.database_file.stat().st_mtime_ns, caplog.text) == (before, "")


@pytest.mark.slow
def test_a_read_only_one_is_rebuilt_once_in_the_cache(old, tmp_path, monkeypatch, caplog):
    # Root may write anywhere, so the folder's mode would not do.
    monkeypatch.setattr(os, "access", lambda path, mode: path != old.root)
    monkeypatch.setattr(upgrade, "cache_folder", lambda: tmp_path / "cache")
    before = snapshot(old.root)
    for _ in range(2):
        with Warehouse.open(old.root) as warehouse:
            assert warehouse.is_current()
            assert analytics.status(warehouse).by_basis[0].interruptions == 3
    (said,) = caplog.messages
    assert f"Rebuilding it once in {tmp_path / 'cache'}" in said
    assert snapshot(old.root) == before


def test_a_caller_that_holds_the_lock_is_not_left_waiting_for_it(old):
    with old.lock():
        assert not upgrade.can_build_in(Workspace(old.root))
    assert upgrade.can_build_in(old)


def test_where_it_cannot_be_rebuilt_the_old_build_answers(old, caplog):
    shutil.rmtree(old.root / "raw" / "jobs")
    for _ in range(2):
        with Warehouse.open(old.root) as warehouse:
            assert values(warehouse, "select count(*) from fct_job_attempts") == [(6,)]
            with pytest.raises(
                QueryError, match=r"can't be rebuilt: The stored rows of .*jobs\.csv"
            ):
                warehouse.rows("from a_newer_mart")
    assert ["Rebuilding" in said for said in caplog.messages] == [True, False, False]
    write(old.catalogues_folder / "causes.csv", "phrase,failure_class\nleak,no_such_class")
    with Warehouse.open(old.root) as warehouse:
        assert warehouse.rebuild_failure
    assert "Rebuilding" in caplog.messages[-2], "a change earns another try"


def test_an_answer_that_the_old_build_lacks_columns_for_gives_the_cause(tmp_path):
    workspace = unpacked(tmp_path, "workspace-format-2.tar.xz")
    shutil.rmtree(workspace.root / "raw" / "jobs")
    run = cli("status", workspace=workspace)
    assert (run.exit_code, run.stdout) == (1, "")
    assert "can't be rebuilt: The stored rows of" in run.errors[0]


def exports(folder, *names):
    for name in names:
        shutil.copytree(RELEASED / name, folder, dirs_exist_ok=True)
    return folder


def test_the_files_of_format_1_are_unchanged_and_can_be_corrected(old, tmp_path):
    folder = exports(tmp_path / "moved", "exports")
    assert [outcome.status for outcome in ingest(old, [folder])] == ["unchanged"] * 6
    sheet = folder / "faults.csv"
    sheet.write_text(sheet.read_text().replace("east,n3", "east,n2"))
    take(old, sheet, max_reject_share=1)
    assert [row["node"] for row in raw_rows(old, "faults")] == ["n1", "n1", "n2", "n4"]
    assert json.loads(old.manifest_file.read_text())["format_version"] == 3


@pytest.mark.slow
def test_format_2_opens_whole(tmp_path):
    workspace = unpacked(tmp_path, "workspace-format-2.tar.xz")
    queries = (
        "select source_id, path, accepted_rows, rejected_rows from dim_sources order by all",
        "select node, started_at, ended_at, source_id, source_line from fct_faults order by all",
        "select day, node, gpu, metric, samples from fct_telemetry_daily order by all",
    )
    with Warehouse.open(workspace.root, rebuild=False) as before:
        released = [values(before, query) for query in queries]
    with Warehouse.open(workspace.root) as after:
        assert after.is_current()
        assert [values(after, query) for query in queries] == released
    assert (len(released[0]), str(released[2][0][0])) == (10, "2026-03-09"), "a dropped day"
    then = json.loads((RELEASED / "status-format-2.json").read_text())
    now = cli("status", "--json", "--cluster", "east", workspace=workspace).json
    figures = ("gpu_hours", "interruptions", "availability", "faults")
    assert [now[key] for key in figures] == pytest.approx([then[key] for key in figures])


def test_the_files_of_format_2_are_unchanged_with_the_options_that_they_had(tmp_path):
    workspace = unpacked(tmp_path, "workspace-format-2.tar.xz")
    folder = exports(tmp_path / "moved", "exports", "exports-2")
    os.utime(folder / "sinfo.psv", (0, datetime(2026, 3, 15, tzinfo=UTC).timestamp()))
    found = {Path(outcome.file).name: outcome.status for outcome in ingest(workspace, [folder])}
    # That release read the log into the cluster that it names, against --cluster.
    assert found.pop("slurmctld.log") == "replaced"
    assert list(found.values()) == ["unchanged"] * 9
    assert {row["cluster"] for row in raw_rows(workspace, "slurm_node_states")} == {"east"}
