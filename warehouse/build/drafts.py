"""The draft: the database that a build works in. It is published once its tests pass."""

from pathlib import Path

import duckdb

from fleetgauge.warehouse.query.connection import OFFLINE
from fleetgauge.warehouse.workspace.folder import Workspace

# As models/profiles.yml sets them for dbt.
_SETTINGS = (
    "set TimeZone = 'UTC'; set preserve_insertion_order = false; set enable_progress_bar = false; "
    "set disabled_optimizers = 'partial_aggregate_pushdown,window_self_join'"
)


def draft_file(workspace: Workspace) -> Path:
    return workspace.scratch_folder / "draft.duckdb"


def rollups_file(workspace: Workspace) -> Path:
    """The stored roll-ups. The draft's views of them need it attached as `rolled_up`."""
    return workspace.private_folder / "rolled_up.duckdb"


def open_draft(workspace: Workspace) -> duckdb.DuckDBPyConnection:
    """The caller holds the workspace's lock."""
    config = OFFLINE | workspace.settings().engine.for_duckdb()
    db = duckdb.connect(draft_file(workspace), config=config)
    # fsync is needless: a draft is thrown away after a crash, and publishing flushes the file.
    return db.execute(f"{_SETTINGS}; set fsync_mode = 'none'")
