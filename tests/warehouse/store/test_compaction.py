"""Merging small raw files changes no row, and each source can still be taken out or read anew."""

import json
from datetime import datetime

import pytest

from fleetgauge.ingest import raw_coverage, raw_schemas
from fleetgauge.warehouse.build.drafts import open_draft
from fleetgauge.warehouse.build.inputs import register_inputs
from fleetgauge.warehouse.store import raw_store
from fleetgauge.warehouse.store.compaction import compact
from tests.support import take, write
from tests.support.stops import states_during


def cited(workspace):
    """Each fault as the models see it, with its file and line."""
    with workspace.lock(), open_draft(workspace) as db:
        register_inputs(db, workspace, raw_schemas())
        return db.execute(
            "select node, started_at, parse_filename(path), source_line "
            "from raw.faults left join raw.sources using (source_id) order by all"
        ).fetchall()


def stored(workspace):
    return len(list(workspace.root.glob("raw/faults/*")))


@pytest.fixture
def workspace(workspace, tmp_path):
    write(workspace.settings_file, "[storage]\ncompact_after_files = 3")
    rows = "node,started_at,ended_at\n{},2026-03-01 09:00,2026-03-02 09:00"
    take(workspace, *(write(tmp_path / f"{node}.csv", rows.format(node)) for node in "abc"))
    return workspace


def test_sources_of_a_merged_file_come_and_go(workspace, tmp_path):
    before = cited(workspace), raw_coverage(workspace)
    compact(workspace)
    assert ((cited(workspace), raw_coverage(workspace)), stored(workspace)) == (before, 1)
    assert take(workspace, tmp_path / "a.csv").status == "unchanged"
    raw_store.forget(workspace, "a.csv")
    take(workspace, tmp_path / "b.csv", timezone="Asia/Tokyo")
    compact(workspace)
    assert cited(workspace) == [
        ("b", datetime(2026, 3, 1, 0), "b.csv", 2),
        ("c", datetime(2026, 3, 1, 9), "c.csv", 2),
    ]
    assert stored(workspace) == 2


def test_merging_and_then_forgetting_stopped_at_any_step(workspace, tmp_path):
    def both():
        compact(workspace)
        raw_store.forget(workspace, "a.csv")

    states = states_during(workspace, tmp_path, both)
    distinct = {
        (s.manifest_file.read_bytes(), *sorted(p.name for p in s.root.glob("raw/*/*"))): s
        for s in states
    }
    assert {"".join(row[0] for row in cited(state)) for state in distinct.values()} == {"abc", "bc"}


def test_a_workspace_of_format_1_is_read_and_becomes_format_3(workspace):
    before, manifest = cited(workspace), json.loads(workspace.manifest_file.read_text())
    for source in manifest["sources"]:
        del source["dropped_rows"]
    write(
        workspace.manifest_file, json.dumps({"format_version": 1, "sources": manifest["sources"]})
    )
    assert cited(workspace) == before
    compact(workspace)
    assert json.loads(workspace.manifest_file.read_text())["format_version"] == 3
    assert cited(workspace) == before
