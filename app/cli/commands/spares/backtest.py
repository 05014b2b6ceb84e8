from dataclasses import asdict
from typing import Annotated

import typer

from fleetgauge.analytics import Scope
from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.commands.spares import _planning as planning
from fleetgauge.app.cli.opening import open_warehouse
from fleetgauge.app.document.blocks import Caveat
from fleetgauge.warehouse import FleetgaugeError


def backtest(
    target: planning.TargetOption = None,
    history_days: Annotated[
        int, typer.Option(metavar="DAYS", help="The history behind the first plan.")
    ] = 90,
    step_days: Annotated[
        int, typer.Option(metavar="DAYS", help="How long each plan is scored for.")
    ] = 30,
    from_day: options.From = None,
    to_day: options.To = None,
    cluster: planning.ClusterOption = None,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
) -> None:
    """Plan on the past alone, score on what followed, and repeat.

    Example: fleetgauge spares backtest --target 0.99
    """
    from fleetgauge.analytics import spares
    from fleetgauge.analytics.spares.evidence import NO_HISTORY, data_notes
    from fleetgauge.app.topics.spares import backtest as topic

    scope = Scope(from_day, to_day, cluster)
    with open_warehouse(workspace) as warehouse:
        notes = data_notes(warehouse, scope)
        history = spares.load_history(warehouse, scope)
    if history is None:
        raise FleetgaugeError(NO_HISTORY)
    found = spares.backtest(history, target, history_days, step_days)
    notes += topic.caveats(found)
    blocks, document = [*topic.blocks(found), *map(Caveat, notes)], asdict(found) | {"notes": notes}
    output.answer(blocks, document, as_json=as_json, simulated=found.simulated)
