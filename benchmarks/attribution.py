"""How many planted interruptions the models find, and how often they name the right class.

The default seeds are for reporting. To work on the models, use others:

    python -m benchmarks.attribution --seeds 1 2 --scenario full --keep scratch --cases
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from scipy.stats import binomtest

from benchmarks.attribution_score import FOUND, NODE_FAILS, Row, Score, score
from fleetgauge.data_samples.simulator import simulate
from fleetgauge.ingest import ReadOptions, ingest, raw_schemas
from fleetgauge.warehouse import Warehouse, Workspace
from fleetgauge.warehouse.build.building import build

HELD_OUT_SEEDS = (9001, 9002, 9003, 9004)
FLEET = {"gpus": 16_384, "days": 60}
SCENARIOS: dict[str, tuple[str, dict[str, Any]]] = {
    "full": ("all logs", FLEET),
    "missing": ("30% of logs missing", FLEET | {"missing_logs": 0.3}),
    "giant": ("jobs of 32,768 GPUs", {"gpus": 40_960, "days": 10, "job_gpus": 32_768}),
}
GOALS = {"precision": 0.98, "recall": 0.98, "class accuracy": 0.95}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=HELD_OUT_SEEDS)
    parser.add_argument("--scenario", choices=SCENARIOS, nargs="+", default=list(SCENARIOS))
    parser.add_argument("--keep", type=Path, help="keep the files and warehouses in this folder")
    parser.add_argument("--cases", action="store_true", help="list every wrong answer")
    arguments = parser.parse_args()
    scores = {}
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.scenario:
            folder = (arguments.keep or Path(scratch)) / "-".join(
                map(str, (name, *arguments.seeds))
            )
            scores[name], baseline = run(folder, arguments.seeds, SCENARIOS[name][1])
            report(SCENARIOS[name][0], scores[name], baseline)
            if arguments.cases:
                list_cases(scores[name])
    sys.exit("full" in scores and not meets_goals(scores["full"]))


def run(folder: Path, seeds: Sequence[int], options: dict[str, Any]) -> tuple[Score, Score]:
    """The models' score and the baseline's. Each seed is a site of one warehouse."""
    fleets = [
        simulate(folder / f"s{seed}", seed=seed, site=f"s{seed}", **options) for seed in seeds
    ]
    workspace = Workspace(folder / "workspace")
    outcomes = ingest(workspace, [path for fleet in fleets for path in fleet.inputs])
    bmc_logs = [path for fleet in fleets for path in fleet.bmc_logs]
    outcomes += ingest(workspace, bmc_logs, ReadOptions(node="{stem}"))
    if errors := [outcome.error for outcome in outcomes if outcome.error]:
        sys.exit("\n".join(errors))
    if len(workspace.sources()) > len(outcomes):
        sys.exit(f"{workspace.root} also holds an older simulation; delete it.")
    build(workspace, raw_schemas())
    truths = [json.loads((fleet.directory / "truth.json").read_bytes()) for fleet in fleets]
    planted = [row for truth in truths for row in truth["interruptions"]]
    with Warehouse.open(workspace.root) as warehouse:
        return score(planted, warehouse.rows(FOUND)), score(planted, warehouse.rows(NODE_FAILS))


def report(title: str, models: Score, baseline: Score) -> None:
    print(f"\n== {title}: {models.planted:,} simulated interruptions")
    figures = {
        name: {"found": f"{each.found:,}"} | {k: share(*v) for k, v in each.shares().items()}
        for name, each in (("fleetgauge", models), ("counting NODE_FAIL", baseline))
    }
    print(pd.DataFrame(figures).T.to_string())
    matrix = pd.Series(models.confusion()).unstack(fill_value=0).sort_index().sort_index(axis=1)
    print(matrix.rename_axis(index="true", columns="found").replace(0, ".").to_string(), flush=True)


def share(hits: int, trials: int) -> str:
    """With an exact 95% interval, which takes interruptions as independent."""
    if not trials:
        return "unknown"
    low, high = binomtest(hits, trials).proportion_ci()
    return f"{hits / trials:.3f} ({low:.3f} to {high:.3f})"


def list_cases(models: Score) -> None:
    for true in models.missed:
        print("missed:", _planted(true))
    for found in models.invented:
        print("invented:", *found.values())
    for true, found in models.misclassed:
        print("misclassed:", _planted(true), f"as {found['failure_class']} ({found['cause']})")


def _planted(true: Row) -> str:
    keys = ("cause", "failure_class", "manifestation", "recovery", "job_id", "attempt")
    return " ".join(str(true[key]) for key in (*keys, "occurred_at", "incident"))


def meets_goals(models: Score) -> bool:
    print()
    verdicts = []
    for name, (hits, trials) in models.shares().items():
        verdicts.append(trials > 0 and hits / trials >= GOALS[name])
        verdict = "met" if verdicts[-1] else "MISSED"
        print(f"{name}, with all logs: {share(hits, trials)} (goal: {GOALS[name]}) {verdict}")
    return all(verdicts)


if __name__ == "__main__":
    main()
