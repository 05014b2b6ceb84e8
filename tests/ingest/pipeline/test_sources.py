"""What counts as the same file, and what a folder gives."""

import gzip
import os
from datetime import date, datetime

import pytest

from fleetgauge.ingest import ReadOptions, ingest
from fleetgauge.warehouse import UsageError, Workspace, WorkspaceError
from fleetgauge.warehouse.store import raw_store
from tests.support import cli, raw_rows, refusal, rejects, snapshot, take, write

FAULT = "node,started_at,ended_at\na,2026-03-01 12:00,2026-03-02 12:00\n"


def test_ingesting_again_changes_nothing(workspace, tmp_path):
    path = write(tmp_path / "faults.csv", FAULT)
    take(workspace, path)
    before = snapshot(workspace.root)
    (tmp_path / "faults.csv.1.gz").write_bytes(gzip.compress(FAULT.replace("\n", "\r\n").encode()))
    outcomes = ingest(workspace, [path, tmp_path / "faults.csv.1.gz", path])
    assert [outcome.status for outcome in outcomes] == ["unchanged"] * 3
    assert snapshot(workspace.root) == before


def test_naming_the_format_that_was_detected_changes_nothing(workspace, tmp_path):
    path = write(tmp_path / "faults.csv", FAULT)
    take(workspace, path)
    take(workspace, path, format="faults")
    assert len(raw_rows(workspace, "faults")) == 1


def test_another_timezone_replaces_the_reading(workspace, tmp_path):
    path = write(tmp_path / "faults.csv", FAULT)
    take(workspace, path)
    assert take(workspace, path, timezone="Europe/Berlin").status == "replaced"
    assert [row["started_at"] for row in raw_rows(workspace, "faults")] == [
        datetime(2026, 3, 1, 11)
    ]
    assert len(list(workspace.root.glob("raw/*/*"))) == 1


def test_another_cluster_is_a_new_source(workspace, tmp_path):
    path = write(tmp_path / "faults.csv", FAULT)
    take(workspace, path, cluster="east")
    take(workspace, path, cluster="it's west")
    assert {row["cluster"] for row in raw_rows(workspace, "faults")} == {"east", "it's west"}


def test_stored_rows_that_went_missing_are_read_again(workspace, tmp_path):
    path = write(tmp_path / "faults.csv", FAULT)
    (workspace.root / take(workspace, path).source.parts[0].file).unlink()
    assert take(workspace, path).status == "replaced"
    assert len(raw_rows(workspace, "faults")) == 1


def test_forget_takes_out_rows_and_rejects_and_nothing_else(workspace, tmp_path):
    take(workspace, write(tmp_path / "x/faults.csv", FAULT + "b,never,\n"), max_reject_share=1)
    take(workspace, write(tmp_path / "y/faults.csv", FAULT.replace("a,", "c,")))
    own_notes = write(workspace.root / "rejects" / "notes.txt", "mine")
    with pytest.raises(WorkspaceError, match="could mean"):
        raw_store.forget(workspace, "faults.csv")
    with pytest.raises(WorkspaceError, match="was not ingested"):
        raw_store.forget(workspace, "other.csv")
    raw_store.forget(workspace, "x/faults.csv")
    assert [row["node"] for row in raw_rows(workspace, "faults")] == ["c"]
    assert (rejects(workspace), own_notes.exists()) == ([], True)


def test_a_folder_is_walked_and_unknown_files_are_skipped(tmp_path):
    site = tmp_path / "site"
    workspace = Workspace(site / "workspace")
    write(site / "deep/er/faults.csv", FAULT)
    write(site / "README", "Exports of March")
    write(site / "empty.log", "")
    write(site / ".git/config", FAULT)
    write(site / "broken.csv", "node,ended_at,description\na,2026-03-01,x")
    (site / "photo.png").write_bytes(bytes(range(256)))
    (site / "loop").symlink_to(site)
    os.mkfifo(site / "pipe")
    ingest(workspace, [site])
    outcomes = ingest(workspace, [site])
    assert {outcome.file.removeprefix(f"{site}/"): outcome.status for outcome in outcomes} == {
        "deep/er/faults.csv": "unchanged",
        "README": "skipped",
        "empty.log": "skipped",
        "photo.png": "skipped",
        "pipe": "skipped",
        "broken.csv": "refused",
    }


def test_a_node_named_by_each_files_path(workspace, tmp_path):
    for node in ("gpu01", "gpu02"):
        write(tmp_path / "site" / node / "faults.csv", "started_at,ended_at\n2026-03-01,2026-03-02")
    take(workspace, tmp_path / "site", node="{parent}")
    assert {row["node"] for row in raw_rows(workspace, "faults")} == {"gpu01", "gpu02"}


def test_a_fleet_smaller_than_its_faults_is_refused(workspace, tmp_path):
    path = write(tmp_path / "faults.csv", FAULT + "b,2026-03-01,\n")
    assert "it names 2 nodes" in refusal(workspace, path, nodes=1, gpus_per_node=8)


@pytest.mark.parametrize(
    "options",
    [{"nodes": 4}, {"nodes": 0, "gpus_per_node": 8}, {"timezone": "Mars"}, {"time_unit": "eons"}],
)
def test_senseless_options_are_wrong_usage(options):
    with pytest.raises(UsageError):
        ReadOptions(**options)


def test_the_traces_events_pair_up(workspace, tmp_path):
    def event(day, kind, description="Fan"):
        return (
            f'{{"node_id": "a", "event_time": {day}, "event_type": "fault_{kind}", '
            f'"fault_type": {{"Desc": "{description}"}}}}'
        )

    events = [
        event(1.5, "end"),
        event(0.25, "start"),
        event(0.5, "start", "PSU"),
        event(2, "end"),
        event(3, "end"),
        event(3, "start"),
        event('"soon"', "start"),
    ]
    path = write(tmp_path / "trace.json", "[" + ",\n".join(events) + "]")
    assert "--start-date" in refusal(workspace, path)
    take(workspace, path, start_date=date(2026, 3, 1), max_reject_share=1)
    assert [
        (r["description"], r["started_at"], r["ended_at"]) for r in raw_rows(workspace, "faults")
    ] == [
        ("Fan", datetime(2026, 3, 1, 6), datetime(2026, 3, 2, 12)),
        ("PSU", datetime(2026, 3, 1, 12), None),
        ("Fan", datetime(2026, 3, 4), datetime(2026, 3, 4)),
    ]
    assert [(row["line"], row["reason"]) for row in rejects(workspace)] == [
        ("4", "this fault_end has no fault_start before it"),
        ("7", "event_time is not a number of days"),
    ]


def test_a_folders_readme_is_no_record_and_the_folder_can_be_forgotten(workspace, tmp_path):
    write(tmp_path / "site/README.md", "| node | gpus |\n|---|---|\n| example | 8 |\n")
    for node in "wxyz":
        write(tmp_path / f"site/{node}.csv", f"node,start\n{node},2026-03-01\n")
    take(workspace, write(tmp_path / "site2/faults.csv", FAULT))
    run = cli("ingest", tmp_path / "site", "--no-build", workspace=workspace)
    assert (run.exit_code, raw_rows(workspace, "inventory")) == (0, [])
    assert (run.stderr.count("--map ended_at"), "3 more files" in run.stderr) == (1, True)
    with pytest.raises(WorkspaceError, match="was not ingested"):
        raw_store.forget(workspace, "/")
    assert len(raw_store.forget(workspace, str(tmp_path / "site"))) == 4
    assert [row["node"] for row in raw_rows(workspace, "faults")] == ["a"]
