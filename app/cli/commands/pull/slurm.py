from datetime import UTC, datetime, time
from typing import Annotated

from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.commands.ingest import report_and_build
from fleetgauge.app.cli.options import option
from fleetgauge.warehouse import Workspace


def slurm(
    first_day: options.From = None,
    cluster: Annotated[
        str | None, option("NAME", "Slurm's name for it, if not the local one.", "--cluster")
    ] = None,
    no_build: options.NoBuild = False,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
) -> None:
    """Export jobs, node events and nodes from Slurm, from where the last pull ended, and build.

    Example: fleetgauge pull slurm --from 2026-01-01
    """
    from fleetgauge.ingest.pull.slurm import pull_slurm

    since = datetime.combine(first_day, time(), UTC) if first_day else None
    with output.showing_progress() as progress:
        pulled = pull_slurm(Workspace(workspace), since=since, cluster=cluster, progress=progress)
    report_and_build(pulled.outcomes, workspace, as_json=as_json, no_build=no_build)
