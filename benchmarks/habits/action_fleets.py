"""Invented fleets of 64 nodes over 120 days, each with one habit, and with an offender or none."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from benchmarks.habits.tables import Tables

DAYS, NODES, JOB_NODES, JOB_DAYS = 120, 64, 8, 4
FAULTS_A_DAY, OFFENDER_FAULTS_A_DAY = 0.006, 0.12
HARDWARE = ("GPU has fallen off the bus", "HBM double bit error", "DIMM failure", "NIC lost")
OFFENDER, DECOY = 0, 40
"""The node that fails too often, if any does, and the sound one that a habit makes look bad."""
HABITS = (
    "none",
    "no job records",
    "repairs that don't hold",
    "uneven load",
    "faults with no cause",
    "software faults",
    "a lost mount",
    "a rack's power",
    "a link that flapped",
    "a swapped tray",
    "a cure that isn't recorded",
    "a retired node",
    "resets that we advised",
)
_AILING_AT_FIRST = {
    "a swapped tray": (90, 115),
    "a cure that isn't recorded": (50, 80),
    "a retired node": (105, 119),
}


@dataclass
class Fleet:
    cluster: str
    habit: str
    has_offender: bool
    rng: np.random.Generator
    faults: list[tuple[str, float, float, str]] = field(default_factory=list)
    jobs: list[tuple[float, float, str, str]] = field(default_factory=list)
    decoy_ails_until: float = 0

    def name(self, node: int) -> str:
        return f"{self.cluster}-{node:02}"

    @property
    def is_offender_out(self) -> bool:
        return any(node == self.name(OFFENDER) and np.isnan(end) for node, _, end, _ in self.faults)

    def fail(self, node: int, start: float, hours: float, description: str) -> None:
        end = start + hours / 24
        self.faults.append((self.name(node), start, end if end < DAYS else np.nan, description))


def add_fleet(tables: Tables, cluster: str, habit: str, seed: int, *, has_offender: bool) -> Fleet:
    fleet = Fleet(cluster, habit, has_offender, np.random.default_rng(seed))
    if habit in _AILING_AT_FIRST:
        fleet.decoy_ails_until = fleet.rng.uniform(*_AILING_AT_FIRST[habit])
    for first in range(0, NODES, JOB_NODES):
        _run_jobs(fleet, np.arange(first, first + JOB_NODES))
    _add_noise(fleet)
    _write(fleet, tables)
    return fleet


def _busy_share(fleet: Fleet, nodes: np.ndarray) -> float:
    if fleet.habit != "uneven load" or DECOY in nodes:
        return 1
    return 0.25 if OFFENDER in nodes else 0.1


def _rates(fleet: Fleet, nodes: np.ndarray, day: float) -> np.ndarray:
    """Faults a day at work. An idle node doesn't fail."""
    rates = np.full(len(nodes), FAULTS_A_DAY)
    rates[(nodes == OFFENDER) & fleet.has_offender] = OFFENDER_FAULTS_A_DAY
    rates[(nodes == DECOY) & (day < fleet.decoy_ails_until)] = OFFENDER_FAULTS_A_DAY
    if fleet.habit == "a retired node" and day >= fleet.decoy_ails_until:
        rates[nodes == DECOY] = 0
    # Under an uneven load the fleet has about as many faults, in fewer hours.
    return rates * (4 if fleet.habit == "uneven load" else 1)


def _run_jobs(fleet: Fleet, nodes: np.ndarray) -> None:
    """One job after another on the same nodes. A fault stops it until the node is back."""
    rng, day = fleet.rng, 0.0
    busy, botched = _busy_share(fleet, nodes), np.zeros(len(nodes), dtype=bool)
    job_days = JOB_DAYS if busy == 1 else 1
    hosts = f"{fleet.cluster}-[{nodes[0]:02}-{nodes[-1]:02}]"
    while day < DAYS:
        rates = np.where(botched, 0.7, _rates(fleet, nodes, day))
        waits = rng.exponential(size=len(nodes)) / np.maximum(rates, 1e-9)
        first = int(waits.argmin())
        end = min(day + min(waits[first], job_days), DAYS - 0.001)
        has_failed = day + waits[first] <= end
        if end > day:
            fleet.jobs.append((day, end, "NODE_FAIL" if has_failed else "COMPLETED", hosts))
        hours = rng.lognormal(np.log(8), 0.8) if has_failed else 0
        if has_failed:
            is_unknown = fleet.habit == "faults with no cause" and rng.random() < 0.45
            cause = "Not responding" if is_unknown else str(rng.choice(HARDWARE))
            fleet.fail(nodes[first], end, hours, cause)
            botched[first] = fleet.habit == "repairs that don't hold" and rng.random() < 0.3
        day = end + hours / 24 + max(end - day, 0) * (1 / busy - 1) + 0.002


def _add_noise(fleet: Fleet) -> None:
    """Records that count against a node, though nothing is wrong with its hardware now."""
    rng = fleet.rng
    days = np.sort(rng.uniform(0, DAYS - 1, 12))
    often = {
        "software faults": "epilog failed",
        "a lost mount": "NHC: /scratch not mounted",
        "resets that we advised": "fleetgauge: reset: Xid 119 calls for a reset",
    }
    if fleet.habit in often:
        for day in days:
            fleet.fail(DECOY, day, 2, often[fleet.habit])
    elif fleet.habit == "a rack's power":
        for day in days:
            for node in range(DECOY, DECOY + JOB_NODES):
                fleet.fail(node, day + rng.uniform(0, 0.003), 3, "power loss")
    elif fleet.habit == "a link that flapped":
        for day in rng.uniform(95, 117) + np.cumsum(rng.uniform(0.005, 0.02, 40)):
            fleet.fail(DECOY, day, 0.08, "NHC: IB link down")


def _write(fleet: Fleet, tables: Tables) -> None:
    cluster, nodes = fleet.cluster, np.arange(NODES)
    is_retired = (nodes == DECOY) & (fleet.habit == "a retired node")
    inventory = {
        "node": [fleet.name(node) for node in nodes],
        "gpus": 8,
        "rack": [f"{cluster}-r{node // JOB_NODES}" for node in nodes],
        "in_service_to": np.where(is_retired, fleet.decoy_ails_until, np.nan),
    }
    tables.add("inventory", cluster, pd.DataFrame(inventory))
    # Planned work on the first and last days says how long the fault records run.
    for day in (0, DAYS - 0.1):
        fleet.fail(NODES - 1, day, 0.1, "scheduled maintenance")
    columns = ["node", "started_at", "ended_at", "description"]
    tables.add("faults", cluster, pd.DataFrame(fleet.faults, columns=columns))
    if fleet.habit != "no job records":
        jobs = pd.DataFrame(fleet.jobs, columns=["started_at", "ended_at", "state", "nodes"])
        tables.add("jobs", cluster, jobs.assign(job_id=jobs.index + 1, gpus=8 * JOB_NODES))
    if fleet.habit == "a swapped tray":
        swap = {
            "node": [fleet.name(DECOY)],
            "part": "tray",
            "repaired_at": fleet.decoy_ails_until,
            "serial_out": f"{cluster}-old",
            "serial_in": f"{cluster}-new",
        }
        tables.add("repairs", cluster, pd.DataFrame(swap))
