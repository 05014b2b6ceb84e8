"""How a stock of parts, and its backtest, are put into words."""

from fleetgauge.analytics.spares.parts.backtesting import HISTORY_DAYS, STEP_DAYS, StockBacktest
from fleetgauge.analytics.spares.parts.stock import FEWEST_DAYS, Stock
from fleetgauge.app.wording import UNKNOWN, counted, percent, rate, whole
from fleetgauge.app.wording.spares import cover, goal
from fleetgauge.app.wording.table import Table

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


def answer(stocks: list[Stock], lead_days: float, fill_rate: float) -> str:
    known = [stock.stock for stock in stocks if stock.stock is not None]
    if not known:
        return "The repairs span too few days to size a stock."
    return (
        f"Stage {counted(sum(known), 'part')} for a fill rate of {goal(fill_rate)}, with a lead "
        f"time of {lead_days:g} days."
    )


def table(stocks: list[Stock]) -> Table:
    header = ("Stock", "Fill rate", "Used", "In days", "Per lead time", "Demand")
    rows = [
        (
            *_site(stock.cluster, stock.building, stock.part),
            whole(stock.stock),
            cover(stock.fill_rate),
            f"{stock.used:,}",
            f"{stock.days:,}",
            rate(stock.lead_time_demand),
            _TRENDS[stock.trend].format(stock.trend_since),
        )
        for stock in stocks
    ]
    return Table("Stock", ("Cluster", "Building", "Part", *header), rows)


def notes(stocks: list[Stock]) -> list[str]:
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


def backtest_answer(found: StockBacktest, fill_rate: float) -> str:
    if not found.repairs:
        return f"There is no repair to score: a backtest needs over {HISTORY_DAYS} days of them."
    return (
        f"Stocks planned for {goal(fill_rate)} would have filled {percent(found.fill_rate, 1)} of "
        f"{counted(found.repairs, 'repair')}, with {found.mean_stock:,.1f} parts on average. The "
        f"textbook model fills {percent(found.independent_fill_rate, 1)} with "
        f"{found.independent_mean_stock:,.1f}."
    )


def backtest_table(found: StockBacktest) -> Table:
    header = ("Repairs", "Filled", "Mean stock", "Textbook: filled", "Textbook: stock")
    rows = [
        (
            *_site(part.cluster, part.building, part.part),
            f"{part.repairs:,}",
            *(
                cell
                for score in (part.plan, part.independent)
                for cell in (f"{score.filled:,}", f"{score.mean_stock:,.1f}")
            ),
        )
        for part in found.parts
    ]
    note = f"Each stock is planned from the repairs before it, and kept for {STEP_DAYS} days."
    return Table("Backtest", ("Cluster", "Building", "Part", *header), rows, note=note)


def _site(cluster: str, building: str | None, part: str) -> tuple[str, str, str]:
    return cluster, building or f"({UNKNOWN})", part
