"""Runs the floor in a bare DuckDB: `python floor.py FOLDER MEMORY_LIMIT`."""

import os
import sys
from pathlib import Path

import duckdb

if __name__ == "__main__":
    scripts = Path(__file__).resolve().parent
    os.chdir(sys.argv[1])
    with duckdb.connect(config={"memory_limit": sys.argv[2]}) as db:
        db.execute((scripts / "floor.sql").read_text(encoding="utf-8"))
        for file in sorted(Path("history").glob("telemetry-*")):
            db.execute(f"set variable file = '{file.name}'")
            db.execute((scripts / "floor_day.sql").read_text(encoding="utf-8"))
