from dataclasses import asdict
from typing import Annotated

import typer

from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.opening import open_warehouse
from fleetgauge.app.cli.options import option
from fleetgauge.warehouse import UsageError, Workspace


def plan(
    candidate_mtbi: Annotated[
        float | None, option("GPU-HOURS", "An MTBI to detect, better or worse.")
    ] = None,
    baseline_mtbi: Annotated[float | None, option("GPU-HOURS", "By default, the fleet's.")] = None,
    gpus: Annotated[
        int | None, typer.Option(help="Plan for so many GPUs, with no workspace and no waves.")
    ] = None,
    days: Annotated[int, typer.Option(help="How long the canary may run.")] = 90,
    canary_share: Annotated[
        float | None, typer.Option(help="Fix the canary's share, and find its length.")
    ] = None,
    power: Annotated[float, typer.Option(help="The chance of detecting the change.")] = 0.8,
    dispersion: Annotated[
        float | None,
        typer.Option(help="The variance of counts over their mean. By default, the fleet's."),
    ] = None,
    margin: Annotated[float, typer.Option(help="The rise in incidents that is tolerable.")] = 0.1,
    seed: Annotated[int, typer.Option(help="Another seed draws other racks.")] = 0,
    platform: Annotated[str | None, option("NAME", "Only its racks.")] = None,
    cluster: options.Cluster = None,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
) -> None:
    """Size a canary, and draw its racks at random.

    Example: fleetgauge firmware plan --baseline-mtbi 47000 --candidate-mtbi 54000 --gpus 400000
    """
    from fleetgauge.analytics import firmware
    from fleetgauge.app.topics.firmware import plan as topic

    if gpus is None:
        with open_warehouse(workspace) as warehouse:
            fleet = firmware.load_fleet(warehouse, cluster, platform)
    elif baseline_mtbi is None or platform or cluster:
        raise UsageError("--gpus needs --baseline-mtbi, and takes no --platform or --cluster.")
    else:
        bursts = Workspace(workspace).settings().review.burst_factor
        fleet = firmware.Fleet(gpus, dispersion=bursts)
    baseline_mtbi = fleet.mtbi if baseline_mtbi is None else baseline_mtbi
    if baseline_mtbi is None:
        raise UsageError("No incident is on record to give an MTBI; give --baseline-mtbi.")
    canary = firmware.size_canary(
        fleet.gpus,
        baseline_mtbi,
        candidate_mtbi,
        days=days,
        share=canary_share,
        power=power,
        dispersion=fleet.dispersion if dispersion is None else dispersion,
        margin=margin,
        occupancy=fleet.occupancy,
    )
    waves = firmware.draw_waves(fleet.racks, canary, seed)
    document = asdict(canary) | {"seed": seed, "simulated": fleet.simulated, "waves": waves}
    blocks = topic.blocks(canary, waves, days)
    output.answer(blocks, document, as_json=as_json, simulated=fleet.simulated)
