from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from fleetgauge.app.cli import output
from fleetgauge.app.cli.opening import open_warehouse
from fleetgauge.app.cli.parameters import (
    DEFAULT_WORKSPACE,
    ClusterOption,
    JsonOption,
    WorkspaceOption,
)
from fleetgauge.warehouse import UsageError, Workspace

if TYPE_CHECKING:
    from fleetgauge.analytics.firmware import Wave

_MOST_RACKS_SHOWN = 8


def plan(
    candidate_mtbi: Annotated[
        float | None, typer.Option(metavar="GPU-HOURS", help="An MTBI to detect, better or worse.")
    ] = None,
    baseline_mtbi: Annotated[
        float | None, typer.Option(metavar="GPU-HOURS", help="By default, the fleet's.")
    ] = None,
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
    platform: Annotated[str | None, typer.Option(metavar="NAME", help="Only its racks.")] = None,
    cluster: ClusterOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Size a canary, and draw its racks at random.

    Example: fleetgauge firmware plan --baseline-mtbi 47000 --candidate-mtbi 54000 --gpus 400000
    """
    from fleetgauge.analytics import firmware
    from fleetgauge.app.wording import canary as canary_wording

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
    if as_json:
        more = {"seed": seed, "simulated": fleet.simulated, "waves": [asdict(w) for w in waves]}
        output.print_json(asdict(canary) | more)
        return
    output.say_if_simulated(fleet.simulated)
    output.say(canary_wording.answer(canary, days), "bold")
    output.say()
    output.print_facts(canary_wording.facts(canary))
    if waves:
        output.say()
        output.print_table(("Wave", "Day", "Racks", "GPUs", "Which"), map(_wave_row, waves))
        output.say("\n--json lists every rack. Start the last wave once `compare` says proceed.")


def _wave_row(wave: Wave) -> tuple[object, ...]:
    names = ", ".join(rack.name for rack in wave.racks[:_MOST_RACKS_SHOWN])
    names += ", …" * (len(wave.racks) > _MOST_RACKS_SHOWN)
    return wave.name, f"{wave.starts_on_day:,}", f"{len(wave.racks):,}", f"{wave.gpus:,}", names
