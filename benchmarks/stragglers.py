"""How many planted stragglers job speeds alone find, and how often they flag a clean fleet.

The default seeds are for reporting. To work on the models, use others:

    python -m benchmarks.stragglers --first-seed 1 --fleets 6 --keep scratch --cases
"""

import argparse
import json
import shutil
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from benchmarks.attribution import share
from fleetgauge.data_samples.simulator import simulate
from fleetgauge.ingest import ingest, raw_schemas
from fleetgauge.warehouse import Warehouse, Workspace
from fleetgauge.warehouse.build.building import build

Row = dict[str, Any]

FIRST_HELD_OUT_SEED = 20_001
FLEET: dict[str, Any] = {"gpus": 4096, "days": 45, "routine_share": 1}
# No test, telemetry or fault log is ingested, nor the long logs of runs that have no like.
JOB_FILES = ("sacct.psv", "jobs.csv", "routine_steps.csv")
FEWEST_JOBS = 10
GOAL = 0.95
FOUND = "select cluster, node, started_at, last_slow_at, suspects, straggler_id from fct_stragglers"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first-seed", type=int, default=FIRST_HELD_OUT_SEED)
    parser.add_argument(
        "--fleets", type=int, default=12, help="with stragglers; twice as many without"
    )
    parser.add_argument("--keep", type=Path, help="keep the files and the warehouse in this folder")
    parser.add_argument("--cases", action="store_true", help="list every wrong answer")
    arguments = parser.parse_args()
    seeds = range(arguments.first_seed, arguments.first_seed + 3 * arguments.fleets)
    # Every third seed has one, two or three stragglers in each of its three clusters.
    planted_by_seed = {seed: 0 if seed % 3 else 1 + seed // 3 % 3 for seed in seeds}
    with tempfile.TemporaryDirectory() as scratch:
        planted, found = run(arguments.keep or Path(scratch), planted_by_seed)
    clean_sites = {f"s{seed}" for seed, count in planted_by_seed.items() if not count}
    sys.exit(not report(planted, found, clean_sites, arguments.cases))


def run(folder: Path, planted_by_seed: dict[int, int]) -> tuple[list[Row], list[Row]]:
    """What was planted and what was found. Each seed is a site of one warehouse."""
    planted: list[Row] = []
    lines: dict[str, list[str]] = defaultdict(list)
    for seed, count in planted_by_seed.items():
        fleet = simulate(folder / "fleet", seed=seed, site=f"s{seed}", stragglers=count, **FLEET)
        planted += json.loads((fleet.directory / "truth.json").read_bytes())["stragglers"]
        # One file of each kind, as every file costs an ingest a fixed time.
        for path in (each for each in fleet.inputs if each.name in JOB_FILES):
            lines[path.name] += path.read_text().splitlines(keepends=True)[bool(lines[path.name]) :]
        shutil.rmtree(fleet.directory)
    for name in JOB_FILES:
        (folder / name).write_text("".join(lines[name]))
    workspace = Workspace(folder / "workspace")
    outcomes = ingest(workspace, [folder / name for name in JOB_FILES])
    if errors := [outcome.error for outcome in outcomes if outcome.error]:
        sys.exit("\n".join(errors))
    if len(workspace.sources()) > len(outcomes):
        sys.exit(f"{workspace.root} also holds an older simulation; delete it.")
    (folder / "planted.json").write_text(json.dumps(planted))
    build(workspace, raw_schemas())
    with Warehouse.open(workspace.root) as warehouse:
        return planted, warehouse.rows(FOUND)


def report(planted: list[Row], found: list[Row], clean_sites: set[str], lists_cases: bool) -> bool:
    """A finding is a node, or a group of suspects that their jobs' speeds can't part."""
    named = [row for row in found if row["suspects"] == 1]
    due = [true for true in planted if true["recurring_attempts"] >= FEWEST_JOBS]
    missed = [true for true in due if not any(is_match(true, row) for row in named)]
    unsuspected = [true for true in missed if not any(is_match(true, row) for row in found)]
    guilty = [row for row in found if any(is_match(true, row) for true in planted)]
    findings, right = ({row["straggler_id"] for row in rows} for rows in (found, guilty))
    invented = [row for row in found if row["straggler_id"] not in right]
    flagged = clean_sites & {row["cluster"].split("-")[0] for row in found}
    figures = {
        "precision, of findings": (len(right), len(findings)),
        "recall, of findings": (len(due) - len(unsuspected), len(due)),
        "precision, named alone": (sum(row in guilty for row in named), len(named)),
        "clean fleets with no flag": (len(clean_sites) - len(flagged), len(clean_sites)),
    }
    print(f"{len(planted)} simulated stragglers, {len(due)} in at least {FEWEST_JOBS} timed jobs")
    is_met = {name: hits >= GOAL * trials > 0 for name, (hits, trials) in figures.items()}
    for name, (hits, trials) in figures.items():
        verdict = "met" if is_met[name] else "MISSED"
        print(f"{name}: {hits} of {trials}, {share(hits, trials)} (goal: {GOAL}) {verdict}")
    separable = [true not in missed for true in due if not true["twins"]]
    busy = [true for true in planted if true["attempts"] >= FEWEST_JOBS]
    busy_found = [any(is_match(true, row) for row in found) for true in busy]
    for name, hits, trials in (
        ("recall, named alone", len(due) - len(missed), len(due)),
        ("named alone, where no other node shared every job", sum(separable), len(separable)),
        (f"found, in {FEWEST_JOBS} jobs whether timed or not", sum(busy_found), len(busy)),
        ("stragglers among all nodes named or suspected", len(guilty), len(found)),
    ):
        print(f"{name}: {hits} of {trials}, {share(hits, trials)}")
    groups = [row["suspects"] for row in found if row["suspects"] > 1]
    print(f"nodes only suspected: {len(groups)}, at most {max(groups, default=0)} a group")
    for low, high in ((10, 19), (20, 39), (40, 10_000)):
        band = [true not in missed for true in due if low <= true["recurring_attempts"] <= high]
        print(f"named alone, with {low} to {high} timed jobs: {sum(band)} of {len(band)}")
    if lists_cases:
        for true in missed:
            print("missed:" if true in unsuspected else "only suspected:", *true.values())
        for row in invented:
            print("invented:", *row.values())
    return all(is_met.values())


def is_match(true: Row, found: Row) -> bool:
    """The same node, at overlapping times."""
    return bool(
        (true["cluster"], true["node"]) == (found["cluster"], found["node"])
        and true["started_at"] <= found["last_slow_at"].isoformat()
        and (true["ended_at"] or "9999") >= found["started_at"].isoformat()
    )


if __name__ == "__main__":
    main()
