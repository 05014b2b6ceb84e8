"""The XML and the -q text, and the mapping that they share with the CSV."""

import csv

import pytest

from fleetgauge.ingest import limits
from fleetgauge.ingest.readers.gpu_tools.fields import fields
from fleetgauge.ingest.readers.gpu_tools.markers import SIGNALS
from tests.support import ROOT, raw_rows, refusal, rejects, take, write

SAMPLES = ROOT / "data_samples/samples"
XML, TEXT = (
    (SAMPLES / "nvidia-smi-xml.xml").read_text(),
    (SAMPLES / "nvidia-smi-text.txt").read_text(),
)
either_form = pytest.mark.parametrize("sample", [XML, TEXT], ids=["xml", "text"])


def readings(workspace, metric, columns="value"):
    rows = raw_rows(workspace, "telemetry", f"metric, {columns}")
    return [tuple(row.values())[1:] for row in rows if row["metric"] == metric]


def test_every_metric_is_in_the_vocabulary():
    with (ROOT / "models/seeds/telemetry_metrics.csv").open() as file:
        vocabulary = {row["metric"] for row in csv.DictReader(file)}
    metrics = {name for name, field in fields().items() if field.section == "metrics"}
    assert (metrics | set(SIGNALS.values())) - vocabulary == set()


def test_power_is_the_gpus_own_average(workspace):
    take(workspace, ROOT / "tests/cases/gpu/xml_power_renamed.xml", node="n1")
    assert readings(workspace, "gpu_power_w") == [(500,)]


@either_form
def test_both_forms_give_the_same_rows(workspace, tmp_path, sample):
    take(workspace, write(tmp_path / "smi", sample), node="n1")
    assert {row["metric"]: row["value"] for row in raw_rows(workspace, "telemetry")} == {
        "gpu_power_w": 633.1,
        "gpu_temperature_c": 62,
        "dram_correctable_volatile": 6,
        "sram_correctable_volatile": 1,
        "ecc_correctable_volatile": 7,
    }
    (seen,) = raw_rows(workspace, "gpu_sightings")
    assert (seen["gpu"], seen["pci_address"], seen["serial"]) == (
        "0",
        "0000:1b:00",
        "0120000000017",
    )
    assert [row["version"] for row in raw_rows(workspace, "firmware")] == ["96.00.11.00.01"]


@either_form
def test_a_loop_gives_a_snapshot_each_time_round(workspace, tmp_path, sample):
    later = sample.replace("12:05:00", "12:06:00").replace("633.10", "100.00")
    take(workspace, write(tmp_path / "smi", sample + later), node="n1", timezone="Europe/Paris")
    power = readings(workspace, "gpu_power_w", "strftime(ts, '%H:%M'), value")
    assert power == [("11:05", 633.1), ("11:06", 100)]


@either_form
def test_one_gpu_of_eight_keeps_the_count_and_has_no_index(workspace, tmp_path, sample):
    partial = sample.replace("gpus>1<", "gpus>8<").replace("   : 1\nGPU", "   : 8\nGPU")
    take(workspace, write(tmp_path / "smi", partial), node="n1")
    facts = {row["attribute"]: row["value"] for row in raw_rows(workspace, "node_facts")}
    assert facts["gpus"] == "8"
    assert readings(workspace, "gpu_power_w", "gpu, pci_address") == [(None, "0000:1b:00")]
    assert [row["is_partial"] for row in raw_rows(workspace, "firmware")] == [True]


@either_form
def test_a_total_needs_all_its_parts(workspace, tmp_path, sample):
    without = sample.replace(">6<", ">N/A<").replace(": 6\n", ": N/A\n")
    take(workspace, write(tmp_path / "smi", without), node="n1")
    assert readings(workspace, "ecc_correctable_volatile") == [(None,)]


@pytest.mark.parametrize("rest", [XML, TEXT, ""], ids=["xml", "text", "alone"])
def test_a_gpu_that_cannot_be_reached_is_lost(workspace, tmp_path, rest):
    message = "Unable to determine the device handle for GPU0000:4D:00.0: Unknown Error\n"
    take(workspace, write(tmp_path / "smi", message + rest), node="n1")
    assert readings(workspace, "gpu_lost", "pci_address") == [("0000:4d:00",)]


