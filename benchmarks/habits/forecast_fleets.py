"""Invented fleets of 2,048 GPUs in 8 jobs, with the true incident rate for a job of any size."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from benchmarks.habits.tables import Tables

DAYS, JOBS, JOB_NODES, NODE_GPUS = 180, 8, 32, 8
JOB_GPUS = JOB_NODES * NODE_GPUS
GPU_HOURS_PER_FAULT = 50_000
_MINUTE = 1 / 1440
_OFF_BUS = "GPU has fallen off the bus"


@dataclass(frozen=True)
class Habit:
    shared: str | None = None
    """How the records show an outage that comes every 4 days: see `_shared_rows`."""
    early_rate: float = 1
    """Of node faults in the first 60 days, over their rate afterwards."""
    crash_loops: bool = False

    def incidents_per_day(self, gpus: int) -> float:
        # A pod holds two jobs. A larger job spans several pods, and meets the outages of each.
        pods = max(gpus / (2 * JOB_GPUS), 1) / (JOBS / 2)
        shared = {None: 0, "pod": pods / 4}.get(self.shared, 1 / 4)
        return gpus * 24 / GPU_HOURS_PER_FAULT + shared


HABITS = {
    "none": Habit(),
    "a shared file system": Habit("filesystem"),
    "the same, listed for each node": Habit("mounts"),
    "controller blips, known only from NODE_FAIL": Habit("blip"),
    "pod-wide outages": Habit("pod"),
    "crash loops on bad nodes": Habit(crash_loops=True),
    "bring-up": Habit(early_rate=4),
    "a lasting turn for the worse": Habit(early_rate=0.25),
}


def add_fleet(tables: Tables, cluster: str, habit: Habit, seed: int) -> None:
    rng = np.random.default_rng(seed)
    nodes = np.array([f"{cluster}n{n}" for n in range(JOBS * JOB_NODES)])
    stops: list[list[float]] = [[] for _ in range(JOBS)]
    faults: list[dict[str, object]] = []
    for first, last, factor in ((0, 60, habit.early_rate), (60, DAYS, 1)):
        mean = factor * (last - first) * 24 * JOBS * JOB_GPUS / GPU_HOURS_PER_FAULT
        for day in rng.uniform(first, last, rng.poisson(mean)):
            node = rng.integers(len(nodes))
            tries = 8 if habit.crash_loops and rng.random() < 0.2 else 1
            for at in day + 20 * _MINUTE * np.arange(tries):
                faults.append({"node": nodes[node], "started_at": at, "description": _OFF_BUS})
                stops[node // JOB_NODES].append(at)
    for day in rng.uniform(0, DAYS, rng.poisson(DAYS / 4) if habit.shared else 0):
        pod = rng.integers(JOBS // 2)
        faults += [row | {"started_at": day} for row in _shared_rows(habit, cluster, nodes, pod)]
        for job in (2 * pod, 2 * pod + 1) if habit.shared == "pod" else range(JOBS):
            stops[job].append(day)
    pods = [f"{cluster}p{n // (2 * JOB_NODES)}" for n in range(len(nodes))]
    tables.add("inventory", cluster, pd.DataFrame({"node": nodes, "gpus": NODE_GPUS, "pod": pods}))
    listed = pd.DataFrame(faults)
    tables.add("faults", cluster, listed.assign(ended_at=listed["started_at"] + _MINUTE))
    for job, days in enumerate(stops):
        ends = np.sort([day + _MINUTE / 2 for day in days if day < DAYS - 1])
        ends = ends[np.diff(ends, prepend=-1) > 3 * _MINUTE]
        attempts = {
            "job_id": [f"{job}x{n}" for n in range(len(ends) + 1)],
            "started_at": np.append(0, ends + 2 * _MINUTE),
            "ended_at": np.append(ends, DAYS),
            "state": ["NODE_FAIL"] * len(ends) + ["COMPLETED"],
            "gpus": JOB_GPUS,
            "nodes": f"{cluster}n[{job * JOB_NODES}-{(job + 1) * JOB_NODES - 1}]",
        }
        tables.add("jobs", cluster, pd.DataFrame(attempts))


def _shared_rows(habit: Habit, cluster: str, nodes: np.ndarray, pod: int) -> list[dict[str, str]]:
    match habit.shared:
        case "filesystem":
            return [{"filesystem": "lustre", "description": "MDS failover"}]
        case "mounts":
            return [{"node": node, "description": "Lustre not mounted"} for node in nodes[::4]]
        case "pod":
            return [{"node": f"{cluster}p{pod}", "description": "CDU pump failure"}]
    return []
