"""Retention drops old samples, and no figure changes."""

import shutil
from datetime import date, datetime

import duckdb
import pytest

from fleetgauge.ingest import raw_schemas
from fleetgauge.warehouse import BuildError, Workspace, WorkspaceError
from fleetgauge.warehouse.build.building import build
from fleetgauge.warehouse.build.drafts import rollups_file
from fleetgauge.warehouse.store import raw_store
from fleetgauge.warehouse.store.retention import drop_old_telemetry
from tests.support import ROOT, raw_rows, refusal, rejects, take, write
from tests.support.stops import states_during
from tests.support.telemetry import draft_telemetry, rows_of, samples_file, telemetry_tables

pytestmark = pytest.mark.slow

KEEP_THREE_DAYS = "[storage]\nkeep_telemetry_days = 3\n"


def published(workspace):
    with duckdb.connect() as db:
        db.execute(f"attach '{workspace.database_file}' as built (read_only); use built")
        tables = {name for (name,) in db.execute("show tables").fetchall()} - {"build_info"}
        macros = "select function_name, macro_definition from duckdb_functions() where not internal"
        return {name: rows_of(db, name) for name in [*tables, f"({macros})"]}


def sample_times(workspace):
    return sorted(row["ts"] for row in raw_rows(workspace, "telemetry"))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Samples of 1 to 6 March: in `whole`, and in `kept` only from the 4th."""
    folder = tmp_path_factory.mktemp("retention")
    whole = Workspace(folder / "whole")
    files = {"old.csv": [0, 1], "across.csv": [2, 3], "new.csv": [4, 5]}
    others = [ROOT / "data_samples/samples" / name for name in ("jobs.csv", "faults.csv")]
    take(whole, *(samples_file(folder / n, days, n) for n, days in files.items()), *others)
    build(whole, raw_schemas())
    kept = Workspace(shutil.copytree(whole.root, folder / "kept"))
    write(kept.settings_file, KEEP_THREE_DAYS)
    assert build(kept, raw_schemas()).built
    return folder


@pytest.fixture
def whole(folder, tmp_path):
    return Workspace(shutil.copytree(folder / "whole", tmp_path / "whole"))


@pytest.fixture
def kept(folder, tmp_path):
    return Workspace(shutil.copytree(folder / "kept", tmp_path / "kept"))


def test_old_samples_go_only_when_asked_and_all_but_a_margin(whole, kept):
    times = sample_times(whole)
    assert (times[0].date(), whole.dropped().before) == (date(2026, 3, 1), None)
    assert sample_times(kept) == [at for at in times if at >= datetime(2026, 3, 3, 23, 45)]
    assert sum(s.dropped_rows for s in kept.sources()) == len(times) - len(sample_times(kept))
    assert len(list(kept.root.glob("raw/telemetry/*"))) == 2
    assert not build(kept, raw_schemas()).built


def test_a_build_of_what_is_left_gives_the_tables_that_all_the_samples_gave(whole, kept):
    shutil.rmtree(kept.private_folder)
    kept.database_file.unlink()
    build(kept, raw_schemas())
    tables = published(whole)
    assert published(kept) == tables
    assert any("2026, 3, 1," in row for row in tables["fct_xid_changes"])
    assert telemetry_tables(kept) == telemetry_tables(whole)


def test_dropped_days_follow_new_names_and_more_days_are_dropped(whole, kept, tmp_path):
    inventory = write(tmp_path / "inventory.csv", "cluster,node,gpus\nprod,n1,8\nprod,n2,8")
    later = samples_file(tmp_path / "later.csv", [3, 6], 0)
    for workspace in (whole, kept):
        take(workspace, inventory, later)
    with kept.lock():
        draft_telemetry(kept, incremental=True)
        drop_old_telemetry(kept)
    assert kept.dropped().before == date(2026, 3, 5)
    left, expected = telemetry_tables(kept), telemetry_tables(whole)
    # Loads keep the names that they were rolled up under.
    del left["drafting.int_rolled_loads"], expected["drafting.int_rolled_loads"]
    assert left == expected
    assert all("'prod'" in row for row in left["fct_telemetry_daily"])


def test_what_would_change_a_dropped_day_is_refused(kept, folder, tmp_path):
    late = samples_file(tmp_path / "late.csv", [2, 3], 9)
    assert "line 2: its time (2026-03-03 00:00:0" in refusal(kept, late)
    assert "keep_telemetry_days" in refusal(kept, folder / "old.csv", timezone="Asia/Tokyo")
    with pytest.raises(WorkspaceError, match=r"across.csv can't be forgotten.*before 2026-03-04"):
        raw_store.forget(kept, "across.csv")
    assert take(kept, folder / "old.csv").status == "unchanged"
    assert len(raw_store.forget(kept, "new.csv")) == 1
    take(kept, late, max_reject_share=1)
    assert len(rejects(kept)) == late.read_text().count("2026-03-03")


def test_a_missing_rollup_stops_the_build_rather_than_shorten_the_history(kept):
    next(kept.root.glob("rollups/*/*")).unlink()
    with pytest.raises(WorkspaceError, match="all that is left of old telemetry"):
        build(kept, raw_schemas(), full_refresh=True)


def test_nothing_is_dropped_for_a_draft_that_has_not_rolled_it_up(whole):
    write(whole.settings_file, KEEP_THREE_DAYS)
    times = sample_times(whole)
    with whole.lock():
        draft_telemetry(whole, incremental=True)
        with duckdb.connect(rollups_file(whole)) as db:
            db.execute("delete from int_rolled_spellings where day = '2026-03-02'")
        with pytest.raises(BuildError, match="no roll-ups of this workspace's telemetry"):
            drop_old_telemetry(whole)
    assert sample_times(whole) == times


def test_dropping_stopped_at_any_step_leaves_the_samples_or_their_rollups(whole, kept, tmp_path):
    write(whole.settings_file, KEEP_THREE_DAYS)
    times = {None: sample_times(whole), date(2026, 3, 4): sample_times(kept)}
    with whole.lock():
        draft_telemetry(whole, incremental=True)
        states = states_during(whole, tmp_path, lambda: drop_old_telemetry(whole))
    assert {state.dropped().before for state in states} == set(times)
    for state in states:
        dropped = state.dropped()
        assert sample_times(state) == times[dropped.before]
        for file in dropped.stored_files:
            assert (state.root / file).read_bytes() == (whole.root / file).read_bytes()


def test_a_sample_from_the_future_does_not_age_those_of_today(workspace, tmp_path):
    rows = f"ts,node,metric,value\n{datetime.now():%Y-%m-%d %H:%M},n1,a,1\n2099-01-01 00:00,n1,a,1"
    take(workspace, write(tmp_path / "a.csv", rows))
    write(workspace.settings_file, KEEP_THREE_DAYS)
    drop_old_telemetry(workspace)
    assert len(sample_times(workspace)) == 2
