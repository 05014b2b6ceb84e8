"""`nvidia-smi nvlink -e`: each link's error counters, in Hopper's names or Blackwell's."""

import re
from collections.abc import Iterator

from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.plain.header import snake_case
from fleetgauge.ingest.reader import Reader, Reading, Rows
from fleetgauge.ingest.readers.gpu_tools import clock
from fleetgauge.ingest.readers.gpu_tools.markers import SIGNALS, is_no_value, unreachable_gpu
from fleetgauge.ingest.tables.gpu_sightings import TABLE as SIGHTINGS
from fleetgauge.ingest.tables.telemetry import TABLE as TELEMETRY
from fleetgauge.ingest.text.content import Head

_GPU = re.compile(r"GPU ([0-9]+): (.*) \(UUID: ([^()]+)\)")
_COUNTER = re.compile(r"Link ([0-9]+): ([^:]+): (.*)")
_METRICS = {
    "replay_errors": "dl_replay_errors",
    "recovery_errors": "dl_recovery_errors",
    "crc_errors": "dl_crc_errors",
    "malformed_packet_errors": "malformed_packets",
    "buffer_overrun_errors": "buffer_overruns",
    "local_link_integrity_errors": "integrity_errors",
    "link_recovery_successful_events": "recoveries_successful",
    "link_recovery_failed_events": "recoveries_failed",
    "total_link_recovery_events": "recoveries",
    "raw_ber_total": "raw_ber",
    **{f"fec_errors_{number}": f"fec_bin_{number}" for number in range(16)},
}
"""After `nvlink_`, where the vocabulary's name isn't the counter's own."""
_COLUMNS = (
    "source_line source_text source_problem ts snapshot node gpu gpu_uuid pci_address model link "
    "metric value"
)


def _detect(head: Head, options: ReadOptions) -> bool:
    lines = [line.strip() for line in head.lines]
    counters = [found[2].lower() for line in lines if (found := _COUNTER.fullmatch(line))]
    return any(_GPU.fullmatch(line) for line in lines[:10]) and any(
        word in name for name in counters for word in ("error", "recovery", "ber")
    )


def _read(reading: Reading) -> Iterator[Rows]:
    clock.require_node(reading)
    clock.warn_if_cut(reading)
    names = _COLUMNS.split()
    loaded = reading.load(names, ([row.get(name) for name in names] for row in _rows(reading)))
    reading.db.execute(
        "create table counters as select * replace (snapshot::bigint as snapshot) "
        f"from {clock.with_stated_time(reading, loaded)}"
    )
    timed = clock.with_time(reading, "counters")
    yield Rows(
        TELEMETRY,
        f"select * replace (observed_at as ts, coalesce(source_problem, {clock.TIME_PROBLEM}) "
        f"as source_problem) from {timed} where model is null",
    )
    yield Rows(
        SIGHTINGS,
        f"from {timed} where model is not null and observed_at is not null",
        is_by_product=True,
    )


def _rows(reading: Reading) -> Iterator[dict[str, object]]:
    time, snapshot, listed = None, 1, set[str]()
    gpu: dict[str, object] = {}
    for number, line in reading.lines():
        text = line.strip()
        row: dict[str, object]
        if counter := _COUNTER.fullmatch(text):
            row = gpu | _reading(*counter.groups())
            if not gpu:
                row["source_problem"] = "it is under no `GPU n` line"
        elif heading := _GPU.fullmatch(text):
            if heading[1] in listed:
                snapshot, listed = snapshot + 1, set()
            listed.add(heading[1])
            gpu = {"gpu": heading[1], "gpu_uuid": heading[3]}
            row = gpu | {"model": heading[2]}
        elif unreachable := unreachable_gpu(text):
            gpu, row = {}, {**unreachable, "metric": "gpu_lost", "value": 1}
        elif re.fullmatch(clock.ISO_TIME, text):
            time = text
            continue
        elif text.startswith(("Link ", "GPU ")) and "inactive" not in text.lower():
            # The counters under a GPU line that can't be read are not the last GPU's.
            gpu = {} if text.startswith("GPU ") else gpu
            row = {"source_problem": "it names no GPU with its UUID, and no counter with its value"}
        else:
            continue
        yield row | {"source_line": number, "source_text": line, "ts": time, "snapshot": snapshot}


def _reading(link: str, counter: str, value: str) -> dict[str, object]:
    if value in SIGNALS:
        return {"metric": SIGNALS[value], "value": 1}
    name = snake_case(counter)
    number = None if is_no_value(value) else value
    if number and "ber" in name.split("_"):
        number = _bit_error_rate(number)
    return {"link": link, "metric": f"nvlink_{_METRICS.get(name, name)}", "value": number}


def _bit_error_rate(text: str) -> str:
    """Some rates are printed packed, as digit and exponent. The exponent 255 means no errors."""
    if re.fullmatch("[0-9]{1,4}", text):
        text = f"{int(text) >> 8 & 15}e-{int(text) & 255}"
    return "0" if text.lower().endswith("e-255") else text


READER = Reader("nvidia-smi-nvlink", _detect, _read)
