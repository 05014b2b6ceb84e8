"""Writes a large invented fleet's files, a set for each day, with DuckDB alone.

The simulator is truer to life, and far too slow for a million GPUs. Here the fleet is cut into
lanes that run one job after another; a fault ends its lane's attempt, and the job starts again.
"""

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
    with duckdb.connect() as db:
        db.execute(f"set variable nodes = {gpus // 4}; set variable scrapes = {scrapes_a_day}")
        db.execute(f"set variable scraped_nodes = {round(gpus // 4 * scraped_share)}")
        db.execute(f"set variable days = {DAYS + 1}; set variable day = 0")
        db.execute(Path(__file__).with_name("fleet.sql").read_text(encoding="utf-8"))
        for view in ("inventory", "firmware"):
            db.execute(f"copy {view} to {literal(folder / 'history' / f'{view}.csv')}")
        for day in range(DAYS + 1):
            db.execute(f"set variable day = {day}")
            for name, (view, options) in _DAILY.items():
                is_late = day == LATE_DAY and name.startswith(("kernel", "telemetry"))
                batch = "late" if is_late else "next-day" if day == DAYS else "history"
                path = folder / batch / name.format(f"{day:02}")
                ((rows,),) = db.execute(f"copy {view} to {literal(path)} ({options})").fetchall()
                if not rows:
                    path.unlink()
