"""The options and helpers that the planning commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated

import typer

from fleetgauge.app.cli.options import option
from fleetgauge.app.cli.request import Request
from fleetgauge.warehouse import UsageError, Warehouse, Workspace

ActiveOption = Annotated[int | None, option("N", "The GPUs that one job needs.", "--active-gpus")]
JobsOption = Annotated[
    list[int] | None, option("N", "In its place, once for each concurrent job.", "--job-gpus")
]
PlatformOption = Annotated[str | None, option("NAME", "By default, gb300-nvl72.", "--platform")]
SliceOption = Annotated[int | None, option("GPUS", "Another slice than the platform's.", "--slice")]
BuildingOption = Annotated[
    int | None, option("N", "The most GPUs that a building holds.", "--building-gpus")
]
TargetOption = Annotated[
    float | None, option("SHARE", "The share of time to cover; 0.99 by default.", "--target")
]


@dataclass(frozen=True)
class HistoryRequest(Request):
    cluster: Annotated[str | None, option("NAME", "Only this cluster's history.")] = None

    @contextmanager
    def open_if_any(self) -> Iterator[Warehouse | None]:
        """None where nothing was ingested. Data that awaits its first build is an error."""
        if self.cluster is None and not Workspace(self.workspace).sources():
            yield None
            return
        with self.open() as warehouse:
            yield warehouse


@dataclass(frozen=True)
class Assumed:
    """Its fields are those of `spares.Assumptions`."""

    mtbi_gpu_hours: Annotated[
        float | None, option("GPU_HOURS", "Assume this many between node outages.", "--mtbi")
    ] = None
    repair_hours: Annotated[
        float | None, option("HOURS", "Assume this mean, with quarantine.", "--repair-hours")
    ] = None
    domain_faults_per_year: Annotated[
        float | None, option("N", "Assume so many for each domain.")
    ] = None
    domain_repair_hours: Annotated[
        float | None, option("HOURS", "Assume this mean for a domain.")
    ] = None
    independent: Annotated[
        bool, typer.Option("--independent", help="Assume no bursts, and rates known exactly.")
    ] = False


def job_sizes(active_gpus: int | None, job_gpus: list[int] | None) -> list[int]:
    if (active_gpus is None) == (not job_gpus):
        raise UsageError("Give either --active-gpus, or --job-gpus once for each job.")
    return job_gpus or [active_gpus or 0]
