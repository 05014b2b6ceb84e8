"""Answers of Prometheus's /api/v1/query and /api/v1/query_range."""

import json
import mmap
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.reader import Reader, Reading, Rows
from fleetgauge.ingest.readers.prometheus.labels import (
    EXPORTERS_OWN_METRICS,
    load_label_sets,
    telemetry_and_sightings,
)
from fleetgauge.ingest.text.content import Head
from fleetgauge.ingest.text.json_stream import JsonValue, json_values

_RESULT = re.compile(r'"data"\s*:\s*\{\s*"result(Type"|"\s*:\s*\[\s*(\]|\{\s*"(metric|values?)"))')
_ERROR = re.compile(r'"status"\s*:\s*"error"')
_WARNING = re.compile(r'"warnings"\s*:\s*\[\s*"((?:[^"\\]|\\.){1,200})')
_EDGE_BYTES = 65_536
_LOOK_BACK_S = 300


def _detect(head: Head, options: ReadOptions) -> bool:
    start = head.text[:_EDGE_BYTES]
    return start.lstrip().startswith("{") and bool(
        _RESULT.search(start) or (_ERROR.search(start) and '"errorType"' in start)
    )


def _read(reading: Reading) -> Iterator[Rows]:
    _require_no_error(reading)
    if warning := server_warning(reading.copy.path):
        reading.warn(f"it may be incomplete, as the server warned '{warning}'")
    keys: dict[str, None] = {}
    series = reading.load(("source_line", "label_set", "metric", "text"), _series(reading, keys))
    label_sets = load_label_sets(reading, ((key, json.loads(key)) for key in keys))
    samples = f"""(
        select source_line::bigint as source_line, label_set, metric, point[2] as value,
            try_cast(point[1] as double) as seconds,
            case when seconds between 0 and 1e11
                then make_timestamptz(round(seconds * 1e3)::bigint * 1000) end as ts,
            case when len(point) is distinct from 2 or ts is null
                then 'a point is not of the form [seconds, "value"]' end as source_problem,
            if(source_problem is null, null, metric || ' ' || point::varchar) as source_text
        from (
            select * exclude (text),
                unnest(coalesce(from_json(text -> '$.values', '[["varchar"]]'),
                    [from_json(text -> '$.value', '["varchar"]')])) as point
            from {series}
        )
    )"""
    spans = f"(select label_set, source_line, ts as first_at, ts as last_at from {samples})"
    yield from telemetry_and_sightings(reading, samples, spans, label_sets)


def _require_no_error(reading: Reading) -> None:
    """Answers may be joined in one file, so an error can be anywhere in it."""
    with (
        reading.copy.path.open("rb") as file,
        mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content,
    ):
        if content.find(b'"error"') < 0:
            return
    for error in json_values(reading, ("error",)):
        said = " ".join(str(error.value).split())[:200]
        raise reading.refuse(
            f"it holds Prometheus's error '{said}' in place of samples; correct the query, or use "
            "`fleetgauge pull prometheus`",
            error.line,
        )


def server_warning(path: Path) -> str | None:
    """Thanos and its kin answer with what they have, and a warning, when a store is down."""
    with path.open("rb") as file:
        start = file.read(_EDGE_BYTES)
        file.seek(max(path.stat().st_size - _EDGE_BYTES, 0))
        warning = _WARNING.search((start + file.read()).decode(errors="replace"))
    return warning[1] if warning else None


def _series(reading: Reading, keys: dict[str, None]) -> Iterator[tuple[object, ...]]:
    for item in json_values(reading, ("data", "result")):
        if item.value is None:
            continue
        labels = _labels_of(reading, item)
        metric = labels.pop("__name__")
        if metric.startswith(EXPORTERS_OWN_METRICS):
            continue
        if _has_invented_points(item.value.get("values")):
            reading.warn(
                "it looks like query_range output, which repeats the last sample for 5 minutes "
                "into each gap; `fleetgauge pull prometheus` fetches the real samples"
            )
        key = json.dumps(labels, sort_keys=True)
        keys[key] = None
        yield item.line, key, metric, item.text


def _labels_of(reading: Reading, item: JsonValue) -> dict[str, str]:
    labels = item.value.get("metric") if isinstance(item.value, dict) else None
    if not isinstance(labels, dict):
        cause = "its result is not a list of series; query a selector such as DCGM_FI_DEV_GPU_TEMP"
        raise reading.refuse(f"{cause}[1h]", item.line)
    if not labels.get("__name__"):
        raise reading.refuse(
            "a series has no __name__, as after rate() or sum(); query the bare metric", item.line
        )
    return {name: str(value) for name, value in labels.items() if value is not None}


def _has_invented_points(points: Any) -> bool:
    """Whether Prometheus seems to have filled in points by repeating a sample.

    The sign is an even grid on which a new value stays for exactly the look-back period, and a gap
    follows.
    """
    try:
        step = points[1][0] - points[0][0]
        changed_at = None
        for (earlier, before), (later, after) in pairwise(points):
            steps = (later - earlier) / step
            if abs(steps - round(steps)) > 1e-5:
                return False
            stood_s = earlier - changed_at if changed_at else 0
            if steps > 1.5 and max(_LOOK_BACK_S - step, 1) <= stood_s <= _LOOK_BACK_S + 60:
                return True
            if after != before:
                changed_at = later
    except (TypeError, ValueError, LookupError, ArithmeticError):
        # The scan rejects malformed points one by one.
        return False
    return False


READER = Reader("prometheus-json", _detect, _read)
