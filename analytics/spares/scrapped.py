"""Tells nodes that will never come back from repairs that merely take long."""

from dataclasses import dataclass, replace
from datetime import date

import numpy as np
import pandas as pd

from fleetgauge.analytics.spares.history import NO_ID, Array, History, columns, lengths

SOONEST_DAYS, LATEST_DAYS = 30, 180
"""An open ticket is given up on somewhere between these."""
_BULK_DAYS = 90
_BULK_TICKETS = 3
_TAIL = 10
_RARER = 30


@dataclass(frozen=True)
class LostNode:
    cluster: str
    node: str
    failed_on: date | None
    closed_on: date | None
    """When its ticket was closed along with others. None while it is open."""


@dataclass(frozen=True)
class Scrapped:
    to_replace: tuple[LostNode, ...] = ()
    lost: int = 0
    """With those that have left the inventory or have been replaced."""
    per_node_day: float = 0.0
    after_days: float | None = None
    """How old an open ticket had to be."""
    doubtful: int = 0
    """Tickets open for over a month, which repairs here may yet account for."""


def without_scrapped(history: History) -> tuple[History, Scrapped]:
    """The history without the outages that were losses, and what was lost."""
    outages = history.outages
    age, is_open = history.ages(), outages["is_open"].to_numpy(bool)
    is_recorded = (outages["scrapped"] <= history.days).to_numpy(bool)
    batch = _closed_together(outages, age, ~is_open & ~is_recorded)
    # One node of a batch that works again shows that the batch was waiting for parts.
    has_worked = (outages["seen_again"] < history.days).to_numpy(bool)
    is_silent = (batch != NO_ID) & ~np.isin(batch, batch[has_worked]) & (age >= _BULK_DAYS)
    is_repaired = ~is_open & ~is_recorded & ~is_silent & (age < LATEST_DAYS)
    limit = _longest_repair(age[is_repaired & (outages["event"] == NO_ID).to_numpy(bool)])
    is_gone = (is_open | is_silent) & (age >= limit)
    is_lost = is_gone | is_recorded | (age >= LATEST_DAYS)
    doubtful = int((is_open & ~is_lost & (age >= SOONEST_DAYS)).sum())
    if not is_lost.any():
        return history, Scrapped(after_days=limit, doubtful=doubtful)
    named = tuple(
        LostNode(
            row["cluster"],
            row["node"],
            history.date(row["start"] - row["days_before"]),
            None if row["is_open"] else history.date(row["end"]),
        )
        for row in outages[is_gone].sort_values(["start", "cluster", "node"]).to_dict("records")
    )
    # Losses that are known only by their length can't be seen yet in the last days.
    is_own = ~outages["is_carried_in"].to_numpy(bool)
    visible = history.until(max(history.days - limit, history.days / 2)).exposure()
    rate = (is_lost & is_own & is_recorded).sum() / history.exposure()
    rate += (is_lost & is_own & ~is_recorded).sum() / max(visible, history.exposure() / 4)
    rest = replace(history, outages=outages[~is_lost])
    return rest, Scrapped(named, int(is_lost.sum()), float(rate), limit, doubtful)


def _longest_repair(length_days: Array) -> float:
    """An age 30 times rarer than the tenth longest repair, if their tail is a power law (Hill)."""
    if (length_days > 0).sum() <= _TAIL:
        return LATEST_DAYS
    base, *tail = np.sort(length_days)[-_TAIL - 1 :]
    # Medians, as one or two of the ten may be losses themselves.
    limit = base * _RARER ** np.log2(np.median(tail) / base)
    return float(np.clip(max(limit, tail[-2]), SOONEST_DAYS, LATEST_DAYS))


def _closed_together(outages: pd.DataFrame, age: Array, is_closed: Array) -> Array:
    """A number for each batch of old tickets of different dates that were closed within a day."""
    start, end = columns(outages, "start", "end")
    old = np.flatnonzero(is_closed & (age >= SOONEST_DAYS) & (lengths(outages) > 0))
    old = old[np.argsort(end[old])]
    numbers = (np.diff(end[old], prepend=-np.inf) > 1).cumsum()
    opened = pd.DataFrame({"opened": np.floor(start[old] - outages["days_before"].iloc[old])})
    tickets = opened.assign(closed=end[old]).groupby(numbers)
    is_bulk = (tickets["opened"].transform("nunique") >= _BULK_TICKETS) & (
        tickets["closed"].transform("max") - tickets["closed"].transform("min") <= 1
    )
    batch = np.full(len(outages), NO_ID)
    batch[old] = np.where(is_bulk, numbers, NO_ID)
    return batch
