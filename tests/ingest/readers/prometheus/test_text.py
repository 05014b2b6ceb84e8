import os
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fleetgauge.ingest.readers.prometheus.text import parse_labels
from tests.support import ROOT, raw_rows, reference_data, refusal, rejects, take, write

CASES = ROOT / "tests/cases/gpu"
NOON = datetime(2026, 3, 1, 12)


def read(workspace, tmp_path, text, columns, **options):
    take(workspace, write(tmp_path / "scrape.txt", text), **{"as_of": NOON} | options)
    return [tuple(row.values()) for row in raw_rows(workspace, "telemetry", columns)]


def test_a_real_dcgm_exporter_scrape(workspace):
    path = reference_data("gpu/dcgm_exporter/gb200_default_counters.prom")
    outcome = take(workspace, path, as_of=NOON)
    rows = raw_rows(workspace, "telemetry")
    assert (outcome.source.rows, len(rows), outcome.warnings) == (76, 76, ())
    metrics = {row["metric"] for row in rows}
    assert len(metrics) == 19
    assert not [m for m in metrics if "_ECC_" in m or ("NVLINK" in m and "ERROR" in m)]
    assert len({row["gpu_uuid"] for row in rows}) == 4
    for metric, total in (("DCGM_FI_DEV_POWER_USAGE", 688.013), ("DCGM_FI_DEV_XID_ERRORS", 0)):
        assert sum(r["value"] for r in rows if r["metric"] == metric) == pytest.approx(total)
    sightings = raw_rows(workspace, "gpu_sightings", "pci_address, model, driver_version")
    assert [tuple(row.values()) for row in sightings] == [
        (f"{domain}:06:00", "NVIDIA GB200", "580.105.05")
        for domain in ("0008", "0009", "0018", "0019")
    ]


def test_a_real_node_exporter_scrape_needs_its_node(workspace):
    path = reference_data("gpu/infiniband/node_exporter_gb200_infiniband.prom")
    assert "--node" in refusal(workspace, path)
    take(workspace, path, node="n1")
    rows = raw_rows(workspace, "telemetry")
    assert (len(rows), len({row["metric"] for row in rows})) == (100, 25)
    downs = {r["link"]: r["value"] for r in rows if r["metric"].endswith("link_downed_total")}
    assert list(downs.values()) == [0] * 4
    assert "mlx5_0/1" in downs


def test_the_host_label_changed_case_and_can_say_localhost(workspace):
    take(workspace, CASES / "hostname_label_case.prom")
    assert [row["node"] for row in raw_rows(workspace, "telemetry")] == ["n01", "n02", "n03"]


def test_a_container_is_the_host_only_as_a_last_resort(workspace, tmp_path):
    text = """
        m{Hostname="0a1b2c3d4e5f",instance="[fd00::7]:9400"} 1
        m{Hostname="nvidia-dcgm-exporter-x7k2p",node="n2",instance="10.0.0.2:9400"} 1
        m{Hostname="0a1b2c3d4e5f",instance="localhost:9400"} 1
    """
    assert read(workspace, tmp_path, text, "node") == [("fd00::7",), ("n2",), ("0a1b2c3d4e5f",)]


def test_node_exporter_names_its_host_once(workspace, tmp_path):
    text = """
        # TYPE go_goroutines gauge
        go_goroutines 8
        node_load1 0.5
        node_uname_info{nodename="n7"} 1
    """
    assert read(workspace, tmp_path, text, "node, value") == [("n7", 0.5), ("n7", 1)]


def test_times_are_milliseconds_or_seconds_or_the_files(workspace, tmp_path):
    text = 'a{x="1"} 1 1772359200500\n\t b\t2  1772359200.25 # {id="}"} 1\nc 3\n# EOF\n'
    path = tmp_path / "scrape.prom"
    path.write_text(text)
    os.utime(path, (0, NOON.replace(tzinfo=UTC).timestamp()))
    (warning,) = take(workspace, path, node="n1", timezone="Asia/Tokyo").warnings
    assert "--as-of" in warning
    assert [row["ts"] for row in raw_rows(workspace, "telemetry")] == [
        datetime(2026, 3, 1, 10, 0, 0, 500_000),
        datetime(2026, 3, 1, 10, 0, 0, 250_000),
        NOON,
    ]


def test_a_label_cannot_pose_as_another(workspace, tmp_path):
    text = r"""
        m{note="} 9 ,gpu=\"7\"\\",gpu="1",Hostname="n1",pod="p",} 5
        m{nvlink="3",nvswitch="nvswitch1",Hostname="n1"} NaN
        m{nvlink="3",gpu="0",Hostname="n1"} +Inf
    """
    assert read(workspace, tmp_path, text, "gpu, link, labels, value") == [
        ("1", None, 'note=} 9 ,gpu="7"\\', 5),
        (None, "nvswitch1/3", None, None),
        ("0", "3", None, None),
    ]


def test_unreadable_lines_are_rejects(workspace, tmp_path):
    text = """
        m{gpu="0"} 1
        m{gpu="1"} warm
        m{gpu=2} 1
        m{gpu="3"} 1 noon
        m{gpu="4
        curl: (56) Connection reset by peer
    """
    assert read(workspace, tmp_path, text, "gpu", node="n1", max_reject_share=1) == [("0",)]
    assert [(row["line"], row["reason"][:12]) for row in rejects(workspace)] == [
        ("2", "value 'warm'"),
        ("3", "its labels a"),
        ("4", "timestamp 'n"),
        ("5", "it is not a "),
        ("6", "it is not a "),
    ]


def test_scrapes_joined_with_no_times_are_refused(workspace, tmp_path):
    path = write(tmp_path / "all.prom", 'm{Hostname="n1"} 1\nm{Hostname="n1"} 2\n')
    assert "each scrape in its own file" in refusal(workspace, path)


@given(st.dictionaries(st.from_regex(r"[a-z]{1,4}", fullmatch=True), st.text('an"\\\n,={} é')))
def test_any_labels_survive_escaping(labels):
    escapes = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n"})
    assert parse_labels(",".join(f'{k}="{v.translate(escapes)}"' for k, v in labels.items())) == (
        labels
    )
