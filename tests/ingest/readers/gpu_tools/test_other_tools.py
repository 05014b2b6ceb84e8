"""`nvidia-smi nvlink -e`, dcgmi and amd-smi."""

import csv
import json
from datetime import UTC, datetime

import pytest

from fleetgauge.ingest.readers.gpu_tools.dmon_tags import FIELDS
from tests.support import ROOT, raw_rows, refusal, rejects, take, write

CASES, SAMPLES = ROOT / "tests/cases/gpu", ROOT / "data_samples/samples"
HERE = {"node": "n1", "as_of": datetime(2026, 3, 1, 12, tzinfo=UTC)}


def stored(workspace, columns, table="telemetry"):
    return [tuple(row.values()) for row in raw_rows(workspace, table, columns)]


def test_blackwell_links_have_recoveries_and_decoded_error_rates(workspace):
    take(workspace, CASES / "nvlink_e_blackwell.txt", **HERE)
    found = {(link, name): value for link, name, value in stored(workspace, "link, metric, value")}
    for link, recoveries in (("0", 0), ("6", 240)):
        assert found[link, "nvlink_recoveries"] == recoveries
        assert found[link, "nvlink_recoveries_successful"] == recoveries
        assert found[link, "nvlink_effective_ber"] == 0
        assert found[link, "nvlink_raw_ber"] == 4e-13
        assert found[link, "nvlink_fec_bin_0"] == 31e9


def test_hopper_links_take_the_time_printed_above_them(workspace, tmp_path):
    first = (SAMPLES / "nvidia-smi-nvlink.txt").read_text()
    second = first.replace("12:10:00+00:00", "14:20:00+02:00").replace(": 37", ": N/A")
    take(workspace, write(tmp_path / "links", first + second), node="n1")
    rows = stored(workspace, "link, metric, strftime(ts, '%H:%M'), value")
    crc = [row[2:] for row in rows if row[:2] == ("1", "nvlink_dl_crc_errors")]
    assert crc == [("12:10", 37), ("12:20", None)]


def test_counters_under_a_garbled_heading_go_to_no_gpu(workspace, tmp_path):
    text = """
        GPU 0: NVIDIA H100 (UUID: GPU-a)
            Link 0: CRC Errors: 1
        GPU 1: NVIDIA H1
            Link 0: CRC Errors: 9
    """
    take(workspace, write(tmp_path / "links", text), max_reject_share=1, **HERE)
    assert stored(workspace, "gpu, value") == [("0", 1)]
    assert [reject["line"] for reject in rejects(workspace)] == ["3", "4"]


def test_dmon_has_two_ticks_and_unknown_ecc(workspace):
    outcome = take(workspace, CASES / "dmon_na.txt", **HERE)
    rows = stored(workspace, "gpu, strftime(ts, '%H:%M:%S'), metric, value")
    assert {row[:2] for row in rows} == {(g, t) for g in "01" for t in ("11:59:59", "12:00:00")}
    assert sum(row[3] is None for row in rows) == 8
    assert {(gpu, metric, value) for gpu, _, metric, value in rows if value is not None} == {
        ("1", "DCGM_FI_DEV_NVLINK_COUNT_LINK_RECOVERY_SUCCESSFUL_EVENTS", 7),
        ("0", "DCGM_FI_DEV_NVLINK_COUNT_LINK_RECOVERY_SUCCESSFUL_EVENTS", 0),
        ("1", "DCGM_FI_DEV_POWER_USAGE", 210.5),
        ("0", "DCGM_FI_DEV_POWER_USAGE", 190),
    }
    assert "a second apart" in outcome.warnings[0]


def test_every_dmon_tag_stands_for_a_name_in_the_vocabulary():
    with (ROOT / "models/seeds/telemetry_names.csv").open() as file:
        names = {row["source_metric"] for row in csv.DictReader(file)}
    assert set(FIELDS.values()) - names == set()


def test_dmon_takes_times_from_a_pipe(workspace):
    take(workspace, SAMPLES / "dcgmi-dmon.txt", node="n1")
    assert set(stored(workspace, "strftime(ts, '%d %H:%M')")) == {("02 12:15",), ("02 12:16",)}


def test_dmon_skips_instances_and_rejects_values_that_ran_together(workspace, tmp_path):
    text = """
        # Entity  TMPTR  NOVEL
              Id
        GPU 0     61     5
        GPU-I 0   61     5
        #Entity   TMPTR  NOVEL
        ID        C
        GPU 0     615
    """
    outcome = take(workspace, write(tmp_path / "dmon", text), max_reject_share=1, **HERE)
    assert set(stored(workspace, "metric, value")) == {("DCGM_FI_DEV_GPU_TEMP", 61), ("NOVEL", 5)}
    assert ["run together" in reject["reason"] for reject in rejects(workspace)] == [True]
    assert any("NOVEL" in warning for warning in outcome.warnings)


def test_dmon_whose_columns_change_is_refused(workspace, tmp_path):
    path = write(tmp_path / "dmon", "#Entity TMPTR\nGPU 0 61\n#Entity POWER\nGPU 0 300\n")
    assert "columns change" in refusal(workspace, path, **HERE)


