"""Keeping the roll-ups of unchanged days gives the rows that rolling up every day would."""

import random
from datetime import date, timedelta

import pytest

from fleetgauge.warehouse.build import rollups
from fleetgauge.warehouse.build.rollup_store import RollupStore
from fleetgauge.warehouse.store import raw_store
from fleetgauge.warehouse.workspace.settings import Settings
from tests.support import SEEDS, take, write
from tests.support.telemetry import MARCH, samples_file, snapshot_file, telemetry_tables


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.slow
def test_after_any_changes_the_rows_are_those_of_a_full_build(
    workspace, tmp_path, seed, monkeypatch
):
    monkeypatch.setattr(rollups, "BATCH_SAMPLES", 150)
    chance = random.Random(seed)

    def samples(name, days, **options):
        take(workspace, samples_file(tmp_path / name, days, f"{seed}{name}"), **options)

    def sighting(uuid):
        at = MARCH + timedelta(days=chance.randint(1, 6), minutes=chance.choice([-2, 1, 600]))
        take(workspace, snapshot_file(tmp_path / uuid, at, uuid, 3), node="n1")

    samples("early.csv", [0, 1])
    samples("wrong.csv", [3])
    samples("local.csv", [5, 6])
    telemetry_tables(workspace)
    changes = {
        "a new day": lambda: samples("new.csv", [7]),
        "late samples": lambda: samples("late.csv", [chance.randrange(7)]),
        "a forgotten file": lambda: raw_store.forget(workspace, "wrong.csv"),
        "a replaced reading": lambda: samples("local.csv", [5, 6], timezone="Asia/Tokyo"),
        "a new version": lambda: samples("early.csv", [1], replace=True),
        "a sighting": lambda: sighting("a"),
        "a swap": lambda: sighting("b"),
        "an inventory": lambda: take(
            workspace, write(tmp_path / "inventory.csv", "cluster,node,gpus\nprod,n2,8")
        ),
    }
    earlier = None
    for name in chance.sample(sorted(changes), len(changes)):
        changes[name]()
        whole = telemetry_tables(workspace, incremental=False)
        assert telemetry_tables(workspace) == whole, name
        assert whole != earlier
        assert all(whole.values())
        earlier = whole


def test_only_the_days_that_changed_are_rolled_up(workspace, tmp_path, monkeypatch):
    rolled, showing_only = set(), RollupStore._showing_only
    monkeypatch.setattr(
        RollupStore,
        "_showing_only",
        lambda store, days, model: rolled.update(days) or showing_only(store, days, model),
    )

    def days_rolled():
        rolled.clear()
        telemetry_tables(workspace)
        return sorted((day - date(2026, 3, 1)).days for day in rolled)

    take(workspace, samples_file(tmp_path / "a.csv", range(5), 0))
    assert days_rolled() == [0, 1, 2, 3, 4]
    # The day before is within the margin of its first sample. The new node changes no other.
    take(workspace, samples_file(tmp_path / "b.csv", [5], 1, nodes=("n1", "n0")))
    assert days_rolled() == [4, 5]
    (workspace.private_folder / "rolled_up.duckdb").write_text("damaged")
    assert days_rolled() == [0, 1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("files", "sizes"),
    [([[n] for n in range(8)], [3, 3, 2]), ([range(16)], [4, 4, 4, 4]), ([], [0])],
    ids=["daily files", "one long file", "none"],
)
def test_days_are_rolled_up_in_batches(workspace, tmp_path, monkeypatch, files, sizes):
    monkeypatch.setattr(rollups, "BATCH_SAMPLES", 3)
    days = [[date(2026, 3, 1 + n) for n in file] for file in files]
    for n, of_file in enumerate(days):
        rows = "".join(f"{day} 12:00,a,gpu_power_w,1\n" for day in of_file)
        take(workspace, write(tmp_path / f"{n}.csv", f"ts,node,metric,value\n{rows}"))
    every_day = [day for of_file in days for day in of_file]
    found = rollups.batches(reversed(every_day), workspace.sources())
    assert [len(batch) for batch in found] == sizes
    assert [day for batch in found for day in batch] == every_day


@pytest.mark.parametrize(
    ("settings", "is_read"),
    [
        ({"telemetry_gap_minutes": 5}, True),
        ({"idle_utilization": 0.5}, True),
        ({"refail_days": 1}, False),
    ],
)
def test_a_setting_voids_what_is_stored_if_a_rollup_reads_it(settings, is_read):
    digests = {rollups.definition_digest(s) for s in (Settings(), Settings(metrics=settings))}
    assert len(digests) == 1 + is_read
