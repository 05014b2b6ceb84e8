from dataclasses import asdict
from typing import Annotated

from fleetgauge.app.cli.commands.spares import _planning as planning
from fleetgauge.app.cli.options import option
from fleetgauge.app.document.blocks import Caveat
from fleetgauge.warehouse import FleetgaugeError


def backtest(
    request: planning.HistoryRequest,
    target: planning.TargetOption = None,
    history_days: Annotated[int, option("DAYS", "The history behind the first plan.")] = 90,
    step_days: Annotated[int, option("DAYS", "How long each plan is scored for.")] = 30,
) -> None:
    """Plan on the past alone, score on what followed, and repeat.

    Example: fleetgauge spares backtest --target 0.99
    """
    from fleetgauge.analytics import spares
    from fleetgauge.analytics.spares.evidence import NO_HISTORY, data_notes
    from fleetgauge.app.topics.spares import backtest as topic

    with request.open() as warehouse:
        notes = data_notes(warehouse, request.scope)
        history = spares.load_history(warehouse, request.scope)
    if history is None:
        raise FleetgaugeError(NO_HISTORY)
    found = spares.backtest(history, target, history_days, step_days)
    notes += topic.caveats(found)
    blocks, document = [*topic.blocks(found), *map(Caveat, notes)], asdict(found) | {"notes": notes}
    request.answer(blocks, document, simulated=found.simulated)
