"""One simulation, from its arguments to its files."""

import re
from dataclasses import dataclass
from pathlib import Path

from fleetgauge.data_samples.simulator import faults, formats
from fleetgauge.data_samples.simulator.clock import DAY
from fleetgauge.data_samples.simulator.drags.stragglers import FEWEST_NODES
from fleetgauge.data_samples.simulator.fleet import GB300, Cluster, build_fleet, build_one_cluster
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
from fleetgauge.data_samples.simulator.scheduler import Scheduler
from fleetgauge.data_samples.simulator.truth import tally_truth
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
    `--node {stem}`.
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
) -> Simulation:
    """Write a simulated fleet's files, and the truth behind them, into `directory`.

    `missing_logs` is the share of nodes and runs whose logs are left out. With `job_gpus`, the
    fleet is one cluster that mostly runs jobs of that size. `site` starts every name, so that
    several fleets can share a warehouse. Neither `missing_logs` nor `site` changes what happens.
    `stragglers` is how many nodes turn slow in each cluster that is large enough, and
    `routine_share` of the uneventful runs are recurring jobs that log their steps.

    The same arguments give the same bytes. Raises ValueError for an argument out of range, and
    FileExistsError where it would overwrite a file that is not from an earlier simulation.
    """
    _check_size(gpus, days, seed)
    _check_options(gpus, missing_logs, job_gpus, site)
    if not 0 <= stragglers <= FEWEST_NODES:
        raise ValueError(f"A cluster has 0 to {FEWEST_NODES} stragglers, not {stragglers}.")
    rng = stream(seed, "fleet")
    fleet = [build_one_cluster(rng, site, gpus)] if job_gpus else build_fleet(rng, site, gpus, days)
    histories = [_run(cluster, days, seed, job_gpus or 0) for cluster in fleet]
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
    }
    options = {"missing_logs": missing_logs, "job_gpus": job_gpus, "site": site}
    claim_directory(directory, arguments | options, [*inputs, *bmc_logs])
    for name, lines in (inputs | bmc_logs).items():
        write_lines(directory / name, lines)
    write_json(directory / TRUTH, tally_truth(records))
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


def _run(cluster: Cluster, days: int, seed: int, job_gpus: int) -> History:
    name = cluster.platform.name
    offenders = faults.draw_repeat_offenders(stream(seed, name, "offenders"), cluster)
    history = History(cluster, days * DAY, offenders)
    giant_nodes = -(-job_gpus // cluster.platform.gpus_per_node)
    # Separate schedulers hand out the same ids. Megatron's logs name no cluster, so the one that
    # writes them counts from elsewhere.
    first_job_id = 1_000_000 * (1 + seed % 60) + 1 if cluster.platform is GB300 else 100_001
    rng = stream(seed, name, "jobs")
    scheduler = Scheduler(rng, history, Workload(rng, cluster, first_job_id, giant_nodes))
    Operations(stream(seed, name, "operations"), history, scheduler).plan(
        [
            *faults.draw_node_faults(stream(seed, name, "node faults"), cluster, days, offenders),
            *faults.draw_shared_faults(stream(seed, name, "shared faults"), cluster, days),
        ],
        draw_maintenance(stream(seed, name, "maintenance"), cluster, days),
    )
    scheduler.run()
    return history
