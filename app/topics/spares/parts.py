"""How many of each part should each site stock, and would such stocks have been enough?"""

from fleetgauge.analytics.spares.parts.backtesting import HISTORY_DAYS, STEP_DAYS, StockBacktest
from fleetgauge.analytics.spares.parts.stock import FEWEST_DAYS, Stock
from fleetgauge.app import wording
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Block, Table, Verdict
from fleetgauge.app.topics.spares.cover import cover, goal
from fleetgauge.app.wording import counted, percent

_NO_REPAIRS = (
    "No unplanned swap of a part is on record here; ingest a table of repairs, with node, part "
    "and repaired_at."
)
_TRENDS = {
    "steady": "steady",
    "rose": "higher since {}",
    "fell": "lower since {}",
    "rising": "rising since {}",
    "falling": "falling since {}",
}


def blocks(stocks: list[Stock], lead_days: float, fill_rate: float) -> list[Block]:
    answer = "The repairs span too few days to size a stock."
    if (count := total(stocks)) is not None:
        answer = (
            f"Stage {counted(count, 'part')} for a fill rate of {goal(fill_rate)}, with a lead "
            f"time of {lead_days:g} days."
        )
    rows = (
        {
            **_site(stock.cluster, stock.building, stock.part),
            "Stock": cells.whole(stock.stock),
            "Fill rate": cover(stock.fill_rate),
            "Used": cells.whole(stock.used),
            "In days": cells.whole(stock.days),
            "Per lead time": cells.rate(stock.lead_time_demand),
            "Demand": _TRENDS[stock.trend].format(stock.trend_since),
        }
        for stock in stocks
    )
    return [Verdict(answer), Table.of("", rows)] if stocks else []


def total(stocks: list[Stock]) -> int | None:
    known = [stock.stock for stock in stocks if stock.stock is not None]
    return sum(known) if known else None


def caveats(stocks: list[Stock]) -> list[str]:
    found = [] if stocks else [_NO_REPAIRS]
    if any(stock.stock is None for stock in stocks):
        found.append(f"Stock is unknown where a site's records span under {FEWEST_DAYS} days.")
    if any(abs(stock.days_at_size / stock.days - 1) > 0.01 for stock in stocks):
        found.append("Where a site has grown or shrunk, demand is scaled to its latest size.")
    if planned := sum(stock.planned for stock in stocks):
        swaps = counted(planned, "planned swap")
        found.append(f"These rows leave out {swaps} of their parts, such as recalls.")
    found += [
        f"{stock.cluster}: {campaign.swaps:,} swaps of {stock.part} from {campaign.first_day} to "
        f"{campaign.last_day} are taken for a recall and left out, as most name no failure. If "
        "they were failures, say so in their reason."
        for stock in stocks
        for campaign in stock.campaigns
    ]
    return found


def backtest_blocks(found: StockBacktest, fill_rate: float) -> list[Block]:
    if not found.repairs:
        needs = f"a backtest needs over {HISTORY_DAYS} days of them"
        return [Verdict(f"There is no repair to score: {needs}.")]
    answer = (
        f"Stocks planned for {goal(fill_rate)} would have filled {percent(found.fill_rate, 1)} of "
        f"{counted(found.repairs, 'repair')}, with {found.mean_stock:,.1f} parts on average. The "
        f"textbook model fills {percent(found.independent_fill_rate, 1)} with "
        f"{found.independent_mean_stock:,.1f}."
    )
    rows = (
        {
            **_site(part.cluster, part.building, part.part),
            "Repairs": cells.whole(part.repairs),
            "Filled": cells.whole(part.plan.filled),
            "Mean stock": cells.number(part.plan.mean_stock, ",.1f"),
            "Textbook: filled": cells.whole(part.independent.filled),
            "Textbook: stock": cells.number(part.independent.mean_stock, ",.1f"),
        }
        for part in found.parts
    )
    note = f"Each stock is planned from the repairs before it, and kept for {STEP_DAYS} days."
    return [Verdict(answer), Table.of("", rows, note=note)]


def _site(cluster: str, building: str | None, part: str) -> dict[str, cells.Cell]:
    return {"Cluster": cluster, "Building": wording.group(building), "Part": part}
