from datetime import UTC, datetime

import pytest

from tests.support import ROOT, raw_rows, refusal, rejects, take, write

NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)


@pytest.fixture
def read(workspace, tmp_path):
    def read_text(text, columns="gpu, metric, value", **options):
        path = write(tmp_path / "smi.csv", text)
        take(workspace, path, **{"node": "n1", "as_of": NOON} | options)
        rows = raw_rows(workspace, "telemetry", columns)
        return [tuple(row.values()) for row in rows]

    return read_text


def test_markers_are_no_readings_and_an_unknown_error_is_a_signal(workspace):
    outcome = take(workspace, ROOT / "tests/cases/gpu/smi_missing_values.csv", node="n1")
    rows = raw_rows(workspace, "telemetry")
    assert {row["gpu"] for row in rows} == {"0", "1", "2"}
    power = [row["value"] for row in rows if row["metric"] == "gpu_power_w"]
    assert power == [410.25, None, 389.75]
    assert sum(row["value"] is None for row in rows) == 4
    assert [row["gpu"] for row in rows if row["metric"] == "gpu_query_failed"] == ["1"]
    assert "modification time" in outcome.warnings[0]


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("index, power.draw [W], utilization.gpu [%]\n0, 410.25 W, 50 %\n", ()),
        ("index, power.draw [W], utilization.gpu [%]\n0, 410.25, 50\n", ()),
        ("0, 410.25, 50\n", ("index", "power.draw", "utilization.gpu")),
        (
            "index, power.draw [W], utilization.gpu [%]\n0, 410.25, 50\n",
            ("index", "power.draw", "utilization.gpu"),
        ),
        ('"index","power.draw [W]","utilization.gpu [%]"\n\n"0","410.25 W","50 %"\n', ()),
    ],
)
def test_units_and_header_are_optional(workspace, tmp_path, text, columns):
    source = take(workspace, write(tmp_path / "a.csv", text), node="n1", columns=columns).source
    readings = {row["metric"]: row["value"] for row in raw_rows(workspace, "telemetry")}
    assert (readings, source.rejected) == ({"gpu_power_w": 410.25, "gpu_utilization": 0.5}, 0)


def test_every_marker_is_a_reading_with_no_value(read):
    markers = ["[N/A]", "N/A", "", "[Not Supported]", "[Insufficient Permissions]"]
    markers += ["[Requested functionality has been deprecated]", "[GPU is lost]", "ERR!"]
    rows = read("index, power.draw [W]\n" + "".join(f"{n}, {m}\n" for n, m in enumerate(markers)))
    assert [value for _, metric, value in rows if metric == "gpu_power_w"] == [None] * 8
    assert [row for row in rows if row[1] != "gpu_power_w"] == [("6", "gpu_lost", 1)]


def test_reason_counters_are_microseconds_and_a_few_reasons_make_no_mask(read):
    rows = read("""
        index, clocks_event_reasons_counters.sw_power_cap [us], clocks_throttle_reasons.hw_slowdown
        0, 2500000 us, Active
    """)
    assert set(rows) == {("0", "sw_power_cap_s", 2.5), ("0", "slowed_by_hw_slowdown", 1)}


def test_the_mask_is_hexadecimal(read):
    rows = read("index, clocks_throttle_reasons.active\n0, 0x0000000000000088\n")
    assert rows == [("0", "clock_event_reasons", 136)]


def test_remapped_rows_take_either_kind_of_flag(read):
    rows = read(
        """
        gpu_bus_id, remapped_rows.pending, remapped_rows.failure
        00000009:0A:00.0, 1, 0
        00000018:0A:00.0, No, Yes
        """,
        "pci_address, metric, value",
    )
    raised = [(address, metric) for address, metric, value in rows if value]
    assert raised == [("0009:0a:00", "row_remap_pending"), ("0018:0a:00", "row_remap_failed")]
    assert len(rows) == 4


def test_each_row_is_read_by_the_header_above_it(read):
    rows = read(
        """
        timestamp, index, power.draw [W]
        2026/03/01 10:00:00.250, 0, 100 W
        timestamp, index, power.draw [W]
        2026/03/01 10:01:00.250, 0, 200 W
        index, temperature.gpu, timestamp
        0, 61, 2026/03/01 10:02:00.250
        """,
        "strftime(ts, '%H:%M:%S.%g'), metric, value",
        timezone="Asia/Tokyo",
    )
    assert rows == [
        ("01:00:00.250", "gpu_power_w", 100),
        ("01:01:00.250", "gpu_power_w", 200),
        ("01:02:00.250", "gpu_temperature_c", 61),
    ]


