"""A file keeps its options, and its modification time matters only to a snapshot with no time."""

import os
import shutil
from datetime import UTC, date, datetime

import pytest

from fleetgauge.ingest import ReadOptions, ingest, refresh_feeds
from tests.support import ROOT, raw_rows, refusal, shared_case, snapshot, take, write

TICKETS = 'Server,"Opened, local",end\n{},01/03/2026 12:00,02/03/2026 12:00\n'
OPTIONS = {
    "format": "faults",
    "map": {"node": "Server", "started_at": "Opened, local"},
    "date_order": "dmy",
    "timezone": "Europe/Berlin",
    "cluster": "east",
}
SINFO = "NODELIST|STATE|TIMESTAMP|USER|REASON\nn1|idle|Unknown|Unknown|none\n"
XID = "Mar  1 08:00:00 n1 kernel: NVRM: Xid (PCI:0000:1b:00): {}, pid=1, an error\n"


def saved_on(path, day, year=2026):
    os.utime(path, (0, datetime(year, 3, day, tzinfo=UTC).timestamp()))
    return path


def faults(workspace):
    return [
        tuple(row.values()) for row in raw_rows(workspace, "faults", "cluster, node, started_at")
    ]


def test_options_hold_for_the_file_its_next_version_and_its_new_place(workspace, tmp_path):
    take(workspace, path := write(tmp_path / "in/a.csv", TICKETS.format("a")), **OPTIONS)
    assert take(workspace, path.parent).status == "unchanged"
    moved = shutil.move(path.parent, tmp_path / "moved")
    assert take(workspace, moved).status == "unchanged"
    write(moved / "a.csv", TICKETS.format("b"))
    assert "--timezone Europe/Berlin" in take(workspace, moved).warnings[0]
    assert faults(workspace) == [("east", "b", datetime(2026, 3, 1, 11))]


def test_one_option_replaces_its_own_kind_and_a_reset_drops_them_all(workspace, tmp_path):
    take(workspace, path := write(tmp_path / "a.csv", TICKETS.format("a")), **OPTIONS)
    assert take(workspace, path, timezone="UTC").status == "replaced"
    assert faults(workspace) == [("east", "a", datetime(2026, 3, 1, 12))]
    write(path, "node,gpus\na,8")
    assert "--reset-options" in refusal(workspace, path)
    assert take(workspace, path, reset_options=True).source.options == {}


def test_every_option_survives_the_manifest():
    at = datetime(2026, 3, 1, tzinfo=UTC)
    options = ReadOptions(
        **OPTIONS, as_of=at, start_date=at.date(), nodes=4, gpus_per_node=8, columns=("a", "b")
    )
    assert ReadOptions().with_text(options.as_text()) == options


def test_what_describes_one_export_is_not_kept_for_the_next(workspace, tmp_path):
    path = write(tmp_path / "kern.log", XID.format(48))
    given = {
        "timezone": "Asia/Tokyo",
        "start_date": date(2025, 1, 1),
        "as_of": datetime(2025, 4, 1),
    }
    take(workspace, path, **given)
    assert take(workspace, path).status == "unchanged"
    take(workspace, path := path.rename(tmp_path / "moved.log"))
    outcome = take(workspace, saved_on(write(path, XID.format(79)), 2))
    assert outcome.source.options == {"timezone": "Asia/Tokyo"}


def test_another_cluster_does_not_take_the_zone_of_the_last(workspace, tmp_path):
    path = write(tmp_path / "a.csv", "node,start,end\na,2026-03-01,2026-03-02")
    take(workspace, path, cluster="east", timezone="Asia/Tokyo")
    assert take(workspace, path, cluster="west").source.options == {"cluster": "west"}


