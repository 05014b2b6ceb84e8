"""How much of the fleet did work, how much was stranded, and how widely were jobs spread?"""

from collections.abc import Callable, Iterator

from fleetgauge.analytics.capacity.occupancy import Occupancy, OccupancyReport
from fleetgauge.app import wording
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import (
    Block,
    Caveat,
    Chart,
    Fact,
    Facts,
    Paragraph,
    Table,
    Verdict,
)
from fleetgauge.app.document.chart_style import pd
from fleetgauge.app.topics.capacity.charts import occupancy_chart
from fleetgauge.app.wording import UNKNOWN, counted, percent, whole

ByDay = Callable[[Occupancy], "pd.DataFrame"]
_OCCUPANCY = "Allocated ÷ in-service GPU-hours, with standby GPUs left out of both."
_STRANDED = "Healthy and idle, but left over once a domain's idle GPUs are cut into whole slices."
_STRANDED_NEEDS = (
    "it needs fault records, the jobs' node lists, and topology.conf or an inventory with "
    "platforms and domains"
)


def blocks(report: OccupancyReport, by_day: ByDay | None = None) -> list[Block]:
    """With `by_day`, which loads a cluster's daily rows, each cluster gets a chart."""
    return [
        *map(Caveat.of, report.notes),
        *(block for figures in report.clusters for block in _cluster(figures, by_day)),
    ]


def _cluster(figures: Occupancy, by_day: ByDay | None) -> Iterator[Block]:
    yield Verdict(_answer(figures))
    yield Paragraph(wording.window(figures), "note")
    yield _facts(figures)
    if by_day and figures.occupancy is not None:
        yield Chart("", lambda: occupancy_chart(by_day(figures), figures.target_occupancy))
    rows = (
        {
            "Fewest blocks": cells.whole(size.fewest_blocks),
            "Attempts": cells.whole(size.attempts),
            "GPU-hours": cells.whole(size.gpu_hours),
            "Mean blocks": cells.number(size.mean_blocks, ",.2f"),
            "Most blocks": cells.whole(size.most_blocks),
            "Scattered": cells.percent(size.scattered_share, 1),
        }
        for size in figures.spread
    )
    note = (
        "Attempts on several nodes, by the fewest blocks that would hold them. Scattered ones took "
        "more."
    )
    yield Table.of("", rows, note=note, name="job spread")


def _answer(figures: Occupancy) -> str:
    if figures.occupancy is None:
        return (
            f"Cluster {figures.cluster}: occupancy is {UNKNOWN}. It needs an inventory and fault "
            "records, with GPUs in service in this period."
        )
    verdict = "meets" if figures.occupancy >= figures.target_occupancy else "is below"
    return (
        f"Cluster {figures.cluster}: occupancy of {percent(figures.occupancy)} {verdict} the "
        f"target of {figures.target_occupancy * 100:g}%."
    )


def _facts(figures: Occupancy) -> Facts:
    def tile(label: str, figure: str, detail: str, meaning: str = "") -> Fact:
        return Fact(label, figure, detail, tile=figure, meaning=meaning)

    daily = ""
    if figures.days_on_target is not None:
        daily = (
            f"by day {percent(figures.lowest_day, 1)} to {percent(figures.highest_day, 1)}, on "
            f"target on {counted(figures.days_on_target, 'day')}"
        )
    hours = (
        f"in service {whole(figures.in_service_gpu_hours)}, allocated "
        f"{whole(figures.allocated_gpu_hours)}, standby {whole(figures.standby_gpu_hours)}"
    )
    stranded = _STRANDED_NEEDS
    if figures.stranded_share is not None:
        stranded = (
            f"{whole(figures.stranded_gpu_hours)} idle GPU-hours, of "
            f"{whole(figures.sliced_gpu_hours)} in service with a known slice"
        )
    return Facts(
        [
            tile("Occupancy", percent(figures.occupancy), daily, _OCCUPANCY),
            tile("Idle GPU-hours", whole(figures.idle_gpu_hours), hours),
            tile("Stranded", percent(figures.stranded_share), stranded, _STRANDED),
        ]
    )
