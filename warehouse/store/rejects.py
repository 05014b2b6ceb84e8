"""Reads back the rows that ingest rejected."""

import csv
from collections.abc import Generator
from dataclasses import dataclass

from fleetgauge.warehouse.errors import DataError
from fleetgauge.warehouse.files.spreadsheet_text import as_typed
from fleetgauge.warehouse.store.manifest import Source
from fleetgauge.warehouse.workspace.folder import Workspace


@dataclass(frozen=True)
class Reject:
    file: str
    line: int | None
    reason: str
    text: str


def rejects_of(workspace: Workspace, source: Source) -> Generator[Reject, None, None]:
    if not source.rejects_file:
        return
    path = workspace.root / source.rejects_file
    try:
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            for row in csv.DictReader(file, restval=""):
                line = int(row["line"]) if row["line"] else None
                yield Reject(source.path, line, as_typed(row["reason"]), as_typed(row["text"]))
    except (OSError, csv.Error, KeyError, ValueError):
        cause = f"the rejected rows of {source.path} can't be read; forget it and ingest it again"
        raise DataError(path, cause) from None
