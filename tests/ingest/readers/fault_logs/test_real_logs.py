"""Real files. The expected values were counted apart from the readers, with plain patterns."""

import re
from collections import Counter
from datetime import UTC, date, datetime
from itertools import pairwise
from pathlib import Path

import pytest

from fleetgauge.ingest.readers.fault_logs.line_forms import FABRIC_MANAGER
from tests.support import raw_rows, reference_data, take

BOOT = datetime(2026, 1, 1, tzinfo=UTC)


def read(workspace, name, **options):
    outcome = take(workspace, reference_data(f"gpu/{name}"), **options)
    assert outcome.source.rejected == 0
    return outcome


def tally(rows, *columns):
    return Counter(
        row[columns[0]] if len(columns) == 1 else tuple(map(row.get, columns)) for row in rows
    )


@pytest.mark.parametrize(
    ("name", "lines", "codes", "address", "bursts", "seconds", "pids", "uuids"),
    [
        ("dmesg_decode_iso_xid13_43_storm", 636, {13: 629, 43: 7}, "0000:38:00", 9,
         8410.789, 7, []),
        ("dmesg_iso_xid48_63_94", 41, {48: 1, 63: 1, 94: 9}, "0000:19:00", 1, 0.169, 1, []),
        ("dmesg_raw_xid79_sxid20034", 13, {79: 1}, "0000:91:00", 1, 0, 0,
         ["GPU-b6c3b2be-c55b-d076-fa0e-d464e4c7e08b"]),
    ],
)  # fmt: skip
def test_xid_lines(workspace, name, lines, codes, address, bursts, seconds, pids, uuids):
    outcome = read(workspace, f"kernel_log/{name}.log", node="n1", boot_time=BOOT)
    xids = [row for row in raw_rows(workspace, "gpu_errors") if row["kind"] == "xid"]
    times = [row["occurred_at"] for row in xids]
    assert outcome.source.format == "kernel-log"
    assert raw_rows(workspace, "log_spans", "lines") == [{"lines": lines}]
    assert tally(xids, "code") == codes
    assert {row["pci_address"] for row in xids} == {address}
    assert 1 + sum((b - a).total_seconds() > 60 for a, b in pairwise(times)) == bursts
    assert (times[-1] - times[0]).total_seconds() == pytest.approx(seconds, abs=5e-4)
    assert len({row["pid"] for row in xids} - {None}) == pids
    assert [r["gpu_uuid"] for r in raw_rows(workspace, "gpu_sightings") if r["gpu_uuid"]] == uuids


def test_only_sxid_headlines_count_and_the_twin_of_xid_79_does_not(workspace):
    read(workspace, "kernel_log/dmesg_raw_xid79_sxid20034.log", node="n1", boot_time=BOOT)
    errors = raw_rows(workspace, "gpu_errors")
    assert tally(errors, "kind", "code") == {("xid", 79): 1, ("sxid", 20034): 4}
    assert len({row["pci_address"] for row in errors if row["kind"] == "sxid"}) == 3
    assert [row["link"] for row in errors[1:]] == [48, 63, 37, 62]
    assert tally(raw_rows(workspace, "gpu_sightings"), "pci_address", "serial") == {
        ("0000:91:00", "1653723052734"): 2
    }


def test_a_log_with_no_fault_still_shows_what_was_watched(workspace):
    read(workspace, "kernel_log/kmsg_no_faults.log", node="n1", boot_time=BOOT)
    (span,) = raw_rows(workspace, "log_spans")
    assert raw_rows(workspace, "gpu_errors") == []
    assert (span["node"], span["log"], span["lines"]) == ("n1", "kernel", 46)
    assert span["watched_to"] == datetime(2026, 1, 1, 16, 0, 31, 398464)


