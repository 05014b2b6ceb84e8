from datetime import UTC, date, datetime

import pytest

from fleetgauge.ingest import format_names
from tests.support import ROOT, take, write

SAMPLES = {path.name.split(".")[0]: path for path in (ROOT / "data_samples/samples").iterdir()}
WHAT_FILES_LEAVE_OUT = {
    "node": "gpu01",
    "start_date": date(2026, 3, 1),
    "as_of": datetime(2026, 3, 4, tzinfo=UTC),
    "boot_time": datetime(2026, 3, 1, tzinfo=UTC),
}


@pytest.mark.parametrize("name", format_names())
def test_each_format_has_a_sample_that_is_detected_and_read(workspace, name):
    source = take(workspace, SAMPLES[name], **WHAT_FILES_LEAVE_OUT).source
    assert (source.format, source.rejected) == (name, 0)
    assert source.rows > 0


def test_a_tools_local_times_are_warned_of_until_a_zone_is_named(workspace, tmp_path):
    files = {
        "sacct": "JobID|State|Start|End\n1|FAILED|2026-03-01T10:00:00|2026-03-01T11:00:00\n",
        "events": "NodeName|TimeStart|TimeEnd|State|Reason\nn1|2026-03-01T10:00:00|Unknown|DOWN|x\n",
        "slurmctld": "[2026-03-01T10:00:00.000] node n1 returned to service\n",
        "syslog": "Mar  1 10:00:00 n1 kernel: NVRM: Xid (PCI:0000:01:00): 79, lost\n",
        "exact": "2026-03-01T10:00:00+01:00 n1 kernel: NVRM: Xid (PCI:0000:01:00): 79, lost\n",
    }

    def warned(suffix):
        take(workspace, *(write(tmp_path / (n + suffix), t + suffix) for n, t in files.items()))
        sources = workspace.sources()[-len(files) :]
        return ["carry no zone" in " ".join(source.warnings) for source in sources]

    assert warned("") == [True, True, True, True, False]
    write(workspace.settings_file, '[ingest]\ntimezone = "UTC"')
    assert warned("\n") == [False] * 5
