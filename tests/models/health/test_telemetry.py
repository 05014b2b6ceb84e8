import csv
import random
from datetime import date, datetime, timedelta

import pytest

from fleetgauge.warehouse import Workspace
from tests.support import ROOT, built, reference_data, take, values, write

CASES = ROOT / "tests/cases/gpu"
NOON = datetime(2026, 3, 1, 12)
HEADER = "ts,node,gpu,link,metric,value\n"
TABLES = {
    "names": """
        2026-03-01 10:00,n1,0,,DCGM_FI_DEV_THERMAL_VIOLATION,2000000000
        2026-03-01 10:01,N1.example.com,0,,DCGM_FI_DEV_GPU_THERMAL_THROTTLE_SECONDS_TOTAL,5
        2026-03-01 10:02,n1,0,,thermal_throttle_s,6
        2026-03-01 10:00,n1,0,,DCGM_FI_DEV_NVLINK_REPLAY_ERROR_COUNT_L12,1
        2026-03-01 10:01,n1,0,,DCGM_FI_DEV_NVLINK_REPLAY_ERROR_L12_TOTAL,3
        2026-03-01 10:02,n1,0,12,nvlink_replay_errors,8
        2026-03-01 10:00,n1,0,,DCGM_FI_DEV_ECC_SBE_VOL_L1,4
        2026-03-01 10:00,n1,0,,DCGM_FI_DEV_NVLINK_COUNT_EFFECTIVE_BER,4095
        2026-03-01 10:01,n1,0,,DCGM_FI_DEV_NVLINK_COUNT_EFFECTIVE_BER,1037
        2026-03-01 10:02,n1,0,,DCGM_FI_DEV_NVLINK_COUNT_EFFECTIVE_BER,2319
        2026-03-01 10:00,n1,0,,DCGM_FI_DEV_CLOCK_THROTTLE_REASONS,136
        2026-03-01 10:01,n1,0,,DCGM_FI_DEV_CLOCKS_EVENT_REASONS,4
    """,
    "days": """
        2026-03-01 23:59,n1,0,,pcie_replays,10
        2026-03-02 00:00,n1,0,,pcie_replays,12
        2026-03-02 00:01,n1,0,,pcie_replays,
        2026-03-02 00:02,n1,0,,pcie_replays,13
        2026-03-05 00:00,n1,0,,pcie_replays,20
    """,
    "swap": """
        2026-03-01 10:01,n1,0,,pcie_replays,7
        2026-03-01 10:02,n1,GPU-A,,pcie_replays,9
        2026-03-01 12:01,n1,00000000:18:00.0,,pcie_replays,501
    """,
    "stuck": """
        2026-03-01 10:00,n1,,mlx5_0/1,ib_link_downs,255
        2026-03-01 10:01,n1,,mlx5_0/1,ib_link_downs,255
    """,
    "xids": """
        2026-03-01 10:00,n1,0,,xid_code,79
        2026-03-01 10:01,n1,0,,xid_code,0
        2026-03-01 10:02,n1,0,,xid_code,79
        2026-03-01 10:00,n1,1,,gpu_power_w,90
        2026-03-01 10:01,n1,1,,xid_code,48
    """,
}
SCRAPES = {
    "swap": """
        pcie_replays{Hostname="n1",gpu="0",UUID="GPU-a",pci_bus_id="0000:18:00.0"} 5 1772359200
        pcie_replays{Hostname="n1",gpu="0",UUID="GPU-b",pci_bus_id="0000:18:00.0"} 500 1772366400
    """,
    "repeats": """
        DCGM_FI_DEV_PCIE_REPLAY_COUNTER{Hostname="n1",gpu="0",GPU_I_ID="1",pod="a"} 5 1772359200
        DCGM_FI_DEV_PCIE_REPLAY_COUNTER{Hostname="n1",gpu="0",GPU_I_ID="2",team="x"} 5 1772359200
        DCGM_FI_DEV_PCIE_REPLAY_TOTAL{hostname="n1",gpu="0",hpc_job="7"} 8 1772359260
        DCGM_FI_DEV_PCIE_REPLAY_COUNTER{hostname="n1",gpu="0",hpc_job="8"} 8 1772359260
        DCGM_EXP_XID_ERRORS_COUNT{Hostname="n1",gpu="0",xid="13",pod="a"} 2 1772359200
        DCGM_EXP_XID_ERRORS_COUNT{Hostname="n1",gpu="0",xid="31",pod="a"} 1 1772359200
    """,
}