def test_text_pasted_with_unbreakable_spaces_keeps_its_time(workspace, tmp_path):
    take(workspace, write(tmp_path / "smi", TEXT.replace("  :", "\xa0\xa0:")), node="n1")
    assert readings(workspace, "gpu_power_w", "minute(ts), value") == [(5, 633.1)]


def test_newer_text_has_counters_split_sram_and_a_notice_after_the_version(workspace, tmp_path):
    text = """
        ==============NVSMI LOG==============
        Timestamp                    : Mon Mar  2 12:05:00 2026
        Driver Version               : 610.10 [Deprecated; see the KMD version]
        GPU 00000000:1B:00.0
            Clocks Event Reasons
                Sync Boost           : Not Active
            Clocks Event Reasons Counters
                Sync Boost           : 1500000 us
            ECC Errors
                Aggregate
                    SRAM Uncorrectable Parity  : 2
                    SRAM Uncorrectable SEC-DED : 3
                    DRAM Uncorrectable         : 10
    """
    take(workspace, write(tmp_path / "smi", text), node="n1")
    assert readings(workspace, "sync_boost_throttle_s") == [(1.5,)]
    assert readings(workspace, "ecc_uncorrectable_aggregate") == [(15,)]
    assert raw_rows(workspace, "gpu_sightings")[0]["driver_version"] == "610.10"


def test_documents_on_one_line_are_separate_snapshots(workspace, tmp_path):
    later = XML.replace("12:05:00", "12:06:00").replace("11.00.01", "11.00.02")
    take(workspace, write(tmp_path / "smi", (XML + later).replace("\n", " ")), node="n1")
    seen = raw_rows(workspace, "firmware", "minute(installed_at) as minute, version[-2:]")
    assert {tuple(row.values()) for row in seen} == {(5, "01"), (6, "02")}


def test_a_document_cut_short_is_a_reject_and_the_next_is_read(workspace, tmp_path):
    cut = "".join(XML.splitlines(keepends=True)[:9])
    take(workspace, write(tmp_path / "smi.xml", cut + XML), node="n1", max_reject_share=1)
    assert readings(workspace, "gpu_power_w", "source_line, value") == [(16, 633.1)]
    assert ["cut short" in reject["reason"] for reject in rejects(workspace)] == [True]


def test_a_file_whose_only_document_is_cut_short_is_refused(workspace, tmp_path):
    assert "cut short" in refusal(workspace, write(tmp_path / "a.xml", XML[:300]), node="n1")


def test_the_dtd_is_never_opened(workspace, tmp_path):
    dtd = write(tmp_path / "own.dtd", '<!ENTITY watts "5 W">')
    text = XML.replace("nvsmi_device_v12.dtd", str(dtd)).replace("633.10 W", "&watts;")
    assert "malformed" in refusal(workspace, write(tmp_path / "a.xml", text), node="n1")


ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
OVER_THE_LIMITS = {
    "declares entities": lambda: (
        f'<!DOCTYPE nvidia_smi_log [<!ENTITY e0 "x">{ENTITIES}]><nvidia_smi_log>&e9;'
    ),
    "nested over 100": lambda: "<nvidia_smi_log>" + "<a>" * 100_000,
    "over 16 MiB": lambda: "<nvidia_smi_log>" + "x" * (limits.XML_DOCUMENT_BYTES + 1),
    "over 500,000 elements": lambda: "<nvidia_smi_log>" + "<a/>" * limits.XML_ELEMENTS,
}


@pytest.mark.parametrize("words", OVER_THE_LIMITS)
def test_xml_over_a_limit_is_refused(workspace, tmp_path, words):
    path = tmp_path / "a.xml"
    path.write_text(f'<?xml version="1.0" ?>\n{OVER_THE_LIMITS[words]()}')
    assert words in refusal(workspace, path, node="n1")


def test_text_nested_too_deep_is_refused(workspace, tmp_path):
    deep = TEXT + "".join(" " * depth + "Section\n" for depth in range(1, 200))
    assert "nested over 100" in refusal(workspace, write(tmp_path / "a.txt", deep), node="n1")
