from dataclasses import asdict
from typing import Annotated

import typer

from fleetgauge.analytics import Scope
from fleetgauge.app import wording
from fleetgauge.app.cli import output
from fleetgauge.app.cli.commands.spares import _planning as planning
from fleetgauge.app.cli.opening import open_warehouse
from fleetgauge.app.cli.parameters import (
    DEFAULT_WORKSPACE,
    FromOption,
    JsonOption,
    ToOption,
    WorkspaceOption,
)
from fleetgauge.app.wording import spares as spares_wording
from fleetgauge.warehouse import FleetgaugeError


def backtest(
    target: planning.TargetOption = None,
    history_days: Annotated[
        int, typer.Option(metavar="DAYS", help="The history behind the first plan.")
    ] = 90,
    step_days: Annotated[
        int, typer.Option(metavar="DAYS", help="How long each plan is scored for.")
    ] = 30,
    from_day: FromOption = None,
    to_day: ToOption = None,
    cluster: planning.ClusterOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Plan on the past alone, score on what followed, and repeat.

    Example: fleetgauge spares backtest --target 0.99
    """
    from fleetgauge.analytics import spares
    from fleetgauge.analytics.spares.evidence import NO_HISTORY, data_notes

    scope = Scope(from_day, to_day, cluster)
    with open_warehouse(workspace) as warehouse:
        notes = data_notes(warehouse, scope)
        history = spares.load_history(warehouse, scope)
    if history is None:
        raise FleetgaugeError(NO_HISTORY)
    found = spares.backtest(history, target, history_days, step_days)
    if found.skipped_windows:
        skipped = wording.counted(found.skipped_windows, "window")
        notes.append(f"{skipped} had too little history to plan on, and went unscored.")
    if found.lost_nodes:
        lost = wording.counted(found.lost_nodes, "scrapped node")
        notes.append(f"The scores leave out {lost}: a loss is replaced, and not covered.")
    if as_json:
        output.print_json(asdict(found) | {"notes": notes})
    else:
        planning.lead_with(
            f"Plans for {spares_wording.goal(found.target)} covered "
            f"{wording.percent(found.coverage)} of {found.days:,.0f} days, with "
            f"{found.mean_spare_nodes:,.1f} spare nodes on average.",
            simulated=found.simulated,
        )
        output.print_table(*spares_wording.score_table(found))
        output.say(
            f"Pinball loss: a node short costs {found.target:g} and an idle spare "
            f"{1 - found.target:g}, so lower is better."
        )
        output.say()
        plans = ("Spares", "Covered", "Independent", "Covered", "Trailing", "Covered")
        output.print_table(
            ("From", "Days", "Most down", *plans),
            (
                (
                    window.from_day,
                    f"{window.days:,.0f}",
                    f"{window.most_nodes_down:,}",
                    f"{window.spare_nodes:,}",
                    wording.percent(window.coverage),
                    f"{window.independent_spare_nodes:,}",
                    wording.percent(window.independent_coverage),
                    f"{window.trailing_spare_nodes:,}",
                    wording.percent(window.trailing_coverage),
                )
                for window in found.windows
            ),
        )
    for note in notes:
        output.warn(note)
