"""Would plans made on the past alone have covered what followed?"""

from fleetgauge.analytics.spares import Backtest
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Block, Rows, Table, Verdict
from fleetgauge.app.topics.spares.cover import goal
from fleetgauge.app.wording import counted, percent


def blocks(found: Backtest) -> list[Block]:
    answer = (
        f"Plans for {goal(found.target)} covered {percent(found.coverage)} of "
        f"{found.days:,.0f} days, with {found.mean_spare_nodes:,.1f} spare nodes on average."
    )
    methods = {
        "This planner": found,
        "Independent model": found.independent,
        f"Trailing {found.trailing_days} days": found.trailing,
    }
    scores: Rows = (
        {
            "Method": name,
            "Covered": cells.percent(score.coverage),
            "Mean spares": cells.number(score.mean_spare_nodes, ",.1f"),
            "Pinball loss": cells.number(score.pinball_loss, ",.3f"),
        }
        for name, score in methods.items()
    )
    loss = (
        f"Pinball loss: a node short costs {found.target:g} and an idle spare "
        f"{1 - found.target:g}, so lower is better."
    )
    windows = (
        {
            "From": cells.when(window.from_day),
            "Days": cells.number(window.days, ",.0f"),
            "Most down": cells.whole(window.most_nodes_down),
            "Spares": cells.whole(window.spare_nodes),
            "Covered": cells.percent(window.coverage),
            "Independent": cells.whole(window.independent_spare_nodes),
            "Independent: covered": cells.percent(window.independent_coverage),
            "Trailing": cells.whole(window.trailing_spare_nodes),
            "Trailing: covered": cells.percent(window.trailing_coverage),
        }
        for window in found.windows
    )
    return [Verdict(answer), Table.of("", scores, note=loss), Table.of("", windows)]


def caveats(found: Backtest) -> list[str]:
    said = []
    if found.skipped_windows:
        skipped = counted(found.skipped_windows, "window")
        said.append(f"{skipped} had too little history to plan on, and went unscored.")
    if found.lost_nodes:
        lost = counted(found.lost_nodes, "scrapped node")
        said.append(f"The scores leave out {lost}: a loss is replaced, and not covered.")
    return said
