"""Plain tables of many invented fleets, a cluster each, built into one warehouse."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path

import pandas as pd

from fleetgauge.warehouse import Warehouse, Workspace
from tests.support import built, take

FIRST_DAY = date(2026, 1, 1)


def on_day(day: int) -> date:
    return FIRST_DAY + timedelta(days=day)


class Tables:
    def __init__(self) -> None:
        self._frames: dict[str, list[pd.DataFrame]] = defaultdict(list)

    def add(self, table: str, cluster: str, rows: pd.DataFrame) -> None:
        """Columns that end in _at, _from or _to are in days since FIRST_DAY. NaN is blank."""
        times = {
            name: pd.Timestamp(FIRST_DAY)
            + pd.to_timedelta((rows[name].astype(float) * 86400).round(), unit="s")
            for name in rows
            if name.endswith(("_at", "_from", "_to"))
        }
        self._frames[table].append(rows.assign(cluster=cluster, **times))

    def ingest(self, workspace: Workspace, folder: Path) -> None:
        for table, frames in self._frames.items():
            path = folder / f"{table}.csv"
            pd.concat(frames).to_csv(path, index=False)
            take(workspace, path, format=table)

    @contextmanager
    def built(self) -> Iterator[Warehouse]:
        with tempfile.TemporaryDirectory() as folder:
            workspace = Workspace(Path(folder) / "workspace")
            self.ingest(workspace, Path(folder))
            with built(workspace) as warehouse:
                yield warehouse