def invented_counter(gpu):
    """Rows of a counter with blanks and resets, and what it gained after its first sample."""
    chance = random.Random(gpu)
    rows, value, gained = [f"{NOON},n1,{gpu},,pcie_replays,100\n"], 100, 0
    for hours in range(1, 80):
        is_blank = chance.random() < 0.1
        if not is_blank:
            gain = chance.randrange(10)
            value = gain if value > gain and chance.random() < 0.1 else value + gain
            gained += gain
        time = NOON + timedelta(hours=hours)
        rows.append(f"{time},n1,{gpu},,pcie_replays,{'NaN' if is_blank else value}\n")
    return rows, gained


def take_in_overlapping_files(workspace, folder):
    rows = [row for gpu in range(20) for row in invented_counter(gpu)[0]]
    random.Random(0).shuffle(rows)
    for start in range(0, len(rows), 400):
        path = write(folder / f"part-{start}.csv", HEADER + "".join(rows[start : start + 600]))
        take(workspace, path, cluster="shuffled")


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    folder = tmp_path_factory.mktemp("telemetry")
    workspace = Workspace(folder / "workspace")
    for name in ("sticky_xid_gauge.json", "violation_ns_and_reset.json", "dcgm_blank_values.prom"):
        take(workspace, CASES / name, cluster=name.split("_")[0], as_of=NOON)
    for cluster, rows in TABLES.items():
        path = write(folder / f"{cluster}.csv", HEADER + rows.replace("\n        ", "\n").strip())
        take(workspace, path, cluster=cluster)
    for cluster, text in SCRAPES.items():
        take(workspace, write(folder / f"{cluster}.prom", text), cluster=cluster)
    take(workspace, write(folder / "nodes.csv", "node,gpus\nn1,8\nn2,8\n"), cluster="days")
    raw = reference_data("prometheus/query_raw_gap_reset.json")
    take(workspace, raw, cluster="raw")
    take(workspace, raw, reference_data("prometheus/query_range_gap_reset.json"), cluster="both")
    scrape = reference_data("gpu/dcgm_exporter/gb200_default_counters.prom")
    take(workspace, scrape, cluster="gb200", as_of=NOON)
    take_in_overlapping_files(workspace, folder)
    with built(workspace) as opened:
        yield opened


def daily(warehouse, cluster, columns, metric="%"):
    query = f"select {columns} from fct_telemetry_daily where cluster = ? and metric like ?"
    return values(warehouse, f"{query} order by all", cluster, metric)


def notes(warehouse, cluster):
    query = "select note, message from mart_data_notes where cluster = ?"
    return dict(values(warehouse, query, cluster))


def test_violations_are_nanoseconds_and_a_reset_is_no_throttling(warehouse):
    assert daily(warehouse, "violation", "increase, unit, resets") == [(10, "seconds", 1)]


def test_blank_markers_are_null_but_a_large_counter_is_real(warehouse):
    assert daily(warehouse, "dcgm", "sum(samples), sum(blank_samples)") == [(3, 5)]
    assert [v for (v,) in daily(warehouse, "dcgm", "max_value") if v is not None] == [0.8, 61, 25e4]


def test_the_sticky_gauge_gives_its_changes(warehouse):
    query = "select gpu, code, seen_at, not_before from fct_xid_changes where cluster = 'sticky'"
    assert sorted(values(warehouse, query)) == [
        ("0", 31, datetime(2026, 1, 1, 0, 2), datetime(2026, 1, 1, 0, 1)),
        ("0", 45, datetime(2026, 1, 1, 0, 6), datetime(2026, 1, 1, 0, 5)),
    ]
    assert daily(warehouse, "sticky", "increase, last_value") == [(None, 45)]


def test_a_first_code_counts_only_if_the_gpu_was_watched_before(warehouse):
    query = "select gpu, code, minute(seen_at) from fct_xid_changes where cluster = 'xids'"
    assert sorted(values(warehouse, query)) == [("0", 79, 2), ("1", 48, 1)]


