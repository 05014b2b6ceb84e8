"""Plans on the past alone, scored on what followed."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from fleetgauge.analytics.ranges import require_between
from fleetgauge.analytics.spares.fault_model import fit_fleet
from fleetgauge.analytics.spares.history import Array, History, count_at
from fleetgauge.analytics.spares.limits import checked_target
from fleetgauge.analytics.spares.pools import NodePool
from fleetgauge.analytics.spares.process import FEWEST_REPAIRS
from fleetgauge.warehouse import FleetgaugeError


@dataclass(frozen=True)
class Window:
    from_day: date | None
    history_days: int
    days: float
    most_nodes_down: int
    spare_nodes: int
    coverage: float
    independent_spare_nodes: int
    independent_coverage: float


@dataclass(frozen=True)
class Score:
    """Both are means over the days scored."""

    coverage: float
    mean_spare_nodes: float


@dataclass(frozen=True)
class Backtest(Score):
    target: float
    independent: Score
    days: float
    windows: list[Window]
    skipped_windows: int
    """Those with too few repairs before them, or no fleet in them."""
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
    tried = [
        _window(history, target, day, min(day + step_days, history.days))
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

    return Backtest(
        coverage=mean("coverage"),
        mean_spare_nodes=mean("spare_nodes"),
        target=target,
        independent=Score(mean("independent_coverage"), mean("independent_spare_nodes")),
        days=sum(window.days for window in windows),
        windows=windows,
        skipped_windows=len(tried) - len(windows),
        simulated=history.simulated,
    )


def _window(history: History, target: float, from_day: int, to_day: float) -> Window | None:
    past = history.until(from_day)
    nodes, model = past.at_end("nodes"), fit_fleet(past)
    down, days = _nodes_down(history, from_day, to_day)
    if model is None or not nodes or not days.sum():
        return None
    scores = []
    for belief in (model, model.independent()):
        spares = NodePool(nodes, past.at_end("gpus"), belief).fewest(target)
        spares = nodes if spares is None else spares
        scores.append((spares, float(days[down <= spares].sum() / days.sum())))
    first_day = history.first_day and history.first_day + timedelta(from_day)
    return Window(first_day, from_day, float(days.sum()), int(down.max()), *scores[0], *scores[1])


def _nodes_down(history: History, from_day: float, to_day: float) -> tuple[Array, Array]:
    """Each count of nodes down while the fleet was watched, and the days that it lasted."""
    down, installed = (
        f[["start", "end"]].to_numpy(float).T for f in (history.outages, history.installed)
    )
    times = np.unique(
        np.concatenate([*down, *installed, [from_day, to_day]]).clip(from_day, to_day)
    )
    is_watched = count_at(times[:-1], *installed) > 0
    return count_at(times[:-1], *down)[is_watched], np.diff(times)[is_watched]
