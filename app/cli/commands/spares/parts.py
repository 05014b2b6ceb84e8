from dataclasses import asdict
from typing import Annotated

import typer

from fleetgauge.analytics import Scope
from fleetgauge.analytics.scope import require_cluster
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

_NO_REPAIRS = (
    "No swap of a part is on record here; ingest a table of repairs, with node, part and "
    "repaired_at."
)


def parts(
    lead_days: Annotated[
        float, typer.Option(metavar="DAYS", help="From using a part until its successor arrives.")
    ] = 30,
    fill_rate: Annotated[
        float, typer.Option(metavar="SHARE", help="The share of repairs that must find a part.")
    ] = 0.95,
    from_day: FromOption = None,
    to_day: ToOption = None,
    cluster: planning.ClusterOption = None,
    workspace: WorkspaceOption = DEFAULT_WORKSPACE,
    as_json: JsonOption = False,
) -> None:
    """Find the stock of each part to stage at each site.

    Example: fleetgauge spares parts --lead-days 45 --fill-rate 0.98
    """
    from fleetgauge.analytics.spares.stock import FEWEST_DAYS, plan_stock

    with open_warehouse(workspace) as warehouse:
        require_cluster(warehouse, cluster)
        stocks = plan_stock(warehouse, lead_days, fill_rate, Scope(from_day, to_day, cluster))
    known = [stock.stock for stock in stocks if stock.stock is not None]
    simulated = any(stock.simulated for stock in stocks)
    notes = [] if stocks else [_NO_REPAIRS]
    if len(known) < len(stocks):
        notes.append(f"Stock is unknown where a site's records span under {FEWEST_DAYS} days.")
    if any(abs(stock.days_at_size / stock.days - 1) > 0.01 for stock in stocks):
        notes.append("Where a site has grown or shrunk, demand is scaled to its latest size.")
    if as_json:
        output.print_json(
            {
                "lead_days": lead_days,
                "fill_rate": fill_rate,
                "stock": sum(known) if known else None,
                "parts": [asdict(stock) for stock in stocks],
                "simulated": simulated,
                "notes": notes,
            }
        )
    elif stocks:
        planning.lead_with(
            f"Stage {wording.counted(sum(known), 'part')} for a fill rate of "
            f"{spares_wording.goal(fill_rate)}, with a lead time of {lead_days:g} days."
            if known
            else "The repairs span too few days to size a stock.",
            simulated=simulated,
        )
        output.print_table(
            (
                "Cluster",
                "Building",
                "Part",
                "Stock",
                "Fill rate",
                "Used",
                "In days",
                "Per lead time",
            ),
            (
                (
                    stock.cluster,
                    stock.building or f"({wording.UNKNOWN})",
                    stock.part,
                    wording.whole(stock.stock),
                    spares_wording.cover(stock.fill_rate),
                    f"{stock.used:,}",
                    f"{stock.days:,}",
                    wording.rate(stock.lead_time_demand),
                )
                for stock in stocks
            ),
        )
    for note in notes:
        output.warn(note)