def results(workspace):
    return stored(workspace, "test, gpu, status, failure_kind", "diagnostics")


def test_a_failure_that_names_no_gpu_is_the_nodes(workspace):
    take(workspace, CASES / "diag_fail_without_gpu_id.json", **HERE)
    assert set(results(workspace)) == {
        ("Persistence Mode", None, "fail", "setup"),
        ("GPU Memory", "0", "pass", None),
        ("GPU Memory", "1", "fail", "hardware"),
        ("GPU Memory", "2", "skip", None),
    }


def test_version_4_tells_set_up_from_hardware_within_one_test(workspace):
    take(workspace, SAMPLES / "dcgmi-diag.json", **HERE)
    failures = {row for row in results(workspace) if row[2] == "fail"}
    assert failures == {("software", "0", "fail", "setup"), ("software", "1", "fail", "hardware")}
    assert set(stored(workspace, "gpu, serial, driver_version", "gpu_sightings")) == {
        ("0", "0120000000017", None),
        ("1", "0120000000018", None),
        (None, None, "570.86.15"),
    }


def diagnostic(category, name, **test):
    tests = [{"category": category, "tests": [{"name": name, **test}]}]
    return {"DCGM GPU Diagnostic": {"test_categories": tests}}


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        ({"DCGM Diagnostic": {"runtime_error": "No engine"}}, {("run", None, "error", None)}),
        (
            diagnostic("Deployment", "Inforom", results=[{"gpu_ids": "0,1", "status": "FAIL"}]),
            {("Inforom", "0", "fail", "hardware"), ("Inforom", "1", "fail", "hardware")},
        ),
        (
            diagnostic(
                "Stress",
                "power",
                results=[{"gpu_id": 0, "status": "Fail", "warnings": [{"error_id": 72}]}],
            ),
            {("power", "0", "fail", "setup")},
        ),
        (
            diagnostic(
                "Integration",
                "pcie",
                results=[{"entity_id": 0, "status": "Pass"}],
                test_summary={"status": "Fail"},
            ),
            {("pcie", "0", "pass", None), ("pcie", None, "fail", "hardware")},
        ),
    ],
)
def test_shapes_of_a_diagnostic(workspace, tmp_path, document, expected):
    take(workspace, write(tmp_path / "diag.json", json.dumps(document)), **HERE)
    assert set(results(workspace)) == expected


def test_a_misshapen_diagnostic_is_refused(workspace, tmp_path):
    path = write(tmp_path / "diag.json", '{"DCGM Diagnostic": {"test_categories": [1]}}')
    assert "not shaped like" in refusal(workspace, path, **HERE)


@pytest.mark.parametrize("is_wrapped", [True, False])
def test_amd_smi_has_two_gpus_of_which_one_is_unknown(workspace, tmp_path, is_wrapped):
    document = json.loads((CASES / "amd_smi_wrapped.json").read_text())
    text = json.dumps(document if is_wrapped else document["gpu_data"])
    take(workspace, write(tmp_path / "amd.json", text), **HERE)
    assert set(stored(workspace, "gpu, metric, value")) == {
        ("0", "ecc_correctable_volatile", 3),
        ("0", "ecc_uncorrectable_volatile", 0),
        ("1", "ecc_correctable_volatile", None),
        ("1", "ecc_uncorrectable_volatile", None),
    }


def test_the_outputs_of_amd_smis_commands_are_one_snapshot(workspace):
    take(workspace, SAMPLES / "amd-smi.json", **HERE)
    rows = stored(workspace, "pci_address, metric, value")
    assert {("0000:2c:00", "gpu_power_w", 702), ("0000:2c:00", "gpu_temperature_c", 74)} < set(rows)
    assert stored(workspace, "serial, driver_version", "gpu_sightings") == [
        ("0690000000042", "6.10.5")
    ]
    assert set(stored(workspace, "component, version", "firmware")) == {
        ("vbios", "022.040.003.040.000001"),
        ("amd_pm", "00.85.110.00"),
    }


def test_amd_partitions_are_not_counted_as_gpus(workspace, tmp_path):
    listed = [{"gpu": n, "bdf": f"0000:2c:00.{n}", "uuid": f"u{n}"} for n in range(4)]
    take(workspace, write(tmp_path / "amd.json", json.dumps(listed)), **HERE)
    assert stored(workspace, "attribute, value", "node_facts") == [("gpus", "1")]


def test_a_watch_of_amd_smi_has_its_own_times(workspace, tmp_path):
    watched = [
        {"timestamp": 1772323200 + 60 * n, "gpu": 0, "power": {"socket_power": f"{n} W"}}
        for n in (1, 2)
    ]
    take(workspace, write(tmp_path / "amd.json", json.dumps(watched)), node="n1")
    rows = stored(workspace, "strftime(ts, '%m-%d %H:%M'), value")
    assert sorted(rows) == [("03-01 00:01", 1), ("03-01 00:02", 2)]


@pytest.mark.parametrize(
    "name", ["nvidia-smi-xml.xml", "nvidia-smi-nvlink.txt", "dcgmi-dmon.txt", "dcgmi-diag.json"]
)
def test_the_node_must_be_given(workspace, name):
    assert "add --node" in refusal(workspace, SAMPLES / name)
