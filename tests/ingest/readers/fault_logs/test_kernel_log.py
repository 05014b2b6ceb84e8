import json
import os
from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fleetgauge.ingest import ReadOptions
from fleetgauge.ingest.registry import native_readers
from fleetgauge.ingest.text.content import Head
from fleetgauge.warehouse import Workspace
from tests.support import ROOT, raw_rows, refusal, rejects, take

CASES = ROOT / "tests/cases/gpu"
XID = "NVRM: Xid (PCI:0009:0A:00): 79, GPU has fallen off the bus."
AT = datetime(2026, 3, 2, 10, 0, 5)
BOOT = datetime(2026, 3, 2, 10, tzinfo=UTC)


def log(folder, *lines):
    path = folder / "kern.log"
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def errors(workspace, columns):
    return [tuple(row.values()) for row in raw_rows(workspace, "gpu_errors", columns)]


def journal(message, **fields):
    stamp = {"__REALTIME_TIMESTAMP": "1772445605000000", "_HOSTNAME": "n1", "_TRANSPORT": "kernel"}
    return json.dumps(stamp | fields | {"MESSAGE": message})


FORMS = [
    f"[    5.000000] {XID}",
    f"[    5.000000] [ T1234] {XID}",
    f"<4>[    5.000000] {XID}",
    f"kern  :warn  : [    5.000000] {XID}",
    f"\x1b[32m[    5.000000] \x1b[0m\x1b[33mNVRM\x1b[0m{XID[4:]}\x1b[0m",
    f"Mar  2 11:00:05 n1 kernel: \x1b[0;1;38:5:185m{XID}\x1b[0m",
    f"n1: [    5.000000] {XID}",
    f"4,812,5000000,-;{XID}",
    f"[Mon Mar  2 11:00:05 2026] {XID}",
    f"2026-03-02T12:00:05,000000+02:00 {XID}",
    f"Mar  2 11:00:05 n1 kernel: [    5.000000] {XID}",
    f"Mar 02 11:00:05.000000 n1 kernel: {XID}",
    f"Mar 02 11:00:05 kernel: {XID}",
    f"2026-03-02T10:00:05+0000 n1 kernel: {XID}",
    f"2026-03-02T05:00:05.000000-05:00 n1 kernel: {XID}",
    f"2026-03-02 11:00:05 n1 kernel: {XID}",
    f"<4>1 2026-03-02T10:00:05Z n1 kernel - - - {XID}",
    f"Mon 2026-03-02 10:00:05 UTC n1 kernel: {XID}",
    f"1772445605.000000 n1 kernel: {XID}",
    f"[    5.000000] n1 kernel: {XID}",
    journal(XID),
    journal(list(XID.encode())),
]


@pytest.mark.slow
def test_every_form_of_a_line_reads_the_same(workspace, tmp_path):
    for number, line in enumerate(FORMS):
        (tmp_path / "logs").mkdir(exist_ok=True)
        (tmp_path / "logs" / f"{number}.log").write_text(line + "\n")
    options = {"boot_time": BOOT, "start_date": date(2026, 3, 1), "timezone": "Europe/Berlin"}
    take(workspace, tmp_path / "logs", node="n1", **options)
    assert errors(workspace, "node, occurred_at, code, pci_address, message") == [
        ("n1", AT, 79, "0009:0a:00", "GPU has fallen off the bus.")
    ] * len(FORMS)


def test_the_forms_of_an_xid(workspace, tmp_path):
    said = [
        "(0000:01:00): 13, pid=7, Graphics Exception",
        "(PCI:0000:02:00 GPU-I:05): 94, pid='<unknown>', name=<unknown>, Contained",
        "(PCI:0000:02:00 GPU-I:05 GPU-CI:01): 45, pid=9, name=a b, Ch 2 caused by previous Xid 94",
    ]
    take(workspace, log(tmp_path, *(f"[ 1.000000] NVRM: Xid {s}" for s in said)), node="n1")
    columns = "code, pci_address, gpu_instance, compute_instance, pid, process, caused_by_code"
    assert errors(workspace, columns) == [
        (13, "0000:01:00", None, None, 7, None, None),
        (94, "0000:02:00", 5, None, None, None, None),
        (45, "0000:02:00", 5, 1, 9, "a b", 94),
    ]


