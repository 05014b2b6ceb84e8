"""A new version of a plain table speaks for the span that it covers."""

import os
import random
import shutil
from datetime import datetime

import pytest

from fleetgauge.ingest import ingest, refresh_feeds
from fleetgauge.warehouse import UsageError, Workspace
from fleetgauge.warehouse.store import raw_store
from fleetgauge.warehouse.store.compaction import compact
from tests.support import SEEDS, cli, raw_rows, refusal, snapshot, take, write


@pytest.fixture
def sheet(tmp_path):
    """Saves faults.csv. `a3` is node a on 3 March, `a3-9` lasts until the 9th, and `a3-` is open."""

    def save(faults, path=tmp_path / "faults.csv"):
        rows = ["node,started_at,ended_at"]
        for fault in faults.split():
            start, has_end, end = fault[1:].partition("-")
            end = end if has_end else start
            rows.append(
                f"{fault[0]},2026-03-{start:0>2} 08:00,{end and f'2026-03-{end:0>2} 09:00'}"
            )
        return write(path, "\n".join(rows))

    return save


def counted(workspace):
    """The distinct faults that count, as `sheet` spells them."""
    found = set()
    for row in raw_rows(workspace, "faults"):
        start, end = row["started_at"].day, row["ended_at"] and row["ended_at"].day
        found.add((start, f"{row['node']}{start}" + ("" if end == start else f"-{end or ''}")))
    return " ".join(text for _, text in sorted(found))


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        pytest.param("a1 b3- c5", "a1 x3 c5", "a1 x3 c5", id="corrected"),
        pytest.param("a1 b3 c5", "a1 c5", "a1 c5", id="removed"),
        pytest.param("a1 b3 c5", "a1 b3", "a1 b3", id="last removed"),
        pytest.param("a1 b3 c5", "a1 b3- c5", "a1 b3- c5", id="reopened"),
        pytest.param("a1 b3 c5", "x1 b3 c5", "x1 b3 c5", id="first corrected"),
        pytest.param("a1 b3 c5", "x1-2 b3 c5", "x1-2 b3 c5", id="first lasts longer"),
        pytest.param("a1 b3 c5", "a4 b3 c5", "b3 a4 c5", id="first moved later"),
        pytest.param("a1-9", "a8-9", "a8-9", id="only row moved later"),
        pytest.param("a1 b3 c30", "a1 b3 c4", "a1 b3 c4", id="last moved earlier"),
        pytest.param("a1- b3 c5", "a1- c5", "a1- c5", id="first to end removed"),
        pytest.param("a1 a2 a3 a4", "a3 a4 a5 a6", "a1 a2 a3 a4 a5 a6", id="rolling"),
        pytest.param("a1 a2 b3 c4 d5", "b3 x4 d5 a6", "a1 a2 b3 x4 d5 a6", id="rolling, corrected"),
        pytest.param("a1- b2 c3 d8", "a1-9 d8 e9", "a1-9 b2 c3 d8 e9", id="rolling by overlap"),
        pytest.param("a1 b2", "a8 b9", "a1 b2 a8 b9", id="next period"),
        pytest.param("a8 b9", "a1 b2", "a1 b2 a8 b9", id="earlier period"),
        pytest.param("a1 b2", "", "a1 b2", id="no rows"),
    ],
)
def test_what_counts_after_a_second_version(workspace, sheet, first, second, expected):
    take(workspace, sheet(first))
    path = sheet(second)
    os.utime(path, (0, 0))
    assert take(workspace, path).status == "ingested"
    assert counted(workspace) == expected


@pytest.mark.parametrize(
    ("first", "second"),
    [
        pytest.param("a1 b3- c5 d7", "b3-", id="open tickets"),
        pytest.param("a1- b2- c3- d4", "a1- b2- c3-", id="open tickets, one closed"),
        pytest.param("a1 b2 c3", "x1 y2 z3", id="another fleet"),
        pytest.param(
            " ".join(f"{node}{day}" for day in range(1, 31) for node in "ab"),
            " ".join(f"{node}{day}" for day in range(1, 23) for node in "ab"),
            id="cut short",
        ),
    ],
)
def test_a_version_that_would_drop_much_is_refused(workspace, sheet, first, second):
    take(workspace, sheet(first))
    before, path = snapshot(workspace.root), sheet(second)
    said = refusal(workspace, path)
    assert ("--replace" in said, "--append" in said) == (True, True)
    assert snapshot(workspace.root) == before
    take(workspace, path, append=True)
    assert set(counted(workspace).split()) == {*first.split(), *second.split()}
    assert take(workspace, path).status == "unchanged"
    assert take(workspace, path, replace=True).status == "replaced"
    assert counted(workspace) == second


