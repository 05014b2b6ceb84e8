"""Plans on the past alone, scored on what followed."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from fleetgauge.analytics.ranges import require_between
from fleetgauge.analytics.spares.fault_model import FaultModel
from fleetgauge.analytics.spares.fitting import fit_as_it_is
from fleetgauge.analytics.spares.history import Array, History, columns, count_at
from fleetgauge.analytics.spares.limits import checked_target
from fleetgauge.analytics.spares.pools import NodePool
from fleetgauge.analytics.spares.regime import FEWEST_REPAIRS, Finding
from fleetgauge.analytics.spares.scrapped import without_scrapped
from fleetgauge.warehouse import FleetgaugeError

TRAILING_DAYS = 90


@dataclass(frozen=True)
class Window:
    from_day: date | None
    history_days: int
    days: float
    most_nodes_down: int
    spare_nodes: int
    coverage: float
    pinball_loss: float
    independent_spare_nodes: int
    independent_coverage: float
    independent_pinball_loss: float
    trailing_spare_nodes: int
    trailing_coverage: float
    trailing_pinball_loss: float
    findings: tuple[Finding, ...]


@dataclass(frozen=True)
class Score:
    """All are means over the days scored."""

    coverage: float
    mean_spare_nodes: float
    pinball_loss: float
    """In nodes. One short costs the target, such as 0.99, and one idle costs the rest, 0.01."""


@dataclass(frozen=True)
class Backtest(Score):
    target: float
    independent: Score
    trailing: Score
    """Of holding what would have met the target over the last `trailing_days`."""
    trailing_days: int
    days: float
    windows: list[Window]
    skipped_windows: int
    """Those with too few repairs before them, or no fleet in them."""
    lost_nodes: int
    """Those that were scrapped. They are to be replaced, so no plan is scored on them."""
    simulated: bool


def backtest(
    history: History, target: float | None = None, first_days: int = 90, step_days: int = 30
) -> Backtest:
    """Plan as `plan_fleet` would have on each date, and see for what share of time it held."""
    target = checked_target(target)
    require_between("--history-days", first_days, 1, 10_000)
    require_between("--step-days", step_days, 1, 10_000)
    if history.days <= first_days:
        raise FleetgaugeError(
            f"A backtest needs more than {first_days} days of history, and there are "
            f"{history.days:.0f}; ingest more, or lower --history-days."
        )
    repaired, scrapped = without_scrapped(history)
    tried = [
        _window(history, repaired, target, day, min(day + step_days, history.days))
        for day in range(first_days, int(np.ceil(history.days)), step_days)
    ]
    if not (windows := [window for window in tried if window]):
        raise FleetgaugeError(
            f"No date has the {FEWEST_REPAIRS} finished repairs before it that a plan needs; "
            "ingest a longer list of faults, with their ends."
        )

    def mean(name: str) -> float:
        values = [getattr(window, name) for window in windows]
        return float(np.average(values, weights=[window.days for window in windows]))

    def score(model: str) -> Score:
        return Score(*(mean(model + name) for name in ("coverage", "spare_nodes", "pinball_loss")))

    return Backtest(
        **vars(score("")),
        target=target,
        independent=score("independent_"),
        trailing=score("trailing_"),
        trailing_days=TRAILING_DAYS,
        days=sum(window.days for window in windows),
        windows=windows,
        skipped_windows=len(tried) - len(windows),
        lost_nodes=scrapped.lost,
        simulated=history.simulated,
    )


def nodes_down(history: History, from_day: float, to_day: float) -> tuple[Array, Array]:
    """Each count of nodes down while the fleet was watched, and the days that it lasted."""
    down, installed = (columns(f, "start", "end") for f in (history.outages, history.installed))
    times = np.unique(
        np.concatenate([*down, *installed, [from_day, to_day]]).clip(from_day, to_day)
    )
    is_watched = count_at(times[:-1], *installed) > 0
    return count_at(times[:-1], *down)[is_watched], np.diff(times)[is_watched]


def _window(
    history: History, repaired: History, target: float, from_day: int, to_day: float
) -> Window | None:
    """Plans see the past of `history`, and are scored on `repaired`, which lacks its losses."""
    past = history.until(from_day)
    down, days = nodes_down(repaired, from_day, to_day)
    if not days.sum() or (fleet := fit_as_it_is(past)) is None:
        return None

    def planned(model: FaultModel) -> int:
        spares = NodePool(fleet.nodes, fleet.gpus, model).fewest(target)
        return fleet.nodes if spares is None else spares

    def scored(spares: int) -> tuple[int, float, float]:
        losses = np.maximum(target * (down - spares), (1 - target) * (spares - down))
        return (
            spares,
            float(days[down <= spares].sum() / days.sum()),
            float(losses @ days / days.sum()),
        )

    recent, lasted = nodes_down(without_scrapped(past)[0], from_day - TRAILING_DAYS, from_day)
    return Window(
        history.date(from_day),
        from_day,
        float(days.sum()),
        int(down.max()),
        *scored(planned(fleet.model)),
        *scored(planned(fleet.model.independent())),
        *scored(int(np.quantile(recent, target, weights=lasted, method="inverted_cdf"))),
        fleet.model.findings,
    )
