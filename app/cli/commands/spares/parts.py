from dataclasses import asdict
from typing import Annotated

import typer

from fleetgauge.analytics import Scope
from fleetgauge.analytics.scope import require_cluster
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


def parts(
    lead_days: Annotated[
        float, typer.Option(metavar="DAYS", help="From using a part until its successor arrives.")
    ] = 30,
    fill_rate: Annotated[
        float, typer.Option(metavar="SHARE", help="The share of repairs that must find a part.")
    ] = 0.95,
    backtest: Annotated[
        bool, typer.Option("--backtest", help="Score such stocks on your own past repairs.")
    ] = False,
    from_day: FromOption = None,
    to_day: ToOption = None,
    cluster: planning.ClusterOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Find the stock of each part to stage at each site.

    Example: fleetgauge spares parts --lead-days 45 --fill-rate 0.98
    """
    from fleetgauge.analytics.spares.parts.backtesting import backtest_stock
    from fleetgauge.analytics.spares.parts.stock import plan_stock
    from fleetgauge.app.wording import parts as parts_wording

    scope = Scope(from_day, to_day, cluster)
    with open_warehouse(workspace) as warehouse:
        require_cluster(warehouse, cluster)
        stocks = plan_stock(warehouse, lead_days, fill_rate, scope)
        scores = backtest_stock(warehouse, lead_days, fill_rate, scope) if backtest else None
    known = [stock.stock for stock in stocks if stock.stock is not None]
    simulated = any(stock.simulated for stock in stocks)
    notes = parts_wording.notes(stocks)
    if as_json:
        output.print_json(
            {
                "lead_days": lead_days,
                "fill_rate": fill_rate,
                "stock": sum(known) if known else None,
                "parts": [asdict(stock) for stock in stocks],
                "backtest": scores and asdict(scores),
                "simulated": simulated,
                "notes": notes,
            }
        )
    elif scores:
        planning.lead_with(parts_wording.backtest_answer(scores, fill_rate), simulated=simulated)
        if scores.repairs:
            table = parts_wording.backtest_table(scores)
            output.print_table(table.header, table.rows)
            output.say(f"\n{table.note}")
    elif stocks:
        planning.lead_with(parts_wording.answer(stocks, lead_days, fill_rate), simulated=simulated)
        table = parts_wording.table(stocks)
        output.print_table(table.header, table.rows)
    for note in notes:
        output.warn(note)
