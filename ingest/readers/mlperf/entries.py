"""The `:::MLLOG` lines of a file, gathered into the benchmark runs that it holds."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from fleetgauge.ingest import limits
from fleetgauge.ingest.reader import Reading

MARKER = ":::MLLOG"
_OPENINGS = ("cache_clear", "init_start", "submission_benchmark", "run_start")
_RANKS_AGREE_S = 5
# From 2001 to 2286, so that seconds or microseconds don't pass for milliseconds.
_TIMES_MS = (1e12, 1e13)


@dataclass(frozen=True, slots=True)
class Entry:
    line: int
    at: float
    """Unix seconds."""
    key: str
    value: Any
    metadata: dict[str, Any]


@dataclass
class Run:
    entries: list[Entry] = field(default_factory=list)
    first: dict[str, Entry] = field(default_factory=dict)
    """The first entry of each key."""

    def add(self, entry: Entry) -> None:
        self.entries.append(entry)
        self.first.setdefault(entry.key, entry)

    def is_over_by(self, entry: Entry) -> bool:
        start = self.first.get("run_start")
        if start is None or entry.key not in _OPENINGS:
            return False
        return "run_stop" in self.first or abs(entry.at - start.at) > _RANKS_AGREE_S

    def text(self, key: str) -> str | None:
        value = self.first[key].value if key in self.first else None
        return value.strip() or None if isinstance(value, str) else None

    def count(self, key: str) -> int | None:
        return (whole(self.first[key].value) or None) if key in self.first else None


def number(value: object) -> float | None:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < 1e15:
        return None
    return float(value)


def whole(value: object) -> int | None:
    """Counts are often logged as floats."""
    found = number(value)
    return int(found) if found is not None and found == math.floor(found) else None


def read_runs(reading: Reading) -> tuple[list[Run], list[dict[str, object]]]:
    """The runs in the file's order, and the lines to reject."""
    runs, rejects = [Run()], list[dict[str, object]]()
    for line, text in _marked_lines(reading):
        # Ranks that share a file can write on one line.
        for part in text.split(MARKER)[1:]:
            try:
                entry = _entry(line, part)
            except ValueError as error:
                # The job may be writing the last line just now.
                if not (reading.copy.ends_mid_line and line == reading.copy.line_count):
                    problem = str(error)
                    rejects += [
                        {"source_line": line, "source_text": text, "source_problem": problem}
                    ]
                continue
            if runs[-1].is_over_by(entry):
                runs.append(Run())
            runs[-1].add(entry)
    return [run for run in runs if run.entries], rejects


def _marked_lines(reading: Reading) -> Iterator[tuple[int, str]]:
    marked = ((line, text) for line, text in reading.lines() if MARKER in text)
    for count, (line, text) in enumerate(marked):
        if count == limits.TRAINING_LOG_MARKS:
            cause = f"it has over {count:,} {MARKER} lines, which is the limit; split the file"
            raise reading.refuse(cause, line)
        yield line, text


def _entry(line: int, text: str) -> Entry:
    try:
        # Colours and other ranks' output may follow it.
        found, _ = json.JSONDecoder().raw_decode(text.lstrip())
    except (ValueError, RecursionError):
        raise ValueError(f"what follows {MARKER} is cut short, or not JSON") from None
    if not isinstance(found, dict) or not isinstance(found.get("key"), str):
        raise ValueError("the entry has no key")
    time_ms = number(found.get("time_ms"))
    if time_ms is None or not _TIMES_MS[0] <= time_ms < _TIMES_MS[1]:
        raise ValueError("time_ms is missing, or no Unix time in milliseconds")
    metadata = found["metadata"] if isinstance(found.get("metadata"), dict) else {}
    return Entry(line, time_ms / 1000, found["key"], found.get("value"), metadata)
