"""Times everything on invented fleets of 10,000 to 1,000,000 GPUs, beside a floor.

The largest needs about 40 GB of disk, and most of an hour on two cores.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import FLEETGAUGE, judge, measure
from benchmarks.scale.fleet import write_fleet
from benchmarks.scale.steps import Costs, is_like_a_full_build, time_fleet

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
        sys.exit(not all(run(options.folder or Path(temporary), sorted(options.gpus))))


def run(folder: Path, sizes: list[int]) -> list[bool]:
    # It also compiles the models, which happens once for a release and is not timed.
    measure([FLEETGAUGE, "demo", "--no-serve", "--workspace", folder / "demo"])
    on_the_demo = page_seconds(folder / "demo")
    goals: list[bool] = []
    costs: dict[int, Costs] = {}
    for gpus in sizes:
        print(f"\n{gpus:,} GPUs, invented")
        files, workspace = folder / str(gpus) / "files", folder / str(gpus) / "workspace"
        if not files.exists():
            write_fleet(files, gpus, SCRAPED_SHARE, SCRAPES_A_DAY)
        costs[gpus] = time_fleet(files, workspace)
        pages = page_seconds(workspace)
        for title, seconds in pages.items():
            print(f"page {title}: {seconds:.2f} s; on the demo {on_the_demo[title]:.2f} s")
        if gpus <= COMPARED_UP_TO_GPUS:
            goals.append(is_like_a_full_build(files, workspace))
        if smaller := costs.get(gpus // 10):
            growth = costs[gpus].loading_s / smaller.loading_s
            goals.append(judge("ingest and build ÷ those of a tenth", growth, at_most=12))
        if gpus == GOAL_GPUS:
            slowest = max(seconds / on_the_demo[title] for title, seconds in pages.items())
            goals += [*judge_costs(costs[gpus]), judge("page ÷ the demo's", slowest, at_most=3)]
    return goals


def judge_costs(costs: Costs) -> list[bool]:
    peak_gib = max(costs.ingest.peak_gib, costs.build.peak_gib)
    return [
        judge("ingest and build ÷ floor", costs.loading_s / costs.floor.seconds, at_most=3),
        judge("their peak, in GiB", peak_gib, at_most=8),
        judge("adding a day ÷ build", costs.next_day.seconds / costs.build.seconds, at_most=0.1),
    ]


def page_seconds(workspace: Path) -> dict[str, float]:
    command = [sys.executable, "-m", "benchmarks.scale.pages", workspace]
    seconds: dict[str, float] = json.loads(subprocess.check_output(command))
    return seconds


if __name__ == "__main__":
    main()
