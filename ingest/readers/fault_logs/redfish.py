"""Redfish resources: a log's entries, and leak detectors."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any

from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.reader import Reader, Reading, Rows
from fleetgauge.ingest.readers.fault_logs.bmc_messages import describe, driver_time
from fleetgauge.ingest.tables.bmc_events import TABLE as BMC_EVENTS
from fleetgauge.ingest.tables.log_spans import TABLE as LOG_SPANS
from fleetgauge.ingest.text.content import Head
from fleetgauge.ingest.text.json_stream import JsonValue, json_values

_TYPE = re.compile(r'"@odata\.type"\s*:\s*"#(LogEntry|LeakDetector)(Collection)?\.')
# No BMC spoke Redfish before then.
_EARLIEST = datetime(2015, 1, 1, tzinfo=UTC)
_CLOCK_SLACK = timedelta(days=2)

Record = dict[str, Any]


def _detect(head: Head, options: ReadOptions) -> bool:
    return head.is_json and _TYPE.search(head.text) is not None


def _read(reading: Reading) -> Iterator[Rows]:
    if reading.options.node is None:
        raise reading.refuse(
            "a Redfish export names no host; add --node NAME, or --node {stem} for a file per node"
        )
    resources = list(_resources(reading))
    detectors = [item for item in resources if _has(item, "DetectorState")]
    entries = [_entry(reading, item) for item in resources if not _has(item, "DetectorState")]
    _settle_times(reading, entries)
    times = [entry["occurred_at"] for entry in entries if entry.get("occurred_at")]
    if detectors:
        seen_at = reading.assumed_time()
        times.append(seen_at)
        entries += [_leak(item, seen_at) for item in detectors if _is_in_alarm(item.value)]
    yield reading.records(BMC_EVENTS, entries)
    first, last = min(times, default=None), max(times, default=None)
    span: Record = {"source_line": 1, "log": "bmc", "lines": len(resources)}
    span |= {"first_line_at": first, "last_line_at": last, "watched_from": first}
    ends = [time for time in (last, reading.options.as_of) if time]
    spans = reading.records(LOG_SPANS, [span | {"watched_to": max(ends, default=None)}])
    yield replace(spans, is_by_product=bool(entries))


def _resources(reading: Reading) -> Iterator[JsonValue]:
    """The members of collections, and resources that were fetched on their own."""
    for member in json_values(reading, ("Members",)):
        if isinstance(member.value, dict) and set(member.value) == {"@odata.id"}:
            raise reading.refuse(
                "its members are only links; export it with ?$expand=. after the URL", member.line
            )
        yield member
    for document in json_values(reading):
        if not _has(document, "Members"):
            yield document
        elif reading.head.text.lstrip().startswith("["):
            # Pages that were gathered into one array.
            members = document.value["Members"]
            members = members if isinstance(members, list) else [members]
            yield from (JsonValue(document.line, member, str(member)) for member in members)
        if _has(document, "Members@odata.nextLink"):
            reading.warn("it is one page of a longer log; export Members@odata.nextLink as well")


def _has(item: JsonValue, key: str) -> bool:
    return isinstance(item.value, dict) and key in item.value


def _entry(reading: Reading, item: JsonValue) -> Record:
    record: Record = {"source_line": item.line, "source_text": item.text}
    if not (_has(item, "Message") or _has(item, "MessageId")):
        return record | {"source_problem": "the entry has neither a Message nor a MessageId"}
    entry = item.value
    stated = entry.get("EventTimestamp") or entry.get("Created")
    return (
        record
        | describe(entry)
        | {
            "entry_id": entry.get("Id"),
            "stated_time": stated,
            "bmc_at": _time(reading, stated),
            "driver_at": driver_time(str(entry.get("Message"))),
        }
    )


def _time(reading: Reading, text: object) -> datetime | None:
    try:
        return reading.zones.to_utc(datetime.fromisoformat(str(text)))
    except (ValueError, OverflowError):
        return None


def _settle_times(reading: Reading, records: list[Record]) -> None:
    """Choose each entry's time, preferring the driver's to the BMC's.

    Where the two show that the BMC's clock was wrong, its earlier times are distrusted too.
    """
    latest = (reading.options.as_of or reading.modified_at) + _CLOCK_SLACK
    entries = [record for record in records if "source_problem" not in record]
    for entry in entries:
        for key in ("bmc_at", "driver_at"):
            if entry[key] and not _EARLIEST <= entry[key] <= latest:
                entry[key] = None
    wrong = {
        entry["bmc_at"]
        for entry in entries
        if entry["bmc_at"]
        and abs(entry["bmc_at"] - (entry["driver_at"] or entry["bmc_at"])) > _CLOCK_SLACK
    }
    wrong_until = max(wrong, default=_EARLIEST)
    for entry in entries:
        is_believed = entry["bmc_at"] is not None and entry["bmc_at"] > wrong_until
        entry["occurred_at"] = entry["driver_at"] or (entry["bmc_at"] if is_believed else None)
        entry["is_clock_impossible"] = not is_believed
        if not is_believed:
            outcome = "the driver's time is used" if entry["driver_at"] else "the entry has no time"
            entry["source_remark"] = f"the BMC's clock can't be right, so {outcome}; set the clock"


def _is_in_alarm(detector: Record) -> bool:
    return str(detector["DetectorState"]).lower() in ("warning", "critical")


def _leak(item: JsonValue, seen_at: datetime) -> Record:
    name, state = item.value.get("Id"), item.value["DetectorState"]
    return {
        "source_line": item.line,
        "occurred_at": seen_at,
        "stated_time": seen_at.isoformat(),
        "category": "leak",
        "severity": state,
        "component": name,
        "message": f"The leak detector {name} is in the state {state}.",
    }


READER = Reader("redfish", _detect, _read)
