import json
from datetime import UTC, datetime

import pytest

from fleetgauge.ingest.readers.fault_logs.bmc_messages import describe
from tests.support import raw_rows, refusal, rejects, take, write

AS_OF = datetime(2026, 3, 4, tzinfo=UTC)


def collection(tmp_path, *members, kind="LogEntry"):
    document = {"@odata.type": f"#{kind}Collection.{kind}Collection", "Members": members}
    return write(tmp_path / "bmc.json", json.dumps(document, indent=1))


@pytest.mark.parametrize(
    ("message_id", "message", "category", "is_recovery"),
    [
        ("Environmental.1.1.LeakDetectedCritical", "Detector 'A' reports one.", "leak", False),
        ("Environmental.1.1.LeakDetectedNormal", "Detector 'A' is dry.", "leak", True),
        ("OpenBMC.0.1.PowerSupplyFailed", "Supply 2 failed.", "power", False),
        (None, "PSU1_FAN critical low threshold deassert.", "fan", True),
        (None, "A template was applied.", "other", False),
    ],
)
def test_an_entry_is_classed_by_its_words(message_id, message, category, is_recovery):
    found = describe({"MessageId": message_id, "Message": message})
    assert (found["category"], found["is_recovery"]) == (category, is_recovery)


def test_only_detectors_in_alarm_are_leaks(workspace, tmp_path):
    states = [{"Id": state, "DetectorState": state} for state in ("OK", "Critical", "Absent")]
    take(workspace, collection(tmp_path, *states, kind="LeakDetector"), node="n1", as_of=AS_OF)
    assert raw_rows(workspace, "bmc_events", "category, component, occurred_at") == [
        {"category": "leak", "component": "Critical", "occurred_at": datetime(2026, 3, 4)}
    ]


def test_bad_clocks_lose_their_time_and_bad_entries_are_rejects(workspace, tmp_path):
    stamps = ("1970-01-01T00:00:20Z", "2026-03-01T02:00:00+02:00", "2031-01-01T00:00:00Z", 7)
    entries = [{"Created": stamp, "Message": "Fan 1 failed."} for stamp in stamps]
    path = collection(tmp_path, *entries, "text")
    take(workspace, path, node="n1", as_of=AS_OF, max_reject_share=1)
    times = [row["occurred_at"] for row in raw_rows(workspace, "bmc_events")]
    assert times == [None, datetime(2026, 3, 1), None, None]
    assert len(rejects(workspace)) == 1


def test_what_an_export_lacks_is_named(workspace, tmp_path):
    path = collection(tmp_path, {"@odata.id": "/redfish/v1/Systems/1/LogServices/SEL/Entries/1"})
    assert "--node" in refusal(workspace, path)
    assert "$expand" in refusal(workspace, path, node="n1")
