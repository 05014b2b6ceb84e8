from typing import Annotated

import typer

from fleetgauge.analytics.scope import require_cluster
from fleetgauge.app.cli.commands.spares import _planning as planning
from fleetgauge.app.cli.options import option
from fleetgauge.app.document.blocks import Caveat


def parts(
    request: planning.HistoryRequest,
    lead_days: Annotated[
        float, option("DAYS", "From using a part until its successor arrives.")
    ] = 30,
    fill_rate: Annotated[
        float, option("SHARE", "The share of repairs that must find a part.")
    ] = 0.95,
    backtest: Annotated[
        bool, typer.Option("--backtest", help="Score such stocks on your own past repairs.")
    ] = False,
) -> None:
    """Find the stock of each part to stage at each site.

    Example: fleetgauge spares parts --lead-days 45 --fill-rate 0.98
    """
    from fleetgauge.analytics.spares.parts.backtesting import backtest_stock
    from fleetgauge.analytics.spares.parts.stock import plan_stock
    from fleetgauge.app.topics.spares import parts as topic

    with request.open() as warehouse:
        require_cluster(warehouse, request.cluster)
        stocks = plan_stock(warehouse, lead_days, fill_rate, request.scope)
        scores = (
            backtest_stock(warehouse, lead_days, fill_rate, request.scope) if backtest else None
        )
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
    request.answer([*blocks, *map(Caveat, notes)], document, simulated=simulated)