def test_touching_a_file_changes_nothing_but_shows_its_source_alive(workspace, tmp_path):
    path = write(tmp_path / "in/inventory.csv", "node,gpus\na,8")
    run = shutil.copy(next(ROOT.glob("data_samples/samples/nccl-tests.*")), path.parent)
    log = write(tmp_path / "in/kern.log", XID.format(48))
    take(workspace, *(saved_on(file, 2) for file in (path, run, log)), timezone="UTC")
    write(workspace.settings_file, f'[[sources]]\nname = "a"\npath = "{path}"\njudge_by = "file"')
    before = snapshot(workspace.root)
    outcomes = ingest(workspace, [saved_on(file, 9, 2027) for file in (path, run, log)])
    assert ({o.status for o in outcomes}, snapshot(workspace.root)) == ({"unchanged"}, before)
    assert refresh_feeds(workspace, now=datetime(2027, 3, 9, tzinfo=UTC))[0].problem is None
    take(workspace, log, timezone="Europe/Berlin")
    assert raw_rows(workspace, "gpu_errors")[0]["occurred_at"] == datetime(2026, 3, 1, 7)


@pytest.mark.parametrize(("days", "at_once"), [((3, 29, 3, 29), True), ((29, 3, 29, 3), False)])
def test_a_snapshot_is_seen_once_for_each_time_it_was_saved(workspace, tmp_path, days, at_once):
    paths = [saved_on(write(tmp_path / f"{n}.psv", SINFO), day) for n, day in enumerate(days)]
    batches = [paths] if at_once else [[path] for path in paths]
    statuses = [outcome.status for batch in batches for outcome in ingest(workspace, batch)]
    assert statuses == ["ingested", "ingested", "unchanged", "unchanged"]
    assert sorted(source.modified_at.day for source in workspace.sources()) == [3, 29]


def test_a_snapshot_with_a_stated_time_is_no_new_sighting(workspace, tmp_path):
    take(workspace, path := write(tmp_path / "sinfo.psv", SINFO), as_of=datetime(2026, 3, 3))
    assert take(workspace, saved_on(path, 29)).status == "unchanged"


@pytest.mark.parametrize(
    ("settings", "is_assumed"),
    [
        ('[clusters.east]\ntimezone = "Asia/Tokyo"', True),
        ('[clusters.demo]\ntimezone = "Asia/Tokyo"', False),
        ('[ingest]\ntimezone = "UTC"\n[clusters.east]\ntimezone = "Asia/Tokyo"', False),
    ],
)
def test_the_zone_of_one_cluster_is_not_that_of_another(workspace, tmp_path, settings, is_assumed):
    write(workspace.settings_file, settings)
    warnings = take(workspace, shared_case("records/zone_of_one_cluster")).warnings
    assert any("for the cluster demo carry no zone" in text for text in warnings) == is_assumed
    log = write(tmp_path / "kern.log", XID.format(48))
    warnings = take(workspace, log, cluster="demo").warnings
    assert any("carry no zone" in text for text in warnings) == is_assumed


def test_a_file_that_gives_two_tables_goes_on_giving_both(workspace, tmp_path):
    def save(nodes, folder):
        rows = "".join(f"{node},2026-03-0{day},显卡故障\n" for day, node in enumerate(nodes, 1))
        (folder / "errors.csv").write_bytes(f"box,seen,what\n{rows}".encode("gbk"))
        return folder

    (folder := tmp_path / "in").mkdir()
    for query in ("seen as started_at, seen as ended_at, what as description", "8 as gpus"):
        take(
            workspace,
            save("abc", folder),
            select=f"select box as node, {query} from rows",
            encoding="gbk",
        )
    folder = shutil.move(folder, tmp_path / "moved")
    assert [outcome.status for outcome in ingest(workspace, [folder])] == ["unchanged"] * 2
    for nodes, options in (("axc", {}), ("yz", {"replace": True})):
        take(workspace, save(nodes, folder), **options)
        assert raw_rows(workspace, "inventory", "node") == [{"node": node} for node in nodes]
        found = raw_rows(workspace, "faults", "node, description")
        assert found == [{"node": node, "description": "显卡故障"} for node in nodes]