def test_nvlink5_severity(workspace):
    take(workspace, CASES / "nvlink5_severity.log")
    assert errors(workspace, "code, severity, link, sub_code, is_injected") == [
        (145, "nonfatal", 5, 0, False),
        (149, "fatal", None, 0, False),
        (149, "fatal", 0, 22, True),
        (149, "fatal", 11, 42, False),
    ]


def test_off_bus_without_xid(workspace):
    outcome = take(workspace, CASES / "off_bus_without_xid.log", node="n1")
    assert errors(workspace, "kind, pci_address, occurred_at, uptime_s") == [
        ("off_bus", "0000:5d:00", None, 412.1002),
        ("xid", "0000:9a:00", None, 9000.5001),
    ]
    assert "--boot-time" in outcome.warnings[0]


def test_a_gpu_is_lost_only_where_the_message_goes_on_to_say_so(workspace, tmp_path):
    start = "2026-03-02T10:00:05Z n1 kernel: NVRM: The NVIDIA GPU 0000:0{}:00.0"
    lost = "#012NVRM: (PCI ID: 10de:2330) installed in this system has#012NVRM: fallen off the bus"
    take(workspace, log(tmp_path, start.format(1) + lost, start.format(2) + " is not supported"))
    assert errors(workspace, "kind, pci_address") == [("off_bus", "0000:01:00")]


def test_repeats_count_only_for_the_line_that_they_repeat(workspace, tmp_path):
    path = log(
        tmp_path,
        f"Mar  2 10:00:00 n1 kernel: {XID}",
        f"Mar  2 10:00:01 n1 kernel: message repeated 7 times: [ {XID}]",
        f"Mar  2 10:00:02 n1 kernel: {XID}",
        "Mar  2 10:00:30 n1 last message repeated 3 times",
        "Mar  2 10:01:30 n1 last message repeated 4 times",
        "Mar  2 10:02:00 n1 kernel: usb 1-1: new device",
        "Mar  2 10:02:30 n1 last message repeated 50 times",
    )
    take(workspace, path, start_date=date(2026, 3, 1))
    assert errors(workspace, "repeats") == [(1,), (7,), (1,), (3,), (4,)]


@settings(max_examples=8)
@given(
    first=st.dates(date(2019, 1, 1), date(2024, 12, 31)),
    steps=st.lists(st.integers(0, 90), min_size=1, max_size=12),
    from_start=st.booleans(),
)
@pytest.mark.slow
def test_years_are_recovered_from_either_end(tmp_path_factory, first, steps, from_start):
    folder = tmp_path_factory.mktemp("years")
    times = [datetime.combine(first, AT.time())]
    for step in steps:
        times.append(times[-1] + timedelta(days=step))
    path = log(folder, *(f"{at:%b} {at.day:2} {at:%T} n1 kernel: {XID}" for at in times))
    anchor = {"start_date": first} if from_start else {"as_of": times[-1] + timedelta(days=20)}
    take(Workspace(folder / "w"), path, **anchor)
    assert errors(Workspace(folder / "w"), "occurred_at") == [(at,) for at in times]


def test_the_files_time_gives_the_year_with_a_warning_and_stragglers_keep_theirs(
    workspace, tmp_path
):
    stamps = ("Dec 31 23:59:58", "Jan  1 00:00:01", "Dec 31 23:59:59", "Jan  1 00:00:02")
    path = log(tmp_path, *(f"{stamp} n1 kernel: {XID}" for stamp in stamps))
    os.utime(path, (0, datetime(2025, 1, 20, tzinfo=UTC).timestamp()))
    assert "--start-date" in take(workspace, path).warnings[0]
    assert errors(workspace, "year(occurred_at)") == [(2024,), (2025,), (2024,), (2025,)]


@pytest.mark.parametrize(
    ("uptimes", "timed"),
    [((100, 900, 30), [False, False, True]), ((100, 900, 100, 900, 950), [True] * 5)],
    ids=["a reboot", "a second dump"],
)
def test_a_boot_time_fits_only_the_last_boot(workspace, tmp_path, uptimes, timed):
    path = log(tmp_path, *(f"[{uptime:5}.000000] {XID}" for uptime in uptimes))
    take(workspace, path, node="n1", boot_time=BOOT)
    assert errors(workspace, "occurred_at is not null") == [(flag,) for flag in timed]