def test_a_loop_without_times_ends_at_the_files_time(read):
    text = "index, power.draw\n0, 1\n1, 2\n0, 3\n1, 4\n"
    rows = read(text, "strftime(ts, '%H:%M'), value", time_unit="minutes")
    assert rows == [("11:59", 1), ("11:59", 2), ("12:00", 3), ("12:00", 4)]


def test_pdsh_names_the_nodes(read):
    text = "a: index, power.draw\nb: index, power.draw\nb: 0, 2\na: 0, 1\n"
    rows = read(text, "node, hour(ts), value", node=None)
    assert rows == [("b", 12, 2), ("a", 12, 1)]


def test_a_gpu_that_cannot_be_reached_is_lost_at_its_neighbours_time(read):
    rows = read(
        """
        Unable to determine the device handle for GPU1: 0000:4D:00.0: Unknown Error
        timestamp, index, power.draw [W]
        2026/03/01 10:00:00.000, 0, 100 W
        """,
        "hour(ts), gpu, pci_address, metric",
    )
    assert set(rows) == {
        (10, "1", "0000:4d:00", "gpu_lost"),
        (10, "1", "0000:4d:00", "gpu_query_failed"),
        (10, "0", None, "gpu_power_w"),
    }


def test_what_cannot_be_read_is_rejected_with_its_reason(read, workspace):
    rows = read(
        """
        timestamp, index, power.draw [W]
        2026/03/01 10:00:00.000, 0, 100 W
        2026/03/01 10:00:01.000, 0, 100 mW
        2026/03/01 10:00:02.000, 0
        yesterday, 0, 100 W
        2026/03/01 10:00:04.000, x, 100 W
        Failed to initialize NVML
        """,
        max_reject_share=1,
    )
    assert rows == [("0", "gpu_power_w", 100)]
    assert [(reject["line"], reject["reason"]) for reject in rejects(workspace)] == [
        ("3", "'100 mW' is no reading of gpu_power_w"),
        ("4", "it has 2 cell(s), not the 3 of its header"),
        ("5", "'yesterday' is not a time"),
        ("6", "'x' is no index of a GPU"),
        ("7", "it has 1 cell(s), not the 3 of its header"),
    ]


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("index, power.draw [W]\n0, 1 W\n", {}, "add --node"),
        ("name, power.draw [W]\nA10, 1 W\n", {"node": "n"}, "add index, uuid or pci.bus_id"),
        ("index, power.draw [mW]\n0, 1\n", {"node": "n"}, "is in mW, not W"),
        ("0, 1 W\n", {"node": "n", "format": "nvidia-smi-csv"}, "--columns"),
    ],
)
def test_refusals_name_the_way_out(workspace, tmp_path, text, options, words):
    assert words in refusal(workspace, write(tmp_path / "a.csv", text), **options)


def test_an_inventory_with_columns_from_nvidia_smi_stays_an_inventory(workspace, tmp_path):
    path = write(tmp_path / "a.csv", "node,gpus,driver_version,vbios_version\nn1,8,570.1,96.0\n")
    assert take(workspace, path).source.format == "inventory"


def test_a_loop_keeps_only_the_sightings_around_each_change(read, workspace):
    drivers = ["1.1"] * 4 + ["1.10"] * 4 + ["1.1"]
    lines = [f"2026/03/01 10:0{n}:00.000, GPU-a, {driver}\n" for n, driver in enumerate(drivers)]
    read("timestamp, uuid, driver_version\n" + "".join(lines))
    seen = raw_rows(workspace, "gpu_sightings", "minute(observed_at) as minute, driver_version")
    assert [tuple(row.values()) for row in seen] == [
        (0, "1.1"),
        (3, "1.1"),
        (4, "1.10"),
        (7, "1.10"),
        (8, "1.1"),
    ]


def test_rows_alone_give_no_count_of_gpus(read, workspace):
    read("index, name, power.draw\n0, A10, 1\n1, A10, 1\n")
    assert [row["attribute"] for row in raw_rows(workspace, "node_facts")] == ["gpu_model"]
