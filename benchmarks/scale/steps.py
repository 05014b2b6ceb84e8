"""Runs the floor and each command on one fleet, and prints what they cost."""

import shutil
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from benchmarks.differences import differences
from benchmarks.measure import FLEETGAUGE, Cost, measure

MEMORY_LIMIT_GIB = 6
QUESTIONS = (
    "status",
    "check",
    "explain",
    "goodput",
    "forecast --gpus 32768",
    "survival",
    "scorecard",
    "firmware compare --component driver --baseline 570.86 --candidate 580.65",
    "hardware offenders",
    "hardware repairs",
    "hardware memory",
    "hardware links",
    "performance",
    "actions",
    "spares plan --active-gpus 32768 --platform gb200-nvl72",
    "occupancy",
    "review --draft",
)


@dataclass(frozen=True)
class Costs:
    floor: Cost
    ingest: Cost
    build: Cost
    next_day: Cost

    @property
    def loading_s(self) -> float:
        return self.ingest.seconds + self.build.seconds


def time_fleet(files: Path, workspace: Path) -> Costs:
    shutil.rmtree(workspace, ignore_errors=True)
    measure([FLEETGAUGE, "init", "--workspace", workspace])
    settings = f'[ingest]\ntimezone = "UTC"\n[engine]\nmemory_limit_gib = {MEMORY_LIMIT_GIB}\n'
    (workspace / "fleetgauge.toml").write_text(settings, encoding="utf-8")
    return Costs(
        _time_floor(files),
        _time("ingest", workspace, "ingest", files / "history", "--no-build"),
        _time("build", workspace, "build"),
        _time("adding a day", workspace, "ingest", files / "next-day"),
    )


def time_questions(workspace: Path) -> None:
    for question in QUESTIONS:
        _time(question.partition(" --")[0], workspace, *question.split())


def is_like_a_full_build(files: Path, workspace: Path) -> bool:
    """Adds late data to the day that was added, and sets the result against dbt's own build."""
    _time("adding late data", workspace, "ingest", files / "late")
    by_steps = shutil.copy(workspace / "warehouse.duckdb", workspace.with_name("by_steps.duckdb"))
    _time("full refresh", workspace, "build", "--full-refresh")
    # Apart, since a command's peak memory is never less than that of the process that starts it.
    with ProcessPoolExecutor(1) as apart:
        found = apart.submit(differences, Path(by_steps), workspace / "warehouse.duckdb").result()
    print(f"tables that differ from a full refresh: {found or 'none'}")
    return not found


def _time_floor(files: Path) -> Cost:
    shutil.rmtree(files / "floor", ignore_errors=True)
    (files / "floor").mkdir()
    script = Path(__file__).with_name("floor.py")
    try:
        cost = measure([sys.executable, script, files, f"{MEMORY_LIMIT_GIB}GiB"])
    finally:
        shutil.rmtree(files / "floor")
    print(f"floor: {cost}")
    return cost


def _time(name: str, workspace: Path, *arguments: object) -> Cost:
    cost = measure([FLEETGAUGE, *arguments, "--workspace", workspace])
    print(f"{name}: {cost}")
    return cost
