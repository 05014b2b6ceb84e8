from typing import Annotated

import typer

from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.commands.build import build_with_progress
from fleetgauge.app.cli.commands.dashboard import dashboard
from fleetgauge.app.cli.commands.review import review_last_week
from fleetgauge.app.cli.commands.simulate import simulate_with_progress
from fleetgauge.app.cli.commands.status import status
from fleetgauge.app.cli.request import PlatformRequest
from fleetgauge.warehouse import FleetgaugeError, Workspace, WorkspaceError
from fleetgauge.warehouse.store import raw_store

# Enough faults to show the effects that the simulator plants, and few enough jobs to be quick.
GPUS = 12_288
DAYS = 63


def demo(
    no_serve: Annotated[
        bool, typer.Option("--no-serve", help="Stop before the dashboard.")
    ] = False,
    port: options.Port = None,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
) -> None:
    """Simulate a fleet, write its review and open the dashboard. It needs no input or network.

    Example: fleetgauge demo
    """
    from fleetgauge.ingest import raw_schemas
    from fleetgauge.warehouse.build.compiling_ahead import compiling_ahead

    folder = Workspace(workspace)
    if not all(source.simulated for source in folder.sources()):
        raise WorkspaceError(
            f"{folder.root} holds real data, which the demo must not mix with; name another "
            "folder, as in --workspace demo-workspace."
        )
    folder.create()
    with compiling_ahead(folder, raw_schemas()):
        _ingest_simulation(folder)
        build_with_progress(workspace)
    status(PlatformRequest(workspace=workspace, as_json=as_json))
    review_last_week(workspace)
    if not no_serve:
        dashboard(port=port, workspace=workspace)


def _ingest_simulation(folder: Workspace) -> None:
    from fleetgauge.ingest import ReadOptions, ingest

    with folder.lock():
        simulation = simulate_with_progress(folder.root / "simulated", gpus=GPUS, days=DAYS)
        with output.showing_progress() as progress:
            outcomes = ingest(folder, simulation.inputs, progress=progress)
            by_name = ReadOptions(node="{stem}")
            outcomes += ingest(folder, simulation.bmc_logs, by_name, progress=progress)
        if error := next(filter(None, (outcome.error for outcome in outcomes)), None):
            raise FleetgaugeError(error)
        # What another release's demo simulated would overlap this fleet.
        current = {outcome.source.source_id for outcome in outcomes if outcome.source}
        for source in folder.sources():
            if source.source_id not in current and source.path.startswith(f"{folder.root}/"):
                raw_store.forget(folder, source.source_id)