def test_fabric_manager(workspace):
    outcome = read(workspace, "fabric_manager/fabricmanager_h100_sxid12028.log", node="n1")
    errors = raw_rows(workspace, "gpu_errors")
    assert outcome.source.format == "fabric-manager"
    assert tally(errors, "severity", "code", "occurred_at") == {
        ("nonfatal", 12028, datetime(2024, 12, 19, 19, 17, 49)): 18
    }
    assert len(tally(errors, "pci_address", "link")) == 9
    assert raw_rows(workspace, "log_spans", "log") == [{"log": "fabric_manager"}]
    lines = Path(outcome.source.path).read_text().splitlines()
    records = [line for line in lines if re.match(FABRIC_MANAGER.pattern, line)]
    assert (len(lines), len(records)) == (499, 18 + 274)
    assert len(tally(raw_rows(workspace, "gpu_sightings"), "pci_address", "gpu_uuid")) == 8


def test_infiniband_carrier_lines(workspace):
    read(workspace, "infiniband/syslog_ib_carrier_flap.log", start_date=date(2025, 8, 1))
    events = raw_rows(workspace, "link_events")
    assert tally(events, "link", "event") == {("ib6", "down"): 6, ("ib6", "up"): 6}
    assert len({row["occurred_at"] for row in events if row["event"] == "down"}) == 2


def bmc_events(workspace, name):
    as_of = datetime(2025, 6, 1, tzinfo=UTC)
    assert (
        read(workspace, f"redfish/{name}.json", node="n1", as_of=as_of).source.format == "redfish"
    )
    return raw_rows(workspace, "bmc_events")


def stated_range(events):
    return min(row["stated_time"] for row in events), max(row["stated_time"] for row in events)


def test_the_drivers_time_beats_a_bmc_that_is_years_behind(workspace):
    events = bmc_events(workspace, "dgx_h100_gpu4_xid_entries")
    assert tally(events, "category", "code", "severity", "is_clock_impossible") == {
        ("xid", 62, "critical", True): 3
    }
    assert stated_range(events) == ("2020-05-08T11:14:01+00:00", "2020-07-29T18:48:23+00:00")
    assert events[0]["occurred_at"] == datetime(2023, 12, 6, 17, 31, 51)
    assert all(row["message_id"] for row in events)


def test_neither_of_two_wrong_clocks_is_believed(workspace):
    events = bmc_events(workspace, "dgx_h100_nvswitch0_sxid_entries")
    assert tally(events, "category", "code", "severity") == {
        ("sxid", 0, "critical"): 15,
        ("sxid", 1, "critical"): 5,
    }
    assert stated_range(events) == ("2020-01-01T02:23:10+00:00", "2020-07-31T16:28:29+00:00")
    assert sum("server is online" in row["message"] for row in events) == 15
    assert [row["occurred_at"] is None for row in events] == [
        "UTC 1970" in row["message"] for row in events
    ]


def test_entries_from_the_year_9999_are_kept_without_a_time(workspace):
    events = bmc_events(workspace, "gb200_hmc_eventlog_year9999")
    assert tally(events, "severity", "stated_time", "occurred_at", "category") == {
        ("warning", "9999-12-31T23:59:59+00:00", None, "other"): 10
    }
    assert "clock can't be right" in workspace.sources()[0].warnings[0]


def test_a_dry_leak_detector_is_no_event(workspace):
    assert bmc_events(workspace, "gb200_leak_detector") == []
    assert raw_rows(workspace, "log_spans", "log") == [{"log": "bmc"}]


def test_fan_and_thermal_entries(workspace):
    events = bmc_events(workspace, "gb200_system_eventlog")
    assert tally(events, "severity") == {"critical": 1, "ok": 8, "warning": 1}
    assert sum(row["message_id"] is None for row in events) == 9
    assert stated_range(events) == ("2024-12-20T12:53:55+00:00", "2024-12-30T16:14:08+00:00")
    assert tally(events, "category", "is_recovery") == {
        ("fan", False): 1,
        ("thermal", True): 2,
        ("thermal", False): 1,
        ("other", False): 6,
    }
    assert events[0]["occurred_at"] == datetime(2024, 12, 20, 12, 53, 55)
