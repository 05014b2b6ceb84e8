from typing import Annotated

import typer

from fleetgauge.analytics import Scope
from fleetgauge.analytics.scope import require_cluster
from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.commands.spares import _planning as planning
from fleetgauge.app.cli.opening import open_warehouse
from fleetgauge.app.document.blocks import Caveat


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
    from_day: options.From = None,
    to_day: options.To = None,
    cluster: planning.ClusterOption = None,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
) -> None:
    """Find the stock of each part to stage at each site.

    Example: fleetgauge spares parts --lead-days 45 --fill-rate 0.98
    """
    from fleetgauge.analytics.spares.parts.backtesting import backtest_stock
    from fleetgauge.analytics.spares.parts.stock import plan_stock
    from fleetgauge.app.topics.spares import parts as topic

    scope = Scope(from_day, to_day, cluster)
    with open_warehouse(workspace) as warehouse:
        require_cluster(warehouse, cluster)
        stocks = plan_stock(warehouse, lead_days, fill_rate, scope)
        scores = backtest_stock(warehouse, lead_days, fill_rate, scope) if backtest else None
    simulated, notes = any(stock.simulated for stock in stocks), topic.caveats(stocks)
    document = {
        "lead_days": lead_days,
        "fill_rate": fill_rate,
        "stock": topic.total(stocks),
        "parts": stocks,
        "backtest": scores,
        "simulated": simulated,
        "notes": notes,
    }
    if scores:
        blocks = topic.backtest_blocks(scores, fill_rate)
    else:
        blocks = topic.blocks(stocks, lead_days, fill_rate)
    output.answer([*blocks, *map(Caveat, notes)], document, as_json=as_json, simulated=simulated)
