"""A table as JSON: an array of objects, JSON Lines, or an object that wraps such an array."""

import json
import re
from collections.abc import Iterator
from typing import Any

from fleetgauge.ingest import limits
from fleetgauge.ingest.errors import unknown_format
from fleetgauge.ingest.plain import header as headers
from fleetgauge.ingest.plain.grid import Record, as_rows, find_heading, load_records
from fleetgauge.ingest.reader import Reading, Rows
from fleetgauge.ingest.text.json_stream import JsonValue, json_values

_SCALAR_MEMBER = r'"[^"]*"\s*:\s*(?:"[^"]*"|[^,"\[\]{}]+)\s*,\s*'
_WRAPPER = re.compile(rf'\s*\{{\s*(?:{_SCALAR_MEMBER}){{0,20}}"([^"]*)"\s*:\s*\[\s*\{{')


def read_json_table(reading: Reading) -> Iterator[Rows]:
    wrapper = _WRAPPER.match(reading.head.text)
    path = (wrapper[1],) if wrapper else ()

    def warn_of_a_table(key: str, other: JsonValue) -> None:
        if isinstance(other.value, list) and any(isinstance(row, dict) for row in other.value):
            reading.warn(f"its list '{key}' is not read; give each table its own file")

    def items() -> Iterator[JsonValue]:
        return json_values(reading, path, numbers_as_text=True, on_other_key=warn_of_a_table)

    # An object may leave out its empty fields, so the header is every key that any has.
    names: dict[str, str] = {}
    for keys in {tuple(i.value): None for i in items() if isinstance(i.value, dict)}:
        for key in keys:
            names.setdefault(headers.bare(key), key)
    if not names or len(names) > limits.TABLE_COLUMNS:
        raise unknown_format(reading.name)
    header = find_heading(reading.name, [(1, list(names.values()))], reading.options)
    records = (_record(item, list(names)) for item in items())
    yield as_rows(reading, header, load_records(reading, header, records))


def _record(item: JsonValue, names: list[str]) -> Record:
    if not isinstance(item.value, dict):
        return Record(item.line, [], item.text, "it is not a JSON object")
    cells = {headers.bare(key): _as_cell(value) for key, value in item.value.items()}
    return Record(item.line, [cells.get(name) for name in names], item.text)


def _as_cell(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, list) and all(isinstance(name, str) for name in value):
        return ",".join(value)
    return json.dumps(value)
