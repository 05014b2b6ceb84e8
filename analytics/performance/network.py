"""Flaps of the backend network, and how many of them stopped a job beyond what chance gives."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from scipy.special import gammaincinv

from fleetgauge.analytics.scope import Scope, is_simulated, require_cluster, require_platform
from fleetgauge.warehouse import Warehouse
from fleetgauge.warehouse.query.cached import cached_per_build

_MOST_LINKS = 10


@dataclass(frozen=True)
class Flaps:
    """Those of a tier, a building, both or all. What needs job records is None without them."""

    tier: str | None
    building: str | None
    flaps: int
    links: int
    per_day: float
    """Each flap counts over the days for which its tier and cluster were watched."""
    per_day_low: float
    per_day_high: float
    judged: int
    """The flaps at a time that job records cover."""
    followed_by_a_stop: int | None = None
    by_chance: float | None = None
    """How many would have been, had the flaps come at other times of the same weeks."""
    interrupting: float | None = None
    """How many stopped a job: those followed by a stop, less chance. It has a 95% interval."""
    interrupting_low: float | None = None
    interrupting_high: float | None = None
    stops: int | None = None
    """The distinct stops that followed, since a switch drops many links at once."""
    network_interruptions: int | None = None
    """Of those, the ones that attribution puts down to the network."""


@dataclass(frozen=True)
class FlappingLink:
    cluster: str
    node: str | None
    link: str
    tier: str | None
    building: str | None
    flaps: int
    days: int
    stops: int | None
    last_at: datetime


@dataclass(frozen=True)
class NetworkReport:
    simulated: bool
    observed_from: date | None
    """None where no link event is on record around the period."""
    observed_to: date | None
    total: Flaps | None
    by_tier: list[Flaps]
    by_building: list[Flaps]
    by_tier_and_building: list[Flaps]
    worst_links: list[FlappingLink]
    flaps_in_outages: int
    """Of nodes that were already out of service. They are in no other figure."""
    fewest_days: int | None = None
    """Those of the tier and cluster that was watched for the shortest time."""


@cached_per_build
def network(warehouse: Warehouse, scope: Scope | None = None) -> NetworkReport:
    """The figures of `fleetgauge performance network`."""
    scope = scope or Scope()
    require_cluster(warehouse, scope.cluster)
    require_platform(warehouse, scope)
    simulated = is_simulated(warehouse, scope.cluster)
    windows = warehouse.rows(*scope.query("network_windows"))
    if not windows:
        return NetworkReport(simulated, None, None, None, [], [], [], [], 0)
    first = min(each["observed_from"] for each in windows)
    after = max(each["observed_to"] for each in windows)

    def groups(**split: bool) -> list[Flaps]:
        return [_flaps(row) for row in warehouse.rows(*scope.query("flap_rates", **split))]

    flaps, parameters = scope.query("network_flaps")
    links = warehouse.rows(
        "select cluster, node, link, max(tier) as tier, max(building) as building, "
        "count(*) as flaps, count(distinct occurred_at::date) as days, "
        "if(count(chance) > 0, count(distinct stop_id), null) as stops, "
        f"max(occurred_at) as last_at {flaps} where not is_in_outage "
        "group by cluster, node, link having flaps > 1 "
        f"order by flaps desc, cluster, node, link limit {_MOST_LINKS}",
        parameters,
    )
    (excused,) = warehouse.rows(f"select count(*) as flaps {flaps} where is_in_outage", parameters)
    return NetworkReport(
        simulated,
        first,
        after,
        next(iter(groups()), None),
        groups(by_tier=True),
        groups(by_building=True),
        groups(by_tier=True, by_building=True),
        [FlappingLink(**row) for row in links],
        excused["flaps"],
        min((each["observed_to"] - each["observed_from"]).days for each in windows),
    )


def _flaps(row: dict[str, Any]) -> Flaps:
    rates = row["per_day"], *_limits(row["per_day"], row["burst_size"])
    counts = row["tier"], row["building"], row["flaps"], row["links"], *rates, row["judged"]
    if not row["judged"]:
        return Flaps(*counts)
    followed, by_chance = row["followed"], row["by_chance"]
    estimate = interrupting(row["judged"], followed, row["stops"], by_chance)
    return Flaps(
        *counts, followed, by_chance, *estimate, row["stops"], row["network_interruptions"]
    )


def interrupting(
    flaps: int, followed: int, stops: int, by_chance: float
) -> tuple[float, float, float]:
    """How many flaps stopped a job, and 95% limits. Flaps before one stop are one event.

    Chance acts on the harmless ones alone: followed = x + (flaps - x) * by_chance / flaps.
    """
    harmless_share = 1 - by_chance / flaps
    if harmless_share <= 0:
        return 0, 0, followed

    def beyond_chance(count: float) -> float:
        return min(max((count - by_chance) / harmless_share, 0), followed)

    low, high = _limits(followed, followed / stops if stops else 1)
    return beyond_chance(followed), beyond_chance(low), beyond_chance(high)


def _limits(count: float, size: float) -> tuple[float, float]:
    """The exact Poisson 95% limits of a count or rate that comes in bunches of `size`."""
    events = count / size
    low = gammaincinv(events, 0.025) if count else 0
    return float(size * low), float(size * gammaincinv(events + 1, 0.975))
