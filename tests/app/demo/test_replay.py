"""Replaying compiled SQL is only a cache, so it must publish what dbt itself would."""

import shutil

import duckdb

from benchmarks.differences import differences
from fleetgauge.ingest import raw_schemas
from fleetgauge.warehouse import Workspace
from fleetgauge.warehouse.build.building import build
from fleetgauge.warehouse.store.retention import drop_old_telemetry
from tests.support import write
from tests.support.telemetry import draft_telemetry

DEFINITIONS = """
    select function_name, macro_definition from duckdb_functions() where not internal
    union all select view_name, sql from duckdb_views() where not internal
    order by all
"""


def definitions(workspace):
    with duckdb.connect(workspace.database_file, read_only=True) as db:
        return db.execute(DEFINITIONS).fetchall()


def test_dbt_publishes_what_the_replay_did(demo, tmp_path):
    copy = Workspace(shutil.copytree(demo.root, tmp_path / "copy"))
    # A run of dbt is slow, so this one also covers the days that retention has dropped.
    write(copy.settings_file, "[storage]\nkeep_telemetry_days = 60")
    with copy.lock():
        replayed_rollups = draft_telemetry(copy, incremental=True)
        drop_old_telemetry(copy)
    assert copy.dropped().before
    shutil.rmtree(copy.private_folder)
    copy.database_file.unlink()

    build(copy, raw_schemas(), full_refresh=True)

    assert differences(demo.database_file, copy.database_file) == {}
    assert definitions(copy) == definitions(demo) != []
    # The next replay starts from the roll-ups that dbt has just made.
    with copy.lock():
        assert draft_telemetry(copy, incremental=True) == replayed_rollups
