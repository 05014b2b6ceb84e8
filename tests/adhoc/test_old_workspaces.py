"""A workspace that release 0.1.0 stored. The fixture `small` has been rebuilt by opening it."""

import json
import os
import shutil
from pathlib import Path

import pytest

from fleetgauge import analytics
from fleetgauge.warehouse import QueryError, Warehouse, Workspace, upgrade
from tests.support import cli, snapshot, values, write

COLUMNS = "select table_name, column_name from duckdb_columns() where not internal"
ARGUMENTS = (
    "select function_name, unnest(parameters) from duckdb_functions() "
    "where function_type = 'table_macro' and not internal"
)


def test_the_figures_are_the_same(small):
    then = json.loads(Path(__file__).with_name("status-0.1.0.json").read_text())
    now = cli("status", "--json", workspace=small).json
    assert set(then) <= set(now)
    numbers = {key: value for key, value in then.items() if isinstance(value, int | float)}
    assert {key: now[key] for key in numbers} == pytest.approx(numbers)
    assert (now["interruptions"], now["by_class"]) == (3, then["by_class"])


@pytest.mark.parametrize("query", [COLUMNS, ARGUMENTS])
def test_no_column_or_macro_has_gone(old, warehouse, query):
    with Warehouse.open(old.root, rebuild=False) as before:
        released = set(values(before, query))
    assert len(released) > 50
    assert released - set(values(warehouse, query)) == set()


def test_it_is_not_rebuilt_twice(small, caplog):
    before = small.database_file.stat().st_mtime_ns
    with Warehouse.open(small.root) as warehouse:
        assert warehouse.is_current()
    assert (small.database_file.stat().st_mtime_ns, caplog.text) == (before, "")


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
    write(old.root / "models" / "dim_nodes.sql", "select 1")
    with Warehouse.open(old.root) as warehouse:
        assert "dim_nodes.sql" in warehouse.rebuild_failure, "a change earns another try"
