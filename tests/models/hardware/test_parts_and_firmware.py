"""dim_gpus, dim_parts, fct_firmware_history and what snapshots add to dim_nodes."""

import random
from datetime import UTC, datetime
from itertools import groupby

import pytest

from fleetgauge.warehouse import Workspace
from tests.support import ROOT, built, take, values, write

pytestmark = pytest.mark.slow

HEADER = "node, timestamp, index, count, uuid, pci.bus_id, serial, driver_version, vbios_version\n"


def gpu(node, day, slot, uuid, *, serial="N/A", count=1, driver="N/A", vbios="N/A", index=None):
    cells = [node, f"2026/03/{day:02} 12:00:00.00{slot}", slot if index is None else index, count]
    cells += [f"GPU-{uuid}", f"0000000{slot}:0A:00.0", serial, driver, vbios]
    return ", ".join(map(str, cells)) + "\n"


def smi(*rows):
    return HEADER + "".join(rows)


def history(seed):
    """Each day, which of six GPUs sit in two nodes' two slots, and each node's driver."""
    chance = random.Random(seed)
    order = list("abcdef")
    for day in range(1, 21):
        first, second = chance.sample(range(6), 2)
        order[first], order[second] = order[second], order[first]
        for number, node in enumerate(("n0", "n1")):
            driver = chance.choice(["1.1", "1.1", "1.10"])
            yield [(node, day, slot, order[2 * number + slot], driver) for slot in (0, 1)]


def as_csv(snapshots):
    rows = [row for snapshot in snapshots for row in snapshot]
    return smi(*(gpu(*row[:4], count=2, driver=row[4]) for row in rows))


HISTORY = list(history(7))
PIECES = [HISTORY[start : start + 14] for start in (30, 0, 20, 10, 4)]
FILES = {
    "swap": [
        smi(gpu("n2", 5, 0, "old", serial="007")),
        smi(gpu("n1", 1, 0, "old", serial="007"), gpu("n1", 3, 0, "new", serial="008")),
        smi(gpu("n1", 7, 0, "third", serial="009")),
    ],
    "board": [smi(*(gpu("n1", 1, slot, slot, serial="42", count=2) for slot in (0, 1)))],
    "lost": [
        smi(*(gpu("n1", 1, slot, slot, count=2) for slot in (0, 1)), gpu("n1", 2, 1, 1, index=0)),
        smi(gpu("n2", 2, 0, "alone")),
    ],
    "no-address": [
        smi(gpu("n1", 2, 0, "a")),
        "node, timestamp, uuid\nn1, 2026/03/01 12:00:00.000, GPU-A\n",
        "node, timestamp, pci.bus_id, serial\nn1, 2026/03/02 12:00:00.000, 0000:0a:00.0, 77\n",
    ],
    "by-index": [
        "node, timestamp, index, uuid\n"
        "n1, 2026/03/01 12:00:00.000, 3, GPU-old\nn1, 2026/03/02 12:00:00.000, 3, GPU-new\n"
    ],
    "scheduled": [
        "NodeName=n1 CPUAlloc=0\n   Gres=gpu:8\n   State=IDLE ThreadsPerCore=1\n",
        smi(gpu("n1", 9, 0, "a", count=7)),
    ],
    "firmware": [
        smi(
            *(gpu("N1.example.org", d, 0, "a", driver=v) for d, v in ((2, "1.1"), (4, "1.10"))),
            gpu("n1", 8, 0, "a", driver="1.1"),
        ),
        "node;component;version;started_at;installed_at\n"
        "n1;Driver;1.10;2026-03-03 08:00;2026-03-03 09:00\nn1;bmc;007;;2026-03-01\n",
    ],
    "mixed": [
        smi(
            gpu("n1", 1, 0, "a", count=2, vbios="A"),
            gpu("n1", 1, 1, "b", count=2, vbios="B"),
            gpu("n1", 2, 0, "a", count=2, vbios="A"),
            *(gpu("n1", 3, slot, "ab"[slot], count=2, vbios="B") for slot in (0, 1)),
        )
    ],
    "whole": [as_csv(HISTORY)],
    "pieces": [as_csv(piece) for piece in PIECES],
}


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parts")
    workspace = Workspace(folder / "workspace")
    as_of = datetime(2026, 3, 1, tzinfo=UTC)
    for cluster, texts in FILES.items():
        paths = [write(folder / f"{cluster}{n}.txt", text) for n, text in enumerate(texts)]
        take(workspace, *paths, cluster=cluster, as_of=as_of)
    diagnostic = ROOT / "tests/cases/gpu/diag_fail_without_gpu_id.json"
    again = write(folder / "again.json", diagnostic.read_text() + "\n")
    take(workspace, diagnostic, again, cluster="diag", node="n1", as_of=as_of)
    for case in ("smi_missing_values.csv", "dmon_na.txt", "nvlink_e_blackwell.txt"):
        take(workspace, ROOT / "tests/cases/gpu" / case, cluster=case, node="n1", as_of=as_of)
    return built(workspace)


def rows(warehouse, table, cluster, columns):
    return values(
        warehouse, f"select {columns} from {table} where cluster = ? order by all", cluster
    )


def test_a_swap_and_a_move_close_one_interval_and_open_another(warehouse):
    assert rows(
        warehouse, "dim_gpus", "swap", "day(valid_from), day(valid_to), node, gpu_uuid"
    ) == [
        (1, 3, "n1", "GPU-old"),
        (3, 7, "n1", "GPU-new"),
        (5, None, "n2", "GPU-old"),
        (7, None, "n1", "GPU-third"),
    ]


