"""overrides.csv: people's corrections to attribution, which every build applies again."""

import codecs
import csv
import io
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import date, datetime

from fleetgauge.warehouse.errors import DataError, UsageError
from fleetgauge.warehouse.files.durable import write_atomically
from fleetgauge.warehouse.files.edited_csv import find_layout, read_rows
from fleetgauge.warehouse.files.edited_text import read_edited_text
from fleetgauge.warehouse.files.spreadsheet_text import as_typed, inert
from fleetgauge.warehouse.workspace.catalogues import OWNERS, class_names
from fleetgauge.warehouse.workspace.folder import Workspace

ACTIONS = ("class", "owner", "exclude", "merge", "dispute", "reset")
LONGEST_TEXT = 2_000
_COLUMNS = ("interruption_id", "action", "value", "author", "date", "reason")
# A spreadsheet respells every date when it saves the file.
_DAY_FORMATS = ("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d-%b-%Y", "%d-%b-%y", "%d %b %Y")
_AMBIGUOUS_FORMATS = ("%d/%m/%Y", "%m/%d/%Y")


@dataclass(frozen=True)
class Override:
    interruption_id: str
    action: str
    """One of ACTIONS."""
    value: str
    """The class, the owner, or the id to merge into. Empty for the other actions."""
    author: str
    date: date
    reason: str


def read_overrides(workspace: Workspace) -> dict[int, Override]:
    """The file's overrides by line. One that makes no sense is a DataError."""
    path, classes = workspace.overrides_file, class_names(workspace.catalogues_folder)
    overrides, rows = {}, dict(read_rows(path, _COLUMNS))
    doubtful = [row["date"] for row in rows.values() if _days(row["date"], _AMBIGUOUS_FORMATS)]
    fitting = [f for f in _AMBIGUOUS_FORMATS if all(_days(text, [f]) for text in doubtful)]
    for line, row in rows.items():
        days = _days(row["date"], [*_DAY_FORMATS, *fitting])
        if len(days) != 1:
            remedy = "write 2026-03-01, or in a spreadsheet format the column as yyyy-mm-dd"
            raise DataError(path, f"date is '{row['date']}'; {remedy}", line)
        author, reason = as_typed(row["author"]), as_typed(row["reason"])
        stated_id, action, value = (row[name].lower() for name in _COLUMNS[:3])
        overrides[line] = Override(stated_id, action, value, author, days.pop(), reason)
        if problem := _problem(overrides[line], classes):
            raise DataError(path, problem, line)
    return overrides


def append_overrides(workspace: Workspace, *overrides: Override) -> None:
    """Add lines to the file, all or none, in its own order of columns."""
    workspace.require()
    classes = class_names(workspace.catalogues_folder)
    for override in overrides:
        if problem := _problem(override, classes):
            raise UsageError(f"{problem[0].upper()}{problem[1:]}.")
    path = workspace.overrides_file
    with workspace.lock():
        read_overrides(workspace)
        kept = read_edited_text(path).rstrip("\r\n") if path.exists() else ""
        kept = kept if kept.strip() else ",".join(_COLUMNS)
        layout = find_layout(path, kept, _COLUMNS)
        ending = "\r\n" if "\r\n" in kept else "\n"
        added = io.StringIO()
        csv.writer(added, delimiter=layout.delimiter, lineterminator=ending).writerows(
            [inert(_one_line(row.get(name, ""))) for name in layout.columns]
            for row in map(asdict, overrides)
        )
        text = kept + ending + added.getvalue()
        # Without the mark, Excel reads UTF-8 as the system's own encoding.
        write_atomically(path, text if text.isascii() else codecs.BOM_UTF8.decode() + text)


def _days(text: str, formats: Iterable[str]) -> set[date]:
    days = set()
    for day_format in formats:
        with suppress(ValueError):
            days.add(datetime.strptime(re.sub(r"[T ]\d+:.*", "", text), day_format).date())
    return days


def _one_line(cell: object) -> str:
    return " ".join(str(cell).split())


def _problem(override: Override, classes: set[str]) -> str | None:
    action, value = override.action, override.value
    for name in ("interruption_id", "author", "reason"):
        text = getattr(override, name)
        if not text.strip():
            return f"the {name} is empty; every override needs one"
        if len(text) > LONGEST_TEXT:
            return f"the {name} is over {LONGEST_TEXT:,} characters; shorten it"
        if not _one_line(text).replace("\u200d", "").isprintable():
            return f"the {name} has a character that can't be shown; remove it"
    if action not in ACTIONS:
        return f"'{action}' is no action; use one of {', '.join(ACTIONS)}"
    if action == "class" and value not in classes:
        return f"'{value}' is no failure class; use one of {', '.join(sorted(classes))}"
    if action == "owner" and value not in OWNERS:
        return f"'{value}' is no owner; use one of {', '.join(OWNERS)}"
    if action == "merge" and value in ("", override.interruption_id):
        return "a merge needs the id of another interruption as its value"
    if action in ("exclude", "dispute", "reset") and value:
        return f"{action} takes no value; put '{value}' in the reason"
    return None
