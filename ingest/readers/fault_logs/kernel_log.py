"""Kernel messages as text: dmesg in any of its forms, kmsg, syslog and journalctl."""

import re
from collections.abc import Iterator

from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.reader import Reader, Reading, Rows
from fleetgauge.ingest.readers.fault_logs import line_forms
from fleetgauge.ingest.readers.fault_logs.log_rows import log_rows
from fleetgauge.ingest.readers.fault_logs.text_lines import split_lines
from fleetgauge.ingest.text.content import Head

# `dmesg -t` has no stamp. `dmesg -H` has unreadable ones, and gets a refusal of its own.
_UNSTAMPED = re.compile(rf"(?:\[[^\]]*\] )?{line_forms.DRIVER_PREFIX}")


def _detect(head: Head, options: ReadOptions) -> bool:
    layout = line_forms.layout_of(head, least_share=0.5)
    if layout is None:
        return 2 * sum(bool(_UNSTAMPED.match(line)) for line in head.lines) > len(head.lines)
    if layout.form.day_width is None:
        return layout.form is not line_forms.FABRIC_MANAGER
    # Many programs begin a line with a time. Only syslog goes on with `kernel:` or `name[pid]:`.
    return any(
        sender == "kernel" or (sender.endswith("[]") and not sender.startswith("slurmctld"))
        for sender in layout.senders
    )


def _read(reading: Reading) -> Iterator[Rows]:
    layout = line_forms.layout_of(reading.head)
    if layout is None:
        reading.warn(
            "its lines have no time that can be read, so they make no fault; export the log with "
            "`dmesg --time-format iso`"
        )
    split_lines(reading, layout)
    return log_rows(reading)


READER = Reader("kernel-log", _detect, _read)