def test_real_samples_with_a_gap_and_a_reset(warehouse):
    columns = "samples, increase, resets, longest_gap_s"
    assert daily(warehouse, "raw", columns) == [(81, 79, 1, 1815)]
    assert daily(warehouse, "both", columns) == [(101, 79, 1, 1515)]
    assert "1 gap(s)" in notes(warehouse, "raw")["telemetry_gaps"]


def test_every_name_of_a_metric_is_one_series_in_one_unit(warehouse):
    assert daily(warehouse, "names", "link, increase", "thermal%") == [(None, 4)]
    assert daily(warehouse, "names", "link, increase", "nvlink_replay_errors") == [("12", 7)]


def test_an_unknown_metric_keeps_its_name_and_its_labels(warehouse):
    assert daily(warehouse, "names", "metric, link, kind, increase, last_value", "DCGM%") == [
        ("DCGM_FI_DEV_ECC_SBE_VOL_L1", None, "unknown", None, 4)
    ]
    found = daily(warehouse, "repeats", "labels, last_value", "DCGM%")
    assert found == [("xid=13", 2), ("xid=31", 1)]


def test_packed_error_rates_are_decoded_before_they_are_compared(warehouse):
    (found,) = daily(warehouse, "names", "min_value, max_value, last_value", "%ber")
    assert found == pytest.approx((0, 4e-13, 9e-15), rel=1e-9, abs=0)


def test_a_mask_keeps_every_bit_of_the_day(warehouse):
    assert daily(warehouse, "names", "bits_seen", "clock_event_reasons") == [(0x8C,)]


def test_repeated_series_collapse(warehouse):
    assert daily(warehouse, "repeats", "samples, increase", "pcie_replays") == [(2, 3)]


def test_an_increase_lands_on_the_later_samples_day(warehouse):
    assert daily(warehouse, "days", "day, increase") == [
        (date(2026, 3, 1), None),
        (date(2026, 3, 2), 3),
        (date(2026, 3, 5), 7),
    ]


def test_days_add_up_to_what_a_counter_gained_however_its_rows_are_filed(warehouse):
    query = "select gpu, sum(increase) from fct_telemetry_daily where cluster = 'shuffled'"
    found = dict(values(warehouse, f"{query} group by gpu"))
    assert found == {str(gpu): invented_counter(gpu)[1] for gpu in range(20)}


def test_index_uuid_and_address_are_one_gpu_until_it_is_swapped(warehouse):
    assert daily(warehouse, "swap", "gpu, gpu_uuid, samples, increase") == [
        ("0", "GPU-a", 3, 4),
        ("0", "GPU-b", 2, 1),
    ]


def test_a_stuck_counter_has_no_increase(warehouse):
    assert daily(warehouse, "stuck", "increase, is_saturated") == [(None, True)]
    assert "saturated_counters" in notes(warehouse, "stuck")


def test_default_counters_leave_families_uncollected(warehouse):
    assert daily(warehouse, "gb200", "round(sum(last_value), 3)", "gpu_power_w") == [(688.013,)]
    found = notes(warehouse, "gb200")
    missing = {note.split("_")[0] for note in found if note.endswith("_not_collected")}
    assert missing == {"ecc", "nvlink", "throttle"}
    assert "DCGM_FI_DEV_ECC_DBE_VOL_TOTAL" in found["ecc_not_collected"]


def test_a_node_with_no_telemetry_is_named(warehouse):
    assert notes(warehouse, "days")["nodes_without_telemetry"].startswith("1 node(s), such as n2")


def test_each_name_in_the_vocabulary_means_one_metric():
    def column(seed, name):
        lines = (ROOT / f"models/seeds/{seed}.csv").read_text().splitlines()
        return [row[name].lower() for row in csv.DictReader(lines)]

    metrics = column("telemetry_metrics", "metric")
    names = [*metrics, *column("telemetry_names", "source_metric")]
    assert len(names) == len(set(names))
    assert set(column("telemetry_names", "metric")) <= set(metrics)


def test_a_cluster_known_only_from_telemetry_is_a_cluster_with_no_basis(warehouse):
    assert values(warehouse, "select basis from dim_clusters where cluster = 'gb200'") == [(None,)]
