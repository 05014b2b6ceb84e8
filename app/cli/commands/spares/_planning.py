"""The options and helpers that the planning commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from fleetgauge.app.cli.opening import open_warehouse
from fleetgauge.warehouse import UsageError, Warehouse, Workspace

ActiveOption = Annotated[
    int | None, typer.Option("--active-gpus", metavar="N", help="The GPUs that one job needs.")
]
JobsOption = Annotated[
    list[int] | None,
    typer.Option("--job-gpus", metavar="N", help="In its place, once for each concurrent job."),
]
PlatformOption = Annotated[
    str | None, typer.Option("--platform", metavar="NAME", help="By default, gb300-nvl72.")
]
SliceOption = Annotated[
    int | None, typer.Option("--slice", metavar="GPUS", help="Another slice than the platform's.")
]
BuildingOption = Annotated[
    int | None,
    typer.Option("--building-gpus", metavar="N", help="The most GPUs that a building holds."),
]
TargetOption = Annotated[
    float | None,
    typer.Option("--target", metavar="SHARE", help="The share of time to cover; 0.99 by default."),
]
ClusterOption = Annotated[
    str | None, typer.Option("--cluster", metavar="NAME", help="Only this cluster's history.")
]
MtbiOption = Annotated[
    float | None,
    typer.Option("--mtbi", metavar="GPU_HOURS", help="Assume this many between node outages."),
]
RepairOption = Annotated[
    float | None,
    typer.Option("--repair-hours", metavar="HOURS", help="Assume this mean, with quarantine."),
]
DomainFaultsOption = Annotated[
    float | None,
    typer.Option("--domain-faults-per-year", metavar="N", help="Assume so many for each domain."),
]
DomainRepairOption = Annotated[
    float | None,
    typer.Option("--domain-repair-hours", metavar="HOURS", help="Assume this mean for a domain."),
]
IndependentOption = Annotated[
    bool, typer.Option("--independent", help="Assume no bursts, and rates known exactly.")
]


def job_sizes(active_gpus: int | None, job_gpus: list[int] | None) -> list[int]:
    if (active_gpus is None) == (not job_gpus):
        raise UsageError("Give either --active-gpus, or --job-gpus once for each job.")
    return job_gpus or [active_gpus or 0]


@contextmanager
def history_if_any(workspace: Workspace, cluster: str | None) -> Iterator[Warehouse | None]:
    """None where nothing was ingested. Data that awaits its first build is an error."""
    if cluster is None and not workspace.sources():
        yield None
        return
    with open_warehouse(workspace.root) as warehouse:
        yield warehouse