def test_append_holds_for_later_versions_and_replace_does_not(workspace, sheet):
    take(workspace, sheet("a1- b2 c3"))
    take(workspace, sheet("a1-"), append=True)
    take(workspace, sheet("a1- d4-"))
    assert counted(workspace) == "a1- b2 c3 d4-"
    take(workspace, sheet("b2 c3"), replace=True)
    take(workspace, sheet("c3 e5"))
    assert counted(workspace) == "b2 c3 e5"
    with pytest.raises(UsageError, match="contradict"):
        take(workspace, sheet("c3"), replace=True, append=True)


@pytest.mark.parametrize(("key", "expected"), [("append", "a1 b2- c3 d4"), ("replace", "b2-")])
def test_they_are_keys_of_a_source(workspace, sheet, key, expected):
    take(workspace, path := sheet("a1 b2- c3 d4"))
    feed = f'[[sources]]\nname = "tickets"\npath = "{path}"\njudge_by = "nothing"\n'
    write(workspace.settings_file, feed)
    sheet("b2-")
    assert "--append" in refresh_feeds(workspace)[0].problem
    write(workspace.settings_file, f"{feed}{key} = true")
    assert (refresh_feeds(workspace)[0].problem, counted(workspace)) == (None, expected)


def test_superseded_rows_stay_stored_and_listed_and_can_count_again(workspace, sheet):
    write(workspace.settings_file, "[storage]\ncompact_after_files = 2")
    first = take(workspace, sheet("a1 b3- c5 d7")).source
    second = take(workspace, sheet("a1 x3 c5 d7"))
    assert "corrects or removes 1 earlier row(s)" in second.warnings[0]
    compact(workspace)
    (row,) = cli("sources", "--superseded", "--json", workspace=workspace).json
    assert (row["source_id"], row["line"], row["cells"]["node"]) == (first.source_id, 3, "b")
    listed = cli("sources", "--json", workspace=workspace).json
    assert [source["superseded"] for source in listed] == [True, False]
    raw_store.forget(workspace, second.source.source_id)
    assert counted(workspace) == "a1 b3- c5 d7"
    raw_store.restore(workspace, second.source.source_id)
    assert counted(workspace) == "a1 x3 c5 d7"


def test_a_version_that_is_put_back_counts_again_but_a_copy_of_it_does_not(
    workspace, sheet, tmp_path
):
    take(workspace, sheet("a1 b3 c5"))
    take(workspace, sheet("a1 x3 c5"))
    assert take(workspace, sheet("a1 b3 c5", tmp_path / "backup.csv")).status == "unchanged"
    assert counted(workspace) == "a1 x3 c5"
    assert take(workspace, sheet("a1 b3 c5")).status == "replaced"
    assert counted(workspace) == "a1 b3 c5"


def test_the_last_version_kept_under_another_name_brings_nothing_back(workspace, sheet, tmp_path):
    path, statuses = sheet("a1 b3 c5", tmp_path / "site" / "faults.csv"), []
    take(workspace, path)
    for faults in ("a1 x3 c5", "a1 y3 c5"):
        path.rename(path.with_name("previous.csv"))
        statuses += [o.status for o in ingest(workspace, [sheet(faults, path).parent])]
        assert counted(workspace) == faults
    assert statuses == ["ingested", "unchanged"] * 2


def test_a_file_that_has_moved_can_still_be_corrected(workspace, sheet, tmp_path):
    take(workspace, sheet("a1 b2", path := tmp_path / "old" / "faults.csv"))
    take(workspace, sheet("b2 c3 d4", path))
    take(workspace, moved := shutil.move(path.parent, tmp_path / "new"))
    take(workspace, sheet("b2 x3 d4", moved / "faults.csv"))
    assert counted(workspace) == "a1 b2 x3 d4"
    assert len(raw_store.forget(workspace, str(moved))) == 2


