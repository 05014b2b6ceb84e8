"""Links and channels that are slower than their peers, in the median or in the tail."""

from dataclasses import dataclass
from datetime import datetime

from fleetgauge.analytics.performance.checks.loading import IN_PLACE, load, place
from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import Warehouse

_COUNTS = f"""
    select verdict, count(*) as links,
        count(*) filter (where tail_verdict not in ('slow', 'normal')) as no_tail
    from mart_link_probes where {IN_PLACE} group by all order by all
"""
_SLOW = f"""
    from mart_link_probes where {IN_PLACE} and verdict in ('slow', 'slow tail')
    order by verdict, if(verdict = 'slow', speed_ratio, p99_ratio),
        cluster, node, gpu, link, channel, kind, probe, size_bytes, unit
    limit $limit
"""


@dataclass(frozen=True)
class SlowLink:
    """A row of `mart_link_probes`, which describes each field."""

    cluster: str
    node: str
    gpu: str | None
    link: str
    channel: str | None
    kind: str | None
    probe: str | None
    size_bytes: int | None
    metric: str
    unit: str
    verdict: str
    samples: int
    peers: int
    median_value: float
    baseline: float | None
    speed_ratio: float | None
    p99: float | None
    baseline_p99: float | None
    p99_ratio: float | None
    last_probed_at: datetime


@dataclass(frozen=True)
class Probes:
    by_verdict: dict[str, int]
    """A link counts once for each kind of probe."""
    tails_not_judged: int
    links: list[SlowLink]


def link_probes(warehouse: Warehouse, scope: Scope, limit: int | None = None) -> Probes:
    """As of the newest probes, the slowest first."""
    counts = warehouse.rows(_COUNTS, place(scope))
    return Probes(
        {row["verdict"]: row["links"] for row in counts},
        sum(row["no_tail"] for row in counts),
        load(warehouse, SlowLink, _SLOW, place(scope) | {"limit": limit}),
    )
