import shlex
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.options import option
from fleetgauge.warehouse import FleetgaugeError, UsageError

if TYPE_CHECKING:
    from fleetgauge.data_samples.simulator import Simulation


def simulate(
    directory: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write the files.")],
    gpus: Annotated[int, typer.Option(help="The size of the fleet.")] = 4096,
    days: Annotated[int, typer.Option(help="How long it runs.")] = 90,
    seed: Annotated[int, typer.Option(help="The same seed gives the same files.")] = 0,
    missing_logs: Annotated[
        float, option("SHARE", "Leave out the logs of this share, 0 to 1.")
    ] = 0,
    job_gpus: Annotated[
        int | None, option("N", "One cluster, mostly of jobs of this size.")
    ] = None,
    habits: Annotated[
        str, option("NAMES", "How it is run: all, none, or names with commas.")
    ] = "all",
    without_habits: Annotated[str, option("NAMES", "Leave these habits out, with commas.")] = "",
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
) -> None:
    """Write a simulated fleet's files, and the truth behind them. No workspace is touched.

    Example: fleetgauge simulate fleet --gpus 16384 --days 30 --seed 7
    """
    left_out = _habits_in(without_habits)
    chosen = [name for name in _habits_in(habits) if name not in left_out]
    given = {"missing_logs": missing_logs, "job_gpus": job_gpus, "habits": chosen}
    simulation = simulate_with_progress(directory, gpus=gpus, days=days, seed=seed, **given)
    if as_json:
        output.print_json(asdict(simulation) | {"simulated": True})
    else:
        output.say(
            f"Simulated {simulation.gpus:,} GPUs for {days:,} days in {directory}: "
            f"{simulation.attempts:,} attempts, {simulation.faults:,} faults and "
            f"{simulation.interruptions:,} interruptions."
        )
        if simulation.habits:
            output.say(f"Its habits: {', '.join(simulation.habits)}.")
        unsuited = [name for name in chosen if name not in simulation.habits]
        if unsuited and habits != "all":
            output.say(f"The fleet or the period is too small for: {', '.join(unsuited)}.")
        output.say(f"To read it: fleetgauge ingest {shlex.quote(str(directory))}")
        if simulation.bmc_logs:
            folder = shlex.quote(str(simulation.bmc_logs[0].parent))
            output.say(f"And its BMC logs: fleetgauge ingest {folder} --node '{{stem}}'")


def _habits_in(text: str) -> list[str]:
    from fleetgauge.data_samples.simulator import HABITS

    if text == "all":
        return list(HABITS)
    names = [name.strip() for name in text.split(",") if name.strip() and text != "none"]
    if unknown := [name for name in names if name not in HABITS]:
        raise UsageError(f"There is no habit {unknown[0]!r}; choose from {', '.join(HABITS)}.")
    return names


def simulate_with_progress(directory: Path, **arguments: Any) -> "Simulation":
    from fleetgauge.data_samples import simulator

    with output.showing_progress() as progress:
        progress("Simulating a fleet")
        try:
            return simulator.simulate(directory, **arguments)
        except ValueError as error:
            raise UsageError(str(error)) from None
        except FileExistsError as error:
            raise FleetgaugeError(str(error)) from None
