"""Replays every pool of a warehouse under the chosen policies."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import groupby

from fleetgauge.analytics.capacity.occupancy import partly_recorded
from fleetgauge.analytics.capacity.pools import Pool, load_pools
from fleetgauge.analytics.rates.reliability import Note
from fleetgauge.analytics.replay.outcomes import Outcome, as_recorded, replay_pool
from fleetgauge.analytics.replay.policies import Choices, UnfitPolicyError
from fleetgauge.analytics.replay.workload import Workload, load_workloads
from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import Warehouse
from fleetgauge.warehouse.progress import Progress, silent


@dataclass(frozen=True)
class PoolReplay:
    cluster: str
    simulated: bool
    observed_from: date
    observed_to: date
    nodes: int
    node_gpus: int
    block_nodes: int | None
    jobs: int
    outages: int | None
    in_service_gpu_hours: float
    recorded: Outcome
    runs: list[Outcome]
    """The first has no topology."""


@dataclass(frozen=True)
class ReplayReport:
    pools: list[PoolReplay]
    notes: list[Note]


def replay(
    warehouse: Warehouse,
    scope: Scope | None = None,
    choices: Choices | None = None,
    progress: Progress = silent,
) -> ReplayReport:
    """The figures of `fleetgauge replay`."""
    scope, choices = scope or Scope(), choices or Choices()
    replays: list[PoolReplay] = []
    notes: list[Note] = []
    for cluster, grouped in groupby(load_pools(warehouse, scope), lambda pool: pool.cluster):
        pools = list(grouped)
        workloads, homeless = load_workloads(warehouse, pools)
        if homeless:
            message = f"Attempts left out, as their kind of node is unknown: {homeless:,}."
            notes.append(Note(cluster, "attempts_left_out", message))
        if any(workload.jobs for workload in workloads) and (
            gap := partly_recorded(warehouse, cluster, pools[0].from_day, pools[0].to_day)
        ):
            notes.append(gap)
        for pool, workload in zip(pools, workloads, strict=True):
            if workload.jobs:
                runs, refusals = _runs(pool, workload, choices, progress)
                replays.append(_described(pool, workload, runs))
                notes += [*refusals, *_doubts(pool, workload, runs)]
    if not replays:
        message = (
            "Nothing to replay in this period. It needs job records (from sacct, or a jobs table) "
            "and an inventory."
        )
        notes.append(Note(scope.cluster, "no_jobs", message))
    return ReplayReport(replays, list(dict.fromkeys(notes)))


def _runs(
    pool: Pool, workload: Workload, choices: Choices, progress: Progress
) -> tuple[list[Outcome], list[Note]]:
    runs, refusals, policies = [], [], choices.policies(pool)
    for done, policy in enumerate(policies):
        progress(f"Replaying {pool.cluster}", done, len(policies))
        try:
            runs.append(replay_pool(pool, workload.jobs, policy))
        except UnfitPolicyError as error:
            refusals.append(Note(pool.cluster, "policy_not_run", f"A run is left out, as {error}."))
    return runs, refusals


def _described(pool: Pool, workload: Workload, runs: list[Outcome]) -> PoolReplay:
    return PoolReplay(
        pool.cluster,
        pool.simulated,
        pool.from_day,
        pool.to_day,
        pool.nodes,
        pool.node_gpus,
        pool.block_nodes,
        len(workload.jobs),
        pool.outages,
        pool.in_service_gpu_hours,
        as_recorded(pool, workload),
        runs,
    )


def _doubts(pool: Pool, workload: Workload, runs: list[Outcome]) -> Iterator[Note]:
    if pool.outages is None:
        message = "It has no fault records, so no node fails and occupancy is of installed GPUs."
        yield Note(pool.cluster, "no_fault_records", message)
    if workload.undated:
        message = (
            f"Attempts with no time of submission: {workload.undated:,}. Each is submitted when it "
            "really started, so waits read too short."
        )
        yield Note(pool.cluster, "no_submit_times", message)
    if pool.block_nodes and (loose := pool.blocks.count(None)):
        message = f"Nodes in no block: {loose:,}. Each counts as a block by itself."
        yield Note(pool.cluster, "nodes_in_no_block", message)
    if never_fit := max(run.never_fit for run in runs):
        message = (
            f"Jobs too large ever to start: up to {never_fit:,} in a run. They are in no wait, "
            "which flatters that run."
        )
        yield Note(pool.cluster, "never_fit", message)
