"""One simulation, from its arguments to its files."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from fleetgauge.data_samples.simulator import faults, formats
from fleetgauge.data_samples.simulator.clock import DAY
from fleetgauge.data_samples.simulator.fleet import GB300, Cluster, build_fleet, build_one_cluster
from fleetgauge.data_samples.simulator.habits import HABITS, habits_of
from fleetgauge.data_samples.simulator.hazard import Hazard
from fleetgauge.data_samples.simulator.history import History
from fleetgauge.data_samples.simulator.maintenance import draw_maintenance
from fleetgauge.data_samples.simulator.operations import Operations
from fleetgauge.data_samples.simulator.output_directory import (
    TRUTH,
    claim_directory,
    write_json,
    write_lines,
)
from fleetgauge.data_samples.simulator.records import Records, stream
from fleetgauge.data_samples.simulator.routines import ROUTINE_SHARE
from fleetgauge.data_samples.simulator.scenario import Scenario
from fleetgauge.data_samples.simulator.scheduler import Scheduler
from fleetgauge.data_samples.simulator.slowdowns.stragglers import FEWEST_NODES
from fleetgauge.data_samples.simulator.truth import Outcome, tally_truth
from fleetgauge.data_samples.simulator.workload import GIANT_SHARE, Workload

MIN_GPUS = 16
MAX_GPUS = 1_000_000
MAX_DAYS = 1_000
# The whole history is held in memory.
MAX_GPU_DAYS = 100_000_000


@dataclass(frozen=True)
class Simulation:
    """What was written. `gpus` is the number built, and `faults` leaves out planned maintenance.

    `inputs` need no option of `ingest`. Each of `bmc_logs` is named for its node, and so needs
    `--node {stem}`. `habits` are those that the fleet was large enough for.
    """

    directory: Path
    inputs: tuple[Path, ...]
    bmc_logs: tuple[Path, ...]
    gpus: int
    nodes: int
    days: int
    seed: int
    attempts: int
    faults: int
    interruptions: int
    habits: tuple[str, ...]


def simulate(
    directory: Path,
    *,
    gpus: int = 4096,
    days: int = 90,
    seed: int = 0,
    missing_logs: float = 0,
    job_gpus: int | None = None,
    site: str = "sim",
    stragglers: int = 1,
    routine_share: float = ROUTINE_SHARE,
    habits: Collection[str] = HABITS,
) -> Simulation:
    """Write a simulated fleet's files, and the truth behind them, into `directory`.

    `missing_logs` is the share of nodes and runs whose logs are left out. With `job_gpus`, the
    fleet is one cluster that mostly runs jobs of that size. `site` starts every name, so that
    several fleets can share a warehouse. Neither `missing_logs` nor `site` changes what happens.
    `stragglers` is how many nodes turn slow in each cluster that is large enough, and
    `routine_share` of the uneventful runs are recurring jobs that log their steps. `habits` names
    those of `HABITS` that the fleet may have.

    The same arguments give the same bytes. Raises ValueError for an argument out of range, and
    FileExistsError where it would overwrite a file that is not from an earlier simulation.
    """
    _check_size(gpus, days, seed)
    _check_options(gpus, missing_logs, job_gpus, site)
    if not 0 <= stragglers <= FEWEST_NODES:
        raise ValueError(f"A cluster has 0 to {FEWEST_NODES} stragglers, not {stragglers}.")
    if unknown := sorted(set(habits) - set(HABITS)):
        raise ValueError(f"There is no habit {unknown[0]!r}; choose from {', '.join(HABITS)}.")
    rng = stream(seed, "fleet")
    fleet = [build_one_cluster(rng, site, gpus)] if job_gpus else build_fleet(rng, site, gpus, days)
    outcomes = [_run(cluster, gpus, days, seed, job_gpus or 0, habits) for cluster in fleet]
    histories = [outcome.history for outcome in outcomes]
    had = {habit.name for outcome in outcomes for habit in outcome.habits}
    names = tuple(name for name in HABITS if name in had)
    records = [
        Records(history, seed, missing_logs, stragglers, routine_share) for history in histories
    ]
    inputs, bmc_logs = formats.exports(records), formats.bmc_exports(records)
    arguments: dict[str, object] = {
        "gpus": gpus,
        "days": days,
        "seed": seed,
        "stragglers": stragglers,
        "routine_share": routine_share,
        "habits": names,
    }
    options = {"missing_logs": missing_logs, "job_gpus": job_gpus, "site": site}
    claim_directory(directory, arguments | options, [*inputs, *bmc_logs])
    for name, lines in (inputs | bmc_logs).items():
        write_lines(directory / name, lines)
    write_json(directory / TRUTH, tally_truth(records, outcomes))
    return Simulation(
        directory=directory,
        inputs=tuple(directory / name for name in inputs),
        bmc_logs=tuple(directory / name for name in bmc_logs),
        gpus=sum(cluster.gpus for cluster in fleet),
        nodes=sum(len(cluster.nodes) for cluster in fleet),
        days=days,
        seed=seed,
        attempts=sum(len(each.attempts) for each in histories),
        faults=sum(len(each.faults) for each in histories),
        interruptions=sum(len(each.interruptions) for each in histories),
        habits=names,
    )


def _check_size(gpus: int, days: int, seed: int) -> None:
    if not MIN_GPUS <= gpus <= MAX_GPUS:
        raise ValueError(f"A simulated fleet has {MIN_GPUS} to {MAX_GPUS:,} GPUs, not {gpus:,}.")
    if not 1 <= days <= MAX_DAYS:
        raise ValueError(f"A simulation lasts 1 to {MAX_DAYS:,} days, not {days:,}.")
    if seed < 0:
        raise ValueError(f"The seed must be 0 or more, not {seed}.")
    if gpus * days > MAX_GPU_DAYS:
        raise ValueError(
            f"A simulation covers at most {MAX_GPU_DAYS:,} GPU-days, "
            f"so {gpus:,} GPUs can run for {MAX_GPU_DAYS // gpus:,} days, not {days:,}."
        )


def _check_options(gpus: int, missing_logs: float, job_gpus: int | None, site: str) -> None:
    if not 0 <= missing_logs <= 1:
        raise ValueError(f"The share of missing logs is from 0 to 1, not {missing_logs}.")
    if job_gpus is not None and not 1 <= job_gpus <= gpus * GIANT_SHARE:
        raise ValueError(
            f"A job holds from 1 GPU to {GIANT_SHARE:.0%} of the fleet, which is "
            f"{int(gpus * GIANT_SHARE):,} of {gpus:,} GPUs, not {job_gpus:,}."
        )
    if not re.fullmatch("[a-z][a-z0-9]{0,19}", site):
        raise ValueError(f"A site's name is up to 20 small letters and digits, not {site!r}.")


def _run(
    cluster: Cluster, gpus: int, days: int, seed: int, job_gpus: int, chosen: Collection[str]
) -> Outcome:
    name = cluster.platform.name
    scenario = Scenario(cluster, days, fleet_gpus=gpus, job_gpus=job_gpus)
    habits = habits_of(scenario, chosen, seed)
    for habit in habits:
        habit.arrange()
    cluster, rollouts = scenario.cluster, list(scenario.rollouts.values())
    offenders = faults.draw_repeat_offenders(stream(seed, name, "offenders"), cluster)
    history = History(cluster, days * DAY, offenders, rollouts)
    giant_nodes = -(-job_gpus // cluster.platform.gpus_per_node)
    # Separate schedulers hand out the same ids. Megatron's logs name no cluster, so the one that
    # writes them counts from elsewhere.
    first_job_id = 1_000_000 * (1 + seed % 60) + 1 if cluster.platform is GB300 else 100_001
    rng = stream(seed, name, "jobs")
    pretraining = scenario.pretraining_nodes
    workload = Workload(rng, cluster, first_job_id, pretraining or giant_nodes, bool(pretraining))
    scheduler, hazard = Scheduler(rng, history, workload), Hazard(scenario)
    operations = Operations(stream(seed, name, "operations"), history, scheduler, hazard)
    rng = stream(seed, name, "node faults")
    operations.plan(
        [
            *faults.draw_node_faults(rng, cluster, days, offenders, hazard.draw_scale),
            *faults.draw_shared_faults(stream(seed, name, "shared faults"), cluster, days),
        ],
        draw_maintenance(stream(seed, name, "maintenance"), cluster, days, rollouts),
    )
    for habit in habits:
        habit.act(operations)
    scheduler.run()
    return Outcome(history, hazard, habits)
