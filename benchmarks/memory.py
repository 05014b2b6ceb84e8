"""Predictive retirement and the return criteria, against what the simulator planted.

Each seed is a fleet that learns from its own past alone. The default seeds are for reporting.
To work on the models, use others:

    python -m benchmarks.memory --seeds 1 2 --keep scratch
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.measure import judge
from fleetgauge.analytics import Scope
from fleetgauge.analytics.hardware import retirement
from fleetgauge.analytics.hardware.memory import flagged_parts
from fleetgauge.data_samples.simulator import simulate
from fleetgauge.ingest import ingest, raw_schemas
from fleetgauge.warehouse import Warehouse, Workspace
from fleetgauge.warehouse.build.building import build

HELD_OUT_SEEDS = (9101, 9102, 9103)
GPUS, DAYS = 12_288, 120


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=HELD_OUT_SEEDS)
    parser.add_argument("--keep", type=Path, help="keep the files and warehouse in this folder")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        workspace, truth = Workspace(folder / "workspace"), []
        for seed in arguments.seeds:
            fleet = simulate(folder / f"s{seed}", gpus=GPUS, days=DAYS, seed=seed, site=f"s{seed}")
            if errors := [each.error for each in ingest(workspace, fleet.inputs) if each.error]:
                sys.exit("\n".join(errors))
            truth += json.loads((fleet.directory / "truth.json").read_bytes())["memory"]
        build(workspace, raw_schemas())
        with Warehouse.open(workspace.root) as warehouse:
            sys.exit(not report(warehouse, pd.DataFrame(truth).fillna({"gpu": "host"})))


def report(warehouse: Warehouse, truth: pd.DataFrame) -> bool:
    settings = warehouse.workspace.settings().metrics
    warnings = retirement.decisions(warehouse)
    faults = retirement.memory_faults(warehouse, Scope())
    sites = warnings.groupby(warnings["cluster"].str.partition("-")[0])
    decided = pd.concat(
        (retirement.decide(each, settings.memory_min_precision) for _, each in sites),
        ignore_index=True,
    )
    options = (faults, Scope(), settings.memory_horizon_days, settings.memory_swap_hours)
    ours = retirement.backtest(decided, *options)
    describe("fleetgauge", ours)
    describe("every warning", retirement.backtest(decided.assign(retires=True), *options))
    print(f"Planted: {(truth['state'] == 'fails').sum()} of the faults give warning.")

    parts = flagged_parts(warehouse, None, decided)
    goals = [judge("GPU-hours saved per part pulled", ours.net_gpu_hours_per_part or 0, at_least=1)]
    for state in ("return", "reset"):
        planted = set(truth.loc[truth["state"] == state, "gpu"])
        found = {part.part for part in parts if state in (f.verdict for f in part.findings)}
        right = len(found & planted)
        print(f"{state}: {right} of {len(found)} flagged are planted, of {len(planted)} planted")
        goals.append(judge(f"{state}, precision", right / max(len(found), 1), at_least=0.9))
    return all(goals)


def describe(name: str, test: retirement.Backtest) -> None:
    shares = (
        f"{title} {each.count}/{each.of} = {each.share:.2f} ({each.low:.2f} to {each.high:.2f})"
        for title, each in (("precision", test.precision), ("recall", test.recall))
        if each.of
    )
    print(f"{name}: {', '.join(shares)}, median lead {test.median_lead_days or float('nan'):.1f} d")
    if test.net_gpu_hours_per_part is not None:
        print(
            f"  {test.gpu_hours_saved:,.0f} GPU-hours saved, {test.gpu_hours_swapping:,.0f} spent "
            f"on swaps, {test.net_gpu_hours_per_part:,.0f} net per part pulled"
        )


if __name__ == "__main__":
    main()
