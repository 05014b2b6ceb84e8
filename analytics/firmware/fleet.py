"""The fleet as a canary's plan needs it: its racks, and its recent rate of incidents."""

from dataclasses import dataclass, field

from fleetgauge.analytics.scope import require_cluster
from fleetgauge.warehouse import UsageError, Warehouse
from fleetgauge.warehouse.workspace.settings import BURST_FACTOR

_RECENT_DAYS = 90


@dataclass(frozen=True)
class Rack:
    """Where the inventory has no racks, a domain or a node stands in."""

    cluster: str
    name: str
    platform: str | None
    gpus: int
    faults: int = 0


@dataclass(frozen=True)
class Fleet:
    gpus: int
    racks: list[Rack] = field(default_factory=list)
    mtbi: float | None = None
    """GPU-hours per incident."""
    occupancy: float = 1.0
    """The share of installed GPU-hours that count as exposure."""
    simulated: bool = False
    dispersion: float = BURST_FACTOR


def load_fleet(
    warehouse: Warehouse, cluster: str | None = None, platform: str | None = None
) -> Fleet:
    """The nodes now in service, over the last 90 days of their records."""
    require_cluster(warehouse, cluster)
    parameters = [_RECENT_DAYS, cluster, platform]
    racks = [Rack(**row) for row in warehouse.rows("from canary_racks(?, ?, ?)", parameters)]
    if not racks:
        which = f"No GPU of the platform {platform}" if platform else "No GPU"
        raise UsageError(f"{which} is in service; ingest an inventory, or give --gpus.")
    (rates,) = warehouse.rows("from canary_rates(?, ?, ?)", parameters)
    gpus = sum(rack.gpus for rack in racks)
    (bursts,) = warehouse.rows("from burstiness(only_cluster := ?)", [cluster])
    simulated = bool(rates["simulated"])
    return Fleet(
        gpus, racks, rates["mtbi"], rates["occupancy"], simulated, bursts["week_dispersion"]
    )
