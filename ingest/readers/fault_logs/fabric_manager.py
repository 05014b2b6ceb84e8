"""The log of NVIDIA's fabric manager, which mirrors the kernel's SXids and names each GPU."""

from collections.abc import Iterator

from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.reader import Reader, Reading, Rows
from fleetgauge.ingest.readers.fault_logs import line_forms
from fleetgauge.ingest.readers.fault_logs.log_rows import log_rows
from fleetgauge.ingest.readers.fault_logs.text_lines import split_lines
from fleetgauge.ingest.text.content import Head


def _detect(head: Head, options: ReadOptions) -> bool:
    # Its records run over several lines, and a start-up prints its settings with no stamp.
    layout = line_forms.layout_of(head, least_share=0.1)
    return layout is not None and layout.form is line_forms.FABRIC_MANAGER


def _read(reading: Reading) -> Iterator[Rows]:
    split_lines(reading, line_forms.layout_of(reading.head))
    return log_rows(reading)


READER = Reader("fabric-manager", _detect, _read)