def test_each_host_of_a_shared_log_is_watched_while_the_log_runs(workspace, tmp_path):
    path = log(
        tmp_path,
        f"1970-01-01T00:00:09Z n1 kernel: {XID}",
        "2026-03-01T00:00:00Z n1 kernel: usb 1-1: new device",
        "2026-03-02T00:00:00Z n2 systemd-journald[3]: Missed 12 kernel messages",
        f"2026-03-03T00:00:00Z n1 watcher[77]: {XID}",
    )
    take(workspace, path)
    assert errors(workspace, "occurred_at, is_clock_impossible") == [(None, True)]
    spans = raw_rows(
        workspace, "log_spans", "node, day(watched_from), day(watched_to), dropped_lines"
    )
    assert [tuple(span.values()) for span in spans] == [("n1", 1, 3, None), ("n2", 1, 3, 12)]


def test_a_log_that_the_kernel_does_not_write_to_watches_nothing(workspace, tmp_path):
    outcome = take(workspace, log(tmp_path, "2026-03-01T00:00:00Z n1 sshd[5]: Accepted publickey"))
    assert raw_rows(workspace, "log_spans", "log") == [{"log": "other"}]
    assert "don't count as watched" in outcome.warnings[0]


def test_error_lines_that_cannot_be_read_are_rejects(workspace, tmp_path):
    path = log(
        tmp_path,
        f"Feb 28 10:00:00 n1 kernel: {XID}",
        f"Feb 29 10:00:00 n1 kernel: {XID}",
        "Mar  1 10:00:00 n1 kernel: NVRM: Xid (PCI:0000:0",
        f"1 Mrz 10:00:00 n1 kernel: {XID}",
    )
    take(workspace, path, start_date=date(2026, 2, 1), max_reject_share=1)
    reasons = [row["reason"] for row in rejects(workspace)]
    assert len(errors(workspace, "code")) == 1
    for words, reason in zip(("--start-date", "cut short", "no known form"), reasons, strict=True):
        assert words in reason


def test_a_log_with_no_host_needs_one(workspace, tmp_path):
    assert "--node" in refusal(workspace, log(tmp_path, f"[ 1.000000] {XID}"))


@pytest.mark.parametrize(
    "text",
    [
        f'node,started_at,description\nn1,2026-03-02 10:00:00,"{XID}"\n',
        "2026-03-02 10:00:00 INFO trainer: step 1\n",
        "[2026-03-02T10:00:00.000] Node n1 now responding\n",
    ],
)
def test_other_files_are_not_claimed(text):
    for name in ("kernel-log", "fabric-manager", "journal-json", "redfish"):
        assert not native_readers()[name].detect(Head("file", text), ReadOptions())


@pytest.mark.parametrize(
    "form",
    [
        lambda at, host: f"{at:%b} {at.day:2} {at:%T} {host} kernel: quiet",
        lambda at, host: f"<{at.minute}>1 {at.isoformat()}.{at.minute}Z {host} kernel - - - quiet",
        lambda at, host: f"{at:%a %F %T} UTC {host} kernel: quiet",
        lambda at, host: journal(
            "quiet",
            _HOSTNAME=host,
            __REALTIME_TIMESTAMP=f"{at.replace(tzinfo=UTC).timestamp():.0f}000000",
        ),
    ],
    ids=["classic", "rfc5424", "utc", "json"],
)
def test_a_host_with_one_line_among_many_is_found(workspace, tmp_path, form):
    lines = (form(AT + timedelta(minutes=n), "rare" if n == 25 else "busy") for n in range(50))
    take(workspace, log(tmp_path, *lines), start_date=date(2026, 3, 1))
    spans = raw_rows(workspace, "log_spans", "node, lines, minute(last_line_at)")
    assert [tuple(span.values()) for span in spans] == [("busy", 49, 49), ("rare", 1, 25)]


@pytest.mark.parametrize(
    "stamp", ["2026-03-02T10:00:05+0000", "2026-03-02T11:00:05.250+01:00", "Mar  2 10:00:05"]
)
def test_routine_lines_give_their_host_however_the_program_is_written(workspace, tmp_path, stamp):
    senders = [
        "a.example.org kernel: x",
        "b sshd[12]: x: y",
        "c /usr/bin/z:   x",
        "d é: x",
        "e k: ",
    ]
    take(workspace, log(tmp_path, *(f"{stamp} {s}" for s in senders)), start_date=date(2026, 3, 1))
    spans = raw_rows(workspace, "log_spans", "node, log, date_trunc('second', first_line_at)")
    hosts = ["a.example.org", "b", "c", "d", "e"]
    assert [tuple(span.values()) for span in spans] == [(host, "kernel", AT) for host in hosts]
