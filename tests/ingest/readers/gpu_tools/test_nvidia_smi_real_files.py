"""Captures from real machines. Expected values are from the reference data's EXPECTED.md."""

from collections import Counter
from datetime import datetime

import pytest

from fleetgauge.warehouse import Workspace
from tests.support import raw_rows, reference_data, take

FILES = {
    "csv": "nvidia_smi_csv/h100_query_gpu_all_fields_590.csv",
    "a10": "nvidia_smi_text/a10_remap_pending_535.txt",
    "brake": "nvidia_smi_text/h100x8_power_brake_535.txt",
    "a100": "nvidia_smi_xml/a100_mig_v12.xml",
    "gb200": "nvidia_smi_xml/gb200.xml",
    "lost": "nvidia_smi_xml/gb200_gpu_lost_mock.xml",
    "h100": "nvidia_smi_xml/h100.xml",
}


class Stored:
    def __init__(self, workspace):
        self.sources = workspace.sources()
        tables = ("telemetry", "gpu_sightings", "node_facts", "firmware")
        self._rows = {table: raw_rows(workspace, table) for table in tables}

    def rows(self, table, name):
        node = FILES[name].split("/")[1].split(".")[0]
        return [row for row in self._rows[table] if row["node"] == node]

    def values(self, name, metric):
        return [row["value"] for row in self.rows("telemetry", name) if row["metric"] == metric]

    def facts(self, name):
        return {row["attribute"]: row["value"] for row in self.rows("node_facts", name)}


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("real") / "workspace")
    take(workspace, *(reference_data(f"gpu/{path}") for path in FILES.values()), node="{stem}")
    return Stored(workspace)


def test_each_is_detected_and_read_with_no_reject_or_warning(stored):
    formats = Counter(source.format for source in stored.sources)
    assert formats == {"nvidia-smi-csv": 1, "nvidia-smi-text": 2, "nvidia-smi-xml": 4}
    assert {(source.rejected, source.warnings) for source in stored.sources} == {(0, ())}


@pytest.mark.parametrize(
    ("name", "gpus", "serials", "driver", "watts", "with_power"),
    [
        ("a100", 1, 1, "535.54.03", 67.03, 1),
        ("gb200", 4, 2, "580.173.02", 662.97, 4),
        ("lost", 2, 2, "580.65.06", 618.35, 1),
        ("h100", 8, 8, "580.105.08", 547.04, 8),
    ],
)
def test_xml_gpus_and_power(stored, name, gpus, serials, driver, watts, with_power):
    seen = stored.rows("gpu_sightings", name)
    assert len(seen) == len({row["gpu_uuid"] for row in seen}) == gpus
    assert len({row["serial"] for row in seen} - {None}) == serials
    assert {row["driver_version"] for row in seen} == {driver}
    # The A100's capture shows one of its node's four GPUs.
    assert stored.facts(name)["gpus"] == ("4" if name == "a100" else str(gpus))
    power = [value for value in stored.values(name, "gpu_power_w") if value is not None]
    assert (sum(power), len(power)) == (pytest.approx(watts), with_power)


@pytest.mark.parametrize(
    ("name", "metric", "expected"),
    [
        ("a100", "module_power_w", [None]),
        ("a100", "dram_correctable_aggregate", [0]),
        ("a100", "dram_uncorrectable_aggregate", [0]),
        ("a100", "remapped_rows_uncorrectable", []),
        ("gb200", "module_power_w", [467.17, 460.15, 459.80, 452.43]),
        ("gb200", "dram_correctable_aggregate", [0] * 4),
        ("gb200", "dram_uncorrectable_aggregate", [0] * 4),
        ("gb200", "remapped_rows_uncorrectable", [0] * 4),
        ("lost", "module_power_w", [None, None]),
        ("lost", "dram_correctable_aggregate", [0, None]),
        ("lost", "dram_uncorrectable_aggregate", [8, None]),
        ("lost", "remapped_rows_uncorrectable", [1]),
        ("h100", "module_power_w", [None] * 8),
        ("h100", "dram_correctable_aggregate", [0] * 8),
        ("h100", "dram_uncorrectable_aggregate", [0] * 8),
        ("h100", "remapped_rows_uncorrectable", [0] * 8),
        ("a10", "slowed_by_hw_power_brake", [0]),
        ("a10", "remapped_rows_correctable", [0]),
        ("a10", "remapped_rows_uncorrectable", [4]),
        ("a10", "row_remap_pending", [1]),
        ("a10", "row_remap_failed", [0]),
        ("a10", "dram_uncorrectable_volatile", [0]),
        ("a10", "dram_uncorrectable_aggregate", [0]),
        ("brake", "slowed_by_hw_power_brake", [1] * 8),
        ("brake", "remapped_rows_correctable", [0] * 8),
        ("brake", "remapped_rows_uncorrectable", [0] * 8),
        ("brake", "row_remap_pending", [0] * 8),
        ("brake", "row_remap_failed", [0] * 8),
        ("brake", "dram_uncorrectable_volatile", [0] * 8),
        ("brake", "dram_uncorrectable_aggregate", [0] * 8),
        ("csv", "gpu_power_w", [631.95]),
        ("csv", "clock_event_reasons", [0]),
        ("csv", "sw_power_cap_s", [0]),
        ("csv", "remap_banks_max", [2560]),
        ("csv", "module_power_w", [None]),
        ("csv", "retired_pages_pending", [None]),
    ],
)
def test_readings(stored, name, metric, expected):
    assert stored.values(name, metric) == expected


@pytest.mark.parametrize(
    ("name", "domain", "slot", "tray"),
    [
        ("a100", None, None, None),
        ("gb200", "00000001-0000-0000-0000-000000000001.2", "14", "4"),
        ("lost", "00000000-0000-0000-0000-000000000001.0", "21", "11"),
        ("h100", None, None, None),
        ("csv", None, None, None),
    ],
)
def test_domain_and_place(stored, name, domain, slot, tray):
    facts = stored.facts(name)
    assert [facts.get(key) for key in ("domain", "slot", "tray")] == [domain, slot, tray]


def test_text_has_a_sighting_per_gpu_block(stored):
    assert [row["gpu"] for row in stored.rows("gpu_sightings", "a10")] == ["0"]
    assert [row["gpu"] for row in stored.rows("gpu_sightings", "brake")] == list("01234567")


def test_the_power_brake_sets_its_bit_and_that_of_hardware_slowdown(stored):
    assert [int(mask) & 0x88 for mask in stored.values("brake", "clock_event_reasons")] == [
        0x88
    ] * 8


def test_only_the_lost_gpu_is_flagged(stored):
    flagged = [
        (name, row["metric"], row["pci_address"])
        for name in FILES
        for row in stored.rows("telemetry", name)
        if row["metric"] in ("gpu_lost", "gpu_query_failed")
    ]
    assert flagged == [("lost", "gpu_lost", "0000:0b:00")]


def test_the_212_columns_are_one_row_and_no_marker_is_taken_for_text(stored):
    (seen,) = stored.rows("gpu_sightings", "csv")
    assert seen["observed_at"] == datetime(2026, 7, 14, 8, 12, 53, 353_000)
    assert (seen["serial"], seen["driver_version"]) == (None, "590.48.01")
    components = {row["component"] for row in stored.rows("firmware", "csv")}
    assert components == {"vbios", "inforom_image", "inforom_oem", "inforom_ecc"}
