"""The InfiniteHBD fault trace: a JSON array of start and end events, timed in relative days."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from fleetgauge.ingest.cells.time_spellings import after
from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.reader import Reader, Reading, Rows
from fleetgauge.ingest.tables.faults import TABLE as FAULTS
from fleetgauge.ingest.text.content import Head
from fleetgauge.ingest.text.json_stream import JsonValue, json_values

_START, _END = "fault_start", "fault_end"


@dataclass(frozen=True)
class _Event:
    item: JsonValue
    at: datetime
    is_start: bool
    node: str
    wording: tuple[str | None, ...]
    """Level, class and description."""


def _detect(head: Head, options: ReadOptions) -> bool:
    keys = ('"node_id"', '"event_time"', '"event_type"')
    return head.is_json and all(key in head.text for key in keys) and '"fault_' in head.text


def _read(reading: Reading) -> Iterator[Rows]:
    if reading.start_at is None:
        raise reading.refuse(
            "its times are days since the trace began; add --start-date, which is 2024-03-30 for "
            "the published trace"
        )
    yield reading.records(FAULTS, _faults(reading, reading.start_at))


def _faults(reading: Reading, origin: datetime) -> Iterator[dict[str, object]]:
    events = []
    for item in json_values(reading, numbers_as_text=True):
        try:
            events.append(_event(item, origin, reading.options.time_unit or "days"))
        except ValueError as error:
            yield _reject(item, str(error))
    # An end closes the oldest open fault of its kind on its node. Starts sort first, so that a
    # fault of no length is whole however the file orders it.
    still_open: dict[object, deque[_Event]] = defaultdict(deque)
    for event in sorted(events, key=lambda event: (event.at, not event.is_start)):
        waiting = still_open[event.node, event.wording]
        if event.is_start:
            waiting.append(event)
        elif waiting:
            yield _fault(waiting.popleft(), ended_at=event.at)
        else:
            yield _reject(event.item, f"this {_END} has no {_START} before it")
    yield from (_fault(start, None) for waiting in still_open.values() for start in waiting)


def _event(item: JsonValue, origin: datetime, unit: str) -> _Event:
    event = item.value
    if not isinstance(event, dict) or not isinstance(event.get("node_id"), str):
        raise ValueError("the event has no node_id")
    if event.get("event_type") not in (_START, _END):
        raise ValueError(f"event_type is neither {_START} nor {_END}")
    try:
        at = after(origin, Decimal(str(event.get("event_time"))), unit)
    except ArithmeticError:
        raise ValueError(f"event_time is not a number of {unit}") from None
    if at < origin:
        raise ValueError("event_time is negative")
    kind = event.get("fault_type") or {}
    if not isinstance(kind, dict):
        raise ValueError("fault_type is not an object")
    wording = tuple(str(kind[key]) if kind.get(key) else None for key in ("Level", "Class", "Desc"))
    return _Event(item, at, event["event_type"] == _START, event["node_id"], wording)


def _fault(start: _Event, ended_at: datetime | None) -> dict[str, object]:
    level, source_class, description = start.wording
    return {
        "source_line": start.item.line,
        "source_text": start.item.text,
        "node": start.node,
        "started_at": start.at,
        "ended_at": ended_at,
        "source_level": level,
        "failure_class": source_class,
        "description": description,
        # The publishers count every event as a fault, even those worded like planned work.
        "planned": False,
    }


def _reject(item: JsonValue, reason: str) -> dict[str, object]:
    return {"source_line": item.line, "source_text": item.text, "source_problem": reason}


READER = Reader("infinitehbd", _detect, _read)
