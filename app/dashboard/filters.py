"""The sidebar's filters: which cluster, platform and days. They live in the address."""

from collections.abc import Iterable
from datetime import date, timedelta

import streamlit as st

from fleetgauge.analytics import Scope
from fleetgauge.analytics.scope import cluster_periods, platforms
from fleetgauge.app.dashboard import address
from fleetgauge.app.dashboard.address import AddressError
from fleetgauge.app.document.as_streamlit import labelled
from fleetgauge.warehouse import Warehouse

_DAY = timedelta(days=1)
_EARLIEST, _LATEST = date(1970, 1, 1), date(2200, 1, 1)
_RECENT_DAYS = (7, 28, 91)
_ALL, _CHOSEN = "All the data", "Chosen days"


def choose_scope(warehouse: Warehouse) -> Scope:
    windows = cluster_periods(warehouse)
    cluster = address.read("cluster", list(windows))
    known = platforms(warehouse)
    offered = [name for name, clusters in known.items() if cluster in (None, *clusters)]
    platform = address.read("platform", offered)

    def with_cluster(chosen: str | None) -> address.Changes:
        keeps_platform = platform and chosen in (None, *known[platform])
        return {"cluster": chosen, "platform": platform if keeps_platform else None}

    if windows:
        label = labelled("--cluster", "Cluster")
        options = address.bound("cluster", cluster, with_cluster)
        st.sidebar.selectbox(label, list(windows), None, placeholder="All clusters", **options)
    if offered:
        label = labelled("--platform", "Platform")
        options = address.bound("platform", platform)
        st.sidebar.selectbox(label, offered, None, placeholder="All platforms", **options)
    names = [cluster] if cluster else known[platform] if platform else list(windows)
    days = _all_days([windows[name] for name in names])
    return Scope(*(_choose_days(*days) if days else _stated_days()), cluster, platform)


def opening_scope(warehouse: Warehouse) -> Scope:
    """What `choose_scope` gives for an address with no filter."""
    days = _all_days(cluster_periods(warehouse).values())
    return Scope(*days) if days else Scope()


def period(from_day: object, to_day: object) -> address.Changes:
    """The address of some days, the end excluded."""
    return {"days": None, "from": from_day, "to": to_day}


def _all_days(windows: Iterable[tuple[date, date] | None]) -> tuple[date, date] | None:
    if not (observed := [window for window in windows if window]):
        return None
    first = min(start for start, _ in observed)
    return first, max(first + _DAY, *(end for _, end in observed))


def _choose_days(first: date, after: date) -> tuple[date, date]:
    days, (stated_from, stated_to) = address.read_number("days", 10_000), _stated_days()
    if days and (stated_from or stated_to):
        raise AddressError("days", "also from or to; give one or the other")
    to_day = stated_to or max(after, (stated_from or first) + _DAY)
    from_day = max(first, after - days * _DAY) if days else stated_from or min(first, to_day - _DAY)
    presets = {_ALL: period(None, None)}
    for count in sorted({*_RECENT_DAYS, days or _RECENT_DAYS[0]}):
        presets[f"Last {count:,} days of data"] = {"days": count, "from": None, "to": None}
    presets[_CHOSEN] = period(from_day, to_day)
    current = f"Last {days:,} days of data" if days else _ALL
    current = _CHOSEN if stated_from or stated_to else current
    st.sidebar.selectbox("Period", presets, **address.bound("period", current, presets.__getitem__))

    # Moving one end past the other takes that along.
    starts = address.bound("from", from_day, lambda day: period(day, max(to_day, day + _DAY)))
    ends = address.bound("to", to_day - _DAY, lambda day: period(min(from_day, day), day + _DAY))
    least, most = min(first, from_day), max(after, to_day) - _DAY
    for label, options in (
        (labelled("--from", "First day (UTC)"), starts),
        (labelled("--to", "Last day (UTC)"), ends),
    ):
        st.sidebar.date_input(
            label, min_value=least, max_value=most, format="YYYY-MM-DD", **options
        )
    return from_day, to_day


def _stated_days() -> tuple[date | None, date | None]:
    from_day, to_day = _day("from"), _day("to")
    if from_day and to_day and to_day <= from_day:
        raise AddressError("to", f"that must be after from={from_day}, as the end is excluded")
    return from_day, to_day


def _day(name: str) -> date | None:
    if (text := address.read(name)) is None:
        return None
    try:
        day = date.fromisoformat(text)
    except ValueError:
        day = None
    if day is None or not _EARLIEST <= day <= _LATEST:
        raise AddressError(name, "that is no date from 1970 to 2199; write it as 2026-03-01")
    return day
