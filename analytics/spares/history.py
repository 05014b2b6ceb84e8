"""A fleet's outages as plain frames. Times are days from the start of the history."""

import datetime
import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[Any]
NO_ID = -1
_USUAL: dict[str, Any] = {
    "domain": NO_ID,
    "event": NO_ID,
    "is_carried_in": False,
    "days_before": 0.0,
    "is_repeat": False,
    "scrapped": np.nan,
    "joined": 0.0,
    "seen_again": np.nan,
    "cluster": "",
    "node": "",
}


@dataclass(frozen=True)
class History:
    """
    | frame | a row is | columns |
    |---|---|---|
    | `outages` | a node's unplanned outage | `start`, `end`, `is_open`, `domain` |
    | `installed` | like nodes in service | `start`, `end`, `is_open`, `domain`, `nodes`, `gpus` |

    An open row had not ended by `end`. `domain` is a number, or NO_ID. An outage also has:

    | column | is |
    |---|---|
    | `event` | the number of its shared incident, or NO_ID for a fault of the node alone |
    | `is_carried_in` | whether it began before the history or the node's service |
    | `days_before` | how long before |
    | `is_repeat` | whether it is a further flap of one fault |
    | `scrapped` | when the records say that its node was scrapped, if they do |
    | `joined` | when its node entered service; 0 for those there from the start |
    | `seen_again` | when the node next failed or ran a job, where that is known |
    | `cluster`, `node` | its node's names |
    """

    days: float
    outages: pd.DataFrame
    installed: pd.DataFrame
    first_day: datetime.date | None = None
    clusters: tuple[str, ...] = ()
    simulated: bool = False
    platform: str | None = None
    """None where it is of all nodes."""
    unwatched: tuple[int, int] = (0, 0)
    """The nodes and GPUs that are in service at the end, but in a blind spot and so not here."""

    def __post_init__(self) -> None:
        if missing := {name: usual for name, usual in _USUAL.items() if name not in self.outages}:
            object.__setattr__(self, "outages", self.outages.assign(**missing))

    @classmethod
    def of(
        cls, start: Array, end: Array, *, days: float, nodes: int, gpus_per_node: int = 8
    ) -> Self:
        """A fleet of constant size, with outages that may run on past `days`."""
        outages = {"start": start, "end": end, "is_open": False}
        fleet = {"start": 0.0, "end": days, "is_open": True, "domain": NO_ID}
        fleet |= {"nodes": nodes, "gpus": nodes * gpus_per_node}
        return cls(days, pd.DataFrame(outages), pd.DataFrame([fleet])).until(days)

    def until(self, day: float) -> Self:
        """What was known on a day: a repair that ended later is still open."""
        outages, installed = (f[f["start"] < day] for f in (self.outages, self.installed))
        outages = outages.assign(is_open=outages["is_open"] | (outages["end"] > day))
        installed = installed.assign(is_open=installed["end"] >= day)
        outages, installed = (f.assign(end=f["end"].clip(upper=day)) for f in (outages, installed))
        unwatched = self.unwatched if day >= self.days else (0, 0)
        return replace(self, days=day, outages=outages, installed=installed, unwatched=unwatched)

    def at_end(self, column: str) -> int:
        """The `nodes` or `gpus` installed when the history ends."""
        return int(self.installed[column][self.installed["is_open"]].sum())

    def exposure(self, column: str = "nodes") -> float:
        """Days installed, of `nodes` or of `gpus`."""
        return float(lengths(self.installed) @ self.installed[column].to_numpy(float))

    def with_own_outages(self) -> Self:
        """Without the outages carried in, but for those that never ended."""
        is_kept = ~self.outages["is_carried_in"] | self.outages["is_open"]
        return replace(self, outages=self.outages[is_kept])

    def since(self, day: int) -> Self:
        """The outages that began from a day on, with time counted from there."""
        outages = self.outages[self.outages["start"] >= day]
        installed = self.installed[self.installed["end"] > day]
        installed = installed.assign(start=installed["start"].clip(lower=day))
        outages, installed = (
            f.assign(start=f["start"] - day, end=f["end"] - day) for f in (outages, installed)
        )
        days, first_day = self.days - day, self.date(day)
        return replace(self, days=days, outages=outages, installed=installed, first_day=first_day)

    def date(self, day: float) -> datetime.date | None:
        return self.first_day and self.first_day + datetime.timedelta(math.floor(day))

    def ages(self) -> Array:
        """How long each outage has lasted, with its days before the history."""
        ages: Array = lengths(self.outages) + self.outages["days_before"].to_numpy(float)
        return ages

    def faults(self) -> pd.DataFrame:
        """The outages, but for the further flaps of one fault."""
        return self.outages[~self.outages["is_repeat"]]

    def day_of(self, times: "pd.Series[float]") -> Array:
        days: Array = times.to_numpy(float).astype(int).clip(0, math.ceil(self.days) - 1)
        return days

    def per_day(self, times: "pd.Series[float]", weights: Array | None = None) -> Array:
        return np.bincount(self.day_of(times), weights, math.ceil(self.days)).astype(float)

    def daily_exposure(self, spans: pd.DataFrame | None = None) -> Array:
        """Node-days by day: of all that is installed, or of these spans of it."""
        spans = self.installed if spans is None else spans
        changes, nodes = steps(*columns(spans, "start", "end", "nodes"))
        so_far = np.append(0, (nodes[:-1] * np.diff(changes)).cumsum())
        days: Array = np.diff(np.interp(np.arange(math.ceil(self.days) + 1), changes, so_far))
        return days.clip(0)

    def takes_domain(self) -> Array:
        """For each outage, whether its shared incident took most of its domain's nodes."""
        outages = self.outages
        is_placed = ((outages["event"] != NO_ID) & (outages["domain"] != NO_ID)).to_numpy(bool)
        placed = outages[is_placed]
        struck = placed.groupby(["event", "domain"])["start"].transform("size").to_numpy()
        # Each domain gets a stretch of time to itself, so that one sum counts the nodes of all.
        apart = self.days + 1
        start, end, nodes, domain = columns(self.installed, "start", "end", "nodes", "domain")
        times = (placed["start"] + placed["domain"] * apart).to_numpy(float)
        size = count_at(times, start + domain * apart, end + domain * apart, nodes)
        is_whole = np.zeros(len(outages), bool)
        is_whole[is_placed] = struck > size / 2
        return is_whole

    def of_domains(self) -> Self:
        """The same history with each domain as one node. `struck` is the nodes that went down."""
        wide = self.outages[self.takes_domain()].groupby(["event", "domain"], as_index=False)
        # A node that stays down after the rest of its domain is back does not hold the domain.
        outages = wide.agg(
            start=("start", "min"),
            end=("end", "median"),
            is_open=("is_open", "mean"),
            struck=("start", "size"),
        )
        outages = outages.assign(is_open=outages["is_open"] > 0.5, domain=NO_ID)
        spans = self.installed[self.installed["domain"] != NO_ID]
        installed = (
            spans.assign(gpu_days=spans["gpus"] * lengths(spans))
            .groupby("domain")
            .agg({"start": "min", "end": "max", "is_open": "any", "gpu_days": "sum"})
        )
        installed = installed.assign(nodes=1, gpus=installed["gpu_days"] / lengths(installed))
        return replace(self, outages=outages, installed=installed.assign(domain=NO_ID))


def lengths(spans: pd.DataFrame) -> Array:
    return (spans["end"] - spans["start"]).to_numpy(float)


def steps(start: Array, end: Array, size: Array | float = 1) -> tuple[Array, Array]:
    """The times at which a sum over spans changes, and its value from each time on."""
    sizes = np.broadcast_to(size, start.shape)
    times, places = np.unique(np.concatenate([start, end]), return_inverse=True)
    return times, np.bincount(places, np.concatenate([sizes, -sizes]), len(times)).cumsum()


def count_at(times: Array, start: Array, end: Array, size: Array | float = 1) -> Array:
    """The sum over the spans that hold each time."""
    changes, values = steps(start, end, size)
    counts: Array = np.append(0, values)[np.searchsorted(changes, times, side="right")]
    return counts


def columns(frame: pd.DataFrame, *names: str) -> list[Array]:
    return [frame[name].to_numpy(float) for name in names]
