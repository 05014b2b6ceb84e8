"""Writes a large invented fleet's files, a set for each day, with DuckDB alone.

The simulator is truer to life, and far too slow for a million GPUs. Here the fleet is cut into
lanes that run one job after another; a fault ends its lane's attempt, and the job starts again.
"""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb

from fleetgauge.warehouse.sql_text import literal

DAYS = 90
LATE_DAY = 45
_PIPES = "format csv, delimiter '|', quote ''"
_DAILY = {
    "sacct-{}.psv": ("sacct", _PIPES),
    "events-{}.psv": ("events", _PIPES),
    "kernel-{}.log": ("kernel_log", f"{_PIPES}, header false"),
    "telemetry-{}.parquet": ("telemetry", "format parquet"),
}


def write_fleet(folder: Path, gpus: int, scraped_share: float, scrapes_a_day: int) -> None:
    """Write history/, next-day/, and in late/ one earlier day's telemetry and kernel log."""
    for name in ("history", "next-day", "late"):
        (folder / name).mkdir(parents=True)
    variables = {
        "nodes": gpus // 4,
        "scraped_nodes": round(gpus // 4 * scraped_share),
        "scrapes": scrapes_a_day,
        "days": DAYS + 1,
    }
    with duckdb.connect() as db, ThreadPoolExecutor(os.cpu_count()) as pool:
        _set(db, **variables, day=0)
        db.execute(Path(__file__).with_name("fleet.sql").read_text(encoding="utf-8"))
        for view in ("inventory", "firmware"):
            db.execute(f"copy {view} to {literal(folder / 'history' / f'{view}.csv')}")
        list(pool.map(lambda day: _write_day(db, variables, day, folder), range(DAYS + 1)))


def _write_day(
    db: duckdb.DuckDBPyConnection, variables: dict[str, int], day: int, folder: Path
) -> None:
    with db.cursor() as cursor:
        _set(cursor, **variables, day=day)
        for name, (view, options) in _DAILY.items():
            is_late = day == LATE_DAY and name.startswith(("kernel", "telemetry"))
            batch = "late" if is_late else "next-day" if day == DAYS else "history"
            path = folder / batch / name.format(f"{day:02}")
            ((rows,),) = cursor.execute(f"copy {view} to {literal(path)} ({options})").fetchall()
            if not rows:
                path.unlink()


def _set(db: duckdb.DuckDBPyConnection, **variables: int) -> None:
    for name, value in variables.items():
        db.execute(f"set variable {name} = {value}")