def test_a_part_is_removed_only_while_it_is_nowhere(warehouse):
    assert rows(warehouse, "dim_parts", "swap", "serial, node, day(removed_at)") == [
        ("007", "n2", None),
        ("008", "n1", 7),
        ("009", "n1", None),
    ]


def test_two_gpus_that_differ_in_domain_share_one_board(warehouse):
    assert rows(warehouse, "dim_gpus", "board", "pci_address, serial") == [
        ("0000:0a:00", "42"),
        ("0001:0a:00", "42"),
    ]
    assert rows(warehouse, "dim_parts", "board", "serial, gpus") == [("42", 2)]


def test_a_lost_gpu_lowers_no_count_and_its_shifted_neighbour_is_no_swap(warehouse):
    assert rows(warehouse, "dim_nodes", "lost", "node, gpus") == [("n1", 2), ("n2", 1)]
    stays = rows(warehouse, "dim_gpus", "lost", "node, gpu, valid_to")
    assert stays == [("n1", "0", None), ("n1", "1", None), ("n2", "0", None)]
    notes = rows(warehouse, "mart_data_notes", "lost", "note, occurrences")
    assert {("gpus_not_seen", 1), ("gpus_undercounted", 1)} <= set(notes)


def test_with_no_address_a_swap_shows_by_its_index(warehouse):
    stays = rows(warehouse, "dim_gpus", "by-index", "gpu_uuid, gpu, day(valid_to)")
    assert stays == [("GPU-new", "3", None), ("GPU-old", "3", 2)]


def test_a_later_snapshot_gives_way_to_the_scheduler(warehouse):
    assert rows(warehouse, "dim_nodes", "scheduled", "gpus") == [(8,)]


def test_sightings_that_each_lack_something_make_one_stay(warehouse):
    stays = rows(warehouse, "dim_gpus", "no-address", "pci_address, serial, day(valid_from)")
    assert stays == [("0000:0a:00", "77", 1)]


def test_installs_and_sightings_make_one_history_with_its_roll_back(warehouse):
    columns = "component, day(valid_from), day(valid_to), version, basis, hour(started_at)"
    assert rows(warehouse, "fct_firmware_history", "firmware", columns) == [
        ("bmc", 1, None, "007", "installed", None),
        ("driver", 2, 3, "1.1", "observed", None),
        ("driver", 3, 8, "1.10", "installed", 8),
        ("driver", 8, None, "1.1", "observed", None),
    ]


def test_a_look_at_one_gpu_of_a_mixed_node_is_no_upgrade(warehouse):
    history = rows(warehouse, "fct_firmware_history", "mixed", "day(valid_from), version")
    assert history == [(1, "A + B"), (3, "B")]


@pytest.mark.parametrize("cluster", ["whole", "pieces"])
def test_a_random_history_is_recovered_from_one_file_or_overlapping_ones(warehouse, cluster):
    seen = sorted(
        (node, slot, day, uuid, v) for rows in HISTORY for node, day, slot, uuid, v in rows
    )

    def spells(place, what):
        for key, days in groupby(seen, key=lambda row: row[:2]):
            firsts = [next(run) for _, run in groupby(days, key=what)]
            ends = [first[2] for first in firsts[1:]] + [None]
            for first, end in zip(firsts, ends, strict=True):
                yield (*place(key), first[2], end, what(first))

    stays = spells(lambda key: (key[0], str(key[1])), lambda row: f"GPU-{row[3]}")
    columns = "day(valid_from), day(valid_to)"
    assert rows(warehouse, "dim_gpus", cluster, f"node, gpu, {columns}, gpu_uuid") == list(stays)
    drivers = dict.fromkeys(spells(lambda key: key[:1], lambda row: row[4]))
    found = rows(warehouse, "fct_firmware_history", cluster, f"node, {columns}, version")
    assert found == list(drivers)


def test_a_diagnostic_read_twice_counts_once_and_a_skip_is_untested(warehouse):
    assert rows(warehouse, "fct_validations", "diag", "gpu, passed, failure_kind") == [
        ("0", True, None),
        ("1", False, "hardware"),
        ("2", None, None),
        (None, False, "setup"),
    ]


@pytest.mark.parametrize(
    ("case", "metric", "expected"),
    [
        ("smi_missing_values.csv", "gpu_power_w", [("0", 410.25), ("1", None), ("2", 389.75)]),
        ("smi_missing_values.csv", "gpu_query_failed", [("1", 1)]),
        ("dmon_na.txt", "ecc_correctable_volatile", [("0", None), ("1", None)]),
        ("dmon_na.txt", "nvlink_recoveries_successful", [("0", 0), ("1", 7)]),
        ("nvlink_e_blackwell.txt", "nvlink_recoveries", [("0", 0), ("6", 240)]),
        ("nvlink_e_blackwell.txt", "nvlink_raw_ber", [("0", 4e-13), ("6", 4e-13)]),
    ],
)
def test_readings_reach_the_daily_roll_up(warehouse, case, metric, expected):
    query = (
        "select coalesce(link, gpu), max(last_value) from fct_telemetry_daily "
        "where cluster = ? and metric = ? and kind != 'unknown' group by all order by all"
    )
    assert values(warehouse, query, case, metric) == expected
