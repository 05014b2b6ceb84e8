"""Replays invented jobs and outages, and compares the time taken with the time replayed.

    python -m benchmarks.replay [--jobs 15000] [--nodes 5000] [--days 7] [--load 1.1]

It times the whole `replay` command, which runs five policies, and then the model alone under each.
At a load over 1 the queue grows all week, which is the slow case for backfill.
"""

import argparse
import csv
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

from benchmarks.measure import FLEETGAUGE, judge, measure
from fleetgauge.analytics import Scope
from fleetgauge.analytics.capacity.pools import load_pools
from fleetgauge.analytics.replay import Choices, Policy
from fleetgauge.analytics.replay.outcomes import replay_pool
from fleetgauge.analytics.replay.workload import load_workloads
from fleetgauge.app.topics.capacity.replay import policy_name
from fleetgauge.warehouse import Warehouse

START = datetime(2026, 3, 2)
NODE_GPUS, BLOCK_NODES = 4, 18
WEIGHT_BY_NODES = {1: 40, 2: 14, 4: 14, 8: 12, 16: 11, 32: 5, 64: 2.5, 128: 1, 512: 0.3}
FAULTS_PER_NODE_DAY = 0.01


def write_fleet(folder: Path, jobs: int, nodes: int, days: int, load: float) -> list[Path]:
    random, period_s = Random(0), days * 86_400

    def at(seconds: float) -> datetime:
        return START + timedelta(seconds=round(seconds))

    sizes = random.choices(list(WEIGHT_BY_NODES), list(WEIGHT_BY_NODES.values()), k=jobs)
    shapes = [(size, random.lognormvariate(0, 1)) for size in sizes]
    unit_s = load * nodes * period_s / sum(size * length for size, length in shapes)
    tables: dict[str, list[dict[str, object]]] = {"inventory": [], "jobs": [], "faults": []}
    for node in range(nodes):
        tables["inventory"].append(
            {"node": f"n{node}", "gpus": NODE_GPUS, "domain": f"b{node // BLOCK_NODES}"}
        )
    for number, (size, length) in enumerate(shapes):
        submitted_s = random.uniform(0, period_s - 1)
        tables["jobs"].append(
            {
                "job_id": number,
                "submitted_at": at(submitted_s),
                "started_at": at(submitted_s),
                "ended_at": at(submitted_s + length * unit_s),
                "state": "COMPLETED",
                "gpus": size * NODE_GPUS,
            }
        )
    for _ in range(round(FAULTS_PER_NODE_DAY * nodes * days)):
        started_s = random.uniform(0, period_s)
        tables["faults"].append(
            {
                "node": f"n{random.randrange(nodes)}",
                "started_at": at(started_s),
                "ended_at": at(started_s + random.expovariate(1 / 86_400)),
            }
        )
    for name, rows in tables.items():
        with (folder / f"{name}.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
    return [folder / f"{name}.csv" for name in tables]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=15_000)
    parser.add_argument("--nodes", type=int, default=5_000)
    parser.add_argument("--days", type=int, default=7)
    parser.add_argument("--load", type=float, default=1.1, help="work asked for ÷ the fleet's")
    arguments = parser.parse_args()
    to_day = START.date() + timedelta(days=arguments.days)
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Path(scratch) / "workspace"
        files = write_fleet(Path(scratch), **vars(arguments))
        measure([FLEETGAUGE, "ingest", *files, "--workspace", workspace])
        command = measure([FLEETGAUGE, "replay", "--to", to_day, "--workspace", workspace])
        with Warehouse.open(workspace) as warehouse:
            (pool,) = load_pools(warehouse, Scope(to_day=to_day))
            (workload,), _ = load_workloads(warehouse, [pool])
    if len(workload.jobs) != arguments.jobs:
        sys.exit(f"It replayed {len(workload.jobs):,} jobs, which is wrong.")
    print(f"{len(workload.jobs):,} jobs, {pool.outages:,} outages. The whole command: {command}")
    slowest_s = 0.0
    for policy in [*Choices().policies(pool), Policy(spare_nodes=2, spare_blocks=2)]:
        started = time.process_time()
        outcome = replay_pool(pool, workload.jobs, policy)
        seconds = time.process_time() - started
        slowest_s = max(slowest_s, seconds)
        print(
            f"{policy_name(policy)}: {seconds:.2f} s of CPU, occupancy "
            f"{outcome.occupancy:.1%}, {outcome.waiting_at_end:,} waiting at the end"
        )
    speeds = {"the whole command": command.seconds, "the slowest policy": slowest_s}
    verdicts = [
        judge(f"times real time, {what}", pool.duration_s / seconds, at_least=10_000)
        for what, seconds in speeds.items()
    ]
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