def test_another_name_another_cluster_or_an_older_export_only_adds(workspace, sheet, tmp_path):
    take(workspace, sheet("a1 b3"), cluster="east", as_of=datetime(2026, 3, 9))
    take(workspace, sheet("a1 c3"), cluster="west")
    take(workspace, sheet("a1 d3", tmp_path / "other.csv"), cluster="east")
    take(workspace, sheet("a1"), cluster="east", as_of=datetime(2026, 3, 2))
    assert counted(workspace) == "a1 b3 c3 d3"


def test_reading_a_version_in_another_zone_brings_no_row_back(workspace, sheet):
    take(workspace, sheet("a1 b3 c5"))
    take(workspace, sheet("a1 x3 c5"))
    take(workspace, sheet("a1 x3 c5"), timezone="America/New_York")
    assert [row["started_at"].hour for row in raw_rows(workspace, "faults")] == [13] * 3


TABLES = {
    "inventory": "node,gpus\nn{},8",
    "interruptions": "occurred_at,cause,node\n2026-03-0{},ECC,n1",
    "jobs": "job_id,started_at,ended_at,state,gpus,nodes\n{0},2026-03-0{0},2026-03-09,FAILED,8,n1",
    "firmware": "node,component,version,installed_at\nn1,bios,1.{0},2026-03-0{0}",
    "repairs": "node,part,repaired_at\nn1,gpu,2026-03-0{}",
    "changes": "name,started_at\nscrub,2026-03-0{}",
    "lifetimes": "unit,failed,duration\nu{},true,90d",
    "validations": "node,test,started_at,passed\nn1,burn,2026-03-0{},true",
    "link_events": "occurred_at,link,event\n2026-03-0{},l1,down",
    "link_probes": "probed_at,node,link,value,unit\n2026-03-0{},n1,l1,3,us",
    "training_events": "job_id,event,started_at,step\n1,step,2026-03-0{0},{0}",
    "training_setups": "job_id,model\n{},llama",
    "telemetry": "ts,node,metric,value\n2026-03-0{},n1,gpu_power_w,300",
}


@pytest.mark.parametrize("table", TABLES)
def test_a_row_can_be_removed_from_any_table(workspace, tmp_path, table):
    header, row = TABLES[table].split("\n")
    for numbers in ("123", "13"):
        text = "\n".join([header, *map(row.format, numbers)])
        source = take(workspace, write(tmp_path / "table.csv", text)).source
    found = raw_rows(workspace, table, "source_id")
    assert found == [{"source_id": source.source_id}] * 2


def test_a_log_keeps_adding(workspace, tmp_path):
    line = "2026-03-0{}T08:00:00+0000 n1 kernel: NVRM: Xid (PCI:0000:1b:00): 48, pid=1, DBE\n"
    for days in ("123", "13"):
        take(workspace, write(tmp_path / "kern.log", "".join(map(line.format, days))))
    assert {row["occurred_at"].day for row in raw_rows(workspace, "gpu_errors")} == {1, 2, 3}


@pytest.mark.parametrize("seed", range(len(SEEDS) + 1))
@pytest.mark.slow
def test_any_order_repetition_and_times_of_rolling_exports_leave_the_true_record(
    sheet, tmp_path, seed
):
    """Two desks export their last ten days. Each time they have mended a row in the middle."""
    chance, workspace = random.Random(seed), Workspace(tmp_path / "workspace")
    truth = {desk: dict.fromkeys(range(1, 31), desk) for desk in "ab"}
    today = {"a": 10, "b": 10}
    while behind := [desk for desk in today if today[desk] <= 30]:
        desk = chance.choice(behind)
        days = range(today[desk] - 9, today[desk] + 1)
        truth[desk][chance.choice(days[1:])] = desk.upper() if desk == "a" else "z"
        path = sheet(
            " ".join(f"{truth[desk][d]}{d}" for d in days), tmp_path / "in" / f"{desk}.csv"
        )
        for _ in range(chance.randint(1, 3)):
            os.utime(path, (0, chance.randrange(2_000_000_000)))
            take(workspace, chance.choice([path, path.parent]))
        shutil.copy(path, tmp_path / "in" / f"{desk}-{today[desk]}.csv")
        today[desk] += 5
    expected = {f"{node}{day}" for days in truth.values() for day, node in days.items()}
    assert set(counted(workspace).split()) == expected
