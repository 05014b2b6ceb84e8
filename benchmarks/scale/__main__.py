"""Times everything on invented fleets of 10,000 to 1,000,000 GPUs, beside a floor.

All three need about 40 GB of disk, and 30 minutes on two cores.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.measure import FLEETGAUGE, judge, measure
from benchmarks.scale.fleet import write_fleet
from benchmarks.scale.steps import Costs, is_like_a_full_build, time_fleet, time_questions

SCRAPED_SHARE, SCRAPES_A_DAY = 0.01, 288
GOAL_GPUS = 1_000_000
# Comparing takes a second full build.
COMPARED_UP_TO_GPUS = 100_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gpus", type=int, nargs="+", default=[10_000, 100_000, GOAL_GPUS])
    parser.add_argument("--folder", type=Path, help="keeps the files and workspaces for next time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(not all(run(options.folder or Path(temporary), options.gpus)))


def run(folder: Path, sizes: list[int]) -> list[bool]:
    # It also compiles the models, which happens once for a release and is not timed.
    command = "build" if (folder / "demo" / "warehouse.duckdb").exists() else "demo --no-serve"
    measure([FLEETGAUGE, *command.split(), "--workspace", folder / "demo"])
    goals: list[bool] = []
    costs: dict[int, Costs] = {}
    for gpus in sizes:
        print(f"\n{gpus:,} GPUs, invented")
        files, workspace = folder / str(gpus) / "files", folder / str(gpus) / "workspace"
        if not files.exists():
            unfinished = files.with_name("unfinished")
            shutil.rmtree(unfinished, ignore_errors=True)
            # Not in this process: Linux counts its peak memory in that of every command it starts.
            with ProcessPoolExecutor(1) as other:
                other.submit(write_fleet, unfinished, gpus, SCRAPED_SHARE, SCRAPES_A_DAY).result()
            unfinished.rename(files)
        costs[gpus] = time_fleet(files, workspace)
        first_visits, later_visits = time_pages(workspace, folder / "demo")
        if gpus <= COMPARED_UP_TO_GPUS:
            goals.append(is_like_a_full_build(files, workspace))
        if gpus == GOAL_GPUS:
            goals += judge_costs(costs[gpus])
            goals.append(judge("first visit to a page ÷ the demo's", first_visits, at_most=3))
            goals.append(judge("later visit ÷ the demo's", later_visits, at_most=3))
        time_questions(workspace)
    for gpus in sorted(gpus for gpus in costs if gpus // 10 in costs):
        growth = costs[gpus].loading_s / costs[gpus // 10].loading_s
        goals.append(judge(f"ingest and build of {gpus:,} ÷ of a tenth", growth, at_most=12))
    return goals


def judge_costs(costs: Costs) -> list[bool]:
    peak_gib = max(costs.ingest.peak_gib, costs.build.peak_gib)
    print(f"adding a day ÷ ingest and build: {costs.next_day.seconds / costs.loading_s:.3f}")
    return [
        judge("ingest and build ÷ floor", costs.loading_s / costs.floor.seconds, at_most=3),
        judge("their peak, in GiB", peak_gib, at_most=8),
        judge("adding a day ÷ build", costs.next_day.seconds / costs.build.seconds, at_most=0.1),
    ]


def time_pages(workspace: Path, demo: Path) -> tuple[float, float]:
    """The highest ratio to the demo's time: of a first visit, and of a later one."""
    command = [sys.executable, "-m", "benchmarks.scale.pages", demo, demo, workspace]
    _, on_the_demo, here = json.loads(subprocess.check_output(command))
    for title, (first, later) in here.items():
        beside = "{:.2f} s and {:.2f} s".format(*on_the_demo[title])
        print(f"page {title}: {first:.2f} s, then {later:.2f} s; on the demo {beside}")
    first, later = (max(here[page][n] / on_the_demo[page][n] for page in here) for n in (0, 1))
    return first, later


if __name__ == "__main__":
    main()
