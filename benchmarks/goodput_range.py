"""How often the range of estimated goodput holds what the logs would have measured.

    python -m benchmarks.goodput_range [--seeds 1 2]

The same simulated fleets are built with all their logs, with half, and with none. The default seeds
are for reporting; to work on the method, use others.
"""

import argparse
import statistics
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.measure import judge
from fleetgauge import analytics
from fleetgauge.analytics import Goodput
from fleetgauge.data_samples.simulator import simulate
from fleetgauge.ingest import ReadOptions, ingest, raw_schemas
from fleetgauge.warehouse import Warehouse, Workspace
from fleetgauge.warehouse.build.building import build

HELD_OUT_SEEDS = (700_001, 700_002)
GPUS, DAYS = 8192, 60
FILES = (
    *("inventory.csv", "sacct.psv", "events.psv", "jobs.csv", "interruptions.csv"),
    *("training_events.csv", "routine_steps.csv", "training_setups.csv", "slurm-*.out"),
)
MISSING_LOGS = {"half": 0.5, "none": 1.0}


@dataclass(frozen=True)
class Figures:
    runs: dict[str | None, Goodput]
    clusters: dict[str | None, Goodput]


def figures(folder: Path, seeds: Sequence[int], missing_logs: float) -> Figures:
    """Each seed is a site of one warehouse. With none missing, most runs have a log."""
    workspace = Workspace(folder / "workspace")
    files = [
        path
        for seed in seeds
        for path in simulate(
            folder / f"s{seed}",
            gpus=GPUS,
            days=DAYS,
            seed=seed,
            site=f"s{seed}",
            missing_logs=missing_logs,
            routine_share=1,
        ).inputs
        if any(map(path.match, FILES))
    ]
    for outcome in ingest(workspace, files, ReadOptions(timezone="UTC")):
        if outcome.error:
            sys.exit(outcome.error)
    build(workspace, raw_schemas())
    with Warehouse.open(workspace.root) as warehouse:
        runs, clusters = (analytics.goodput_by(warehouse, by) for by in ("run", "cluster"))
    return Figures({run.name: run for run in runs}, {each.name: each for each in clusters})


def same_runs(truth: Figures, found: Figures) -> list[tuple[Goodput, Goodput]]:
    """Those wholly measured in the one, wholly estimated in the other, and as long in both."""
    return [
        (measured, estimated)
        for name, measured in truth.runs.items()
        if (estimated := found.runs.get(name))
        and (measured.method, estimated.method) == ("measured", "estimated")
        and abs(sum(measured.hours.values()) - sum(estimated.hours.values())) < 0.01
    ]


def report(logs: str, what: str, pairs: Sequence[tuple[Goodput, Goodput]]) -> float:
    """Print a row, and return the share of the ranges that hold."""
    held = statistics.mean(e.goodput_low <= m.goodput <= e.goodput_high for m, e in pairs)
    width = statistics.median(e.goodput_high - e.goodput_low for _, e in pairs)
    lost, likely = (
        sum((1 - each.goodput) * (each.total_gpu_hours or 0) for each in side)
        for side in zip(*pairs, strict=True)
    )
    cells = (
        logs,
        what,
        f"{len(pairs):,}",
        f"{held:.1%}",
        f"{100 * width:.1f}",
        f"{likely / lost:.2f}",
    )
    print(f"| {' | '.join(cells)} |", flush=True)
    return held


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=HELD_OUT_SEEDS)
    parser.add_argument("--keep", type=Path, help="keep the files and warehouses in this folder")
    options = parser.parse_args()
    held = {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        truth = figures(folder / "all", options.seeds, 0)
        print("| logs | of | count | held | median width, points | likely ÷ measured loss |")
        print("|---|---|---|---|---|---|")
        for logs, missing in MISSING_LOGS.items():
            found = figures(folder / logs, options.seeds, missing)
            pairs = same_runs(truth, found)
            held[logs] = report(logs, "runs", pairs)
            report(logs, "runs that log saves", [p for p in pairs if p[0].hours["checkpoint"]])
            report(logs, "clusters", [(c, found.clusters[n]) for n, c in truth.clusters.items()])
    met = [judge(f"Runs held, with {logs} of the logs", held[logs], at_least=0.9) for logs in held]
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
