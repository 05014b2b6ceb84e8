"""Which NVLinks are degraded, and which parts they point to, from `mart_link_health`."""

from collections import defaultdict
from dataclasses import dataclass, fields
from datetime import date

from fleetgauge.warehouse import UsageError, Warehouse
from fleetgauge.warehouse.query.cached import cached_per_build

STATES = ("degraded", "suspect", "transient", "healthy", "unknown")
TROUBLED = ("degraded", "suspect")
SHARED_PARTS = ("cable cartridge", "switch tray")
"""Those that belong to a rack, and to none of its nodes."""
_IN_CLUSTER = "cluster = coalesce($cluster::varchar, cluster)"
_COUNTS = f"""
    select
        state, unknown_because, count(*) as links, max(as_of) as as_of,
        count(*) filter (where link is null) as totals,
        count(*) filter (where not has_counters) as from_logs
    from mart_link_health where {_IN_CLUSTER} group by all order by all
"""


@dataclass(frozen=True)
class Link:
    """A row of `mart_link_health`, which describes each field."""

    cluster: str
    node: str
    gpu: str | None
    link: str | None
    state: str
    unknown_because: str | None
    part: str | None
    place: str | None
    days_judged: int
    bad_days: int
    first_bad_day: date | None
    last_bad_day: date | None
    recoveries: float | None
    recoveries_total: float | None
    errors: float | None
    worst_ber: float | None
    xids: int | None
    times_limit: float | None
    peers: int | None


@dataclass(frozen=True)
class Part:
    """What several degraded links have in common. It is a hint, and no diagnosis."""

    cluster: str
    part: str
    place: str
    links: int
    nodes: list[str]
    link_numbers: list[str]


@dataclass(frozen=True)
class LinkHealth:
    as_of: date | None
    """None where no link has a reading or an Xid."""
    by_state: dict[str, int]
    unknown_because: dict[str, int]
    gpu_totals: int
    """How many of the counted links are a whole GPU's, as nothing finer was collected."""
    from_logs_only: int
    gpus_read: int
    gpus_unread: int
    """GPUs of the inventory with no NVLink counter in the window."""
    parts: list[Part]
    links: list[Link]


@cached_per_build
def link_health(
    warehouse: Warehouse, cluster: str | None = None, states: tuple[str, ...] = TROUBLED
) -> LinkHealth:
    """The links as of the newest records. All are counted, and those in `states` are listed."""
    if unknown := [state for state in states if state not in STATES]:
        raise UsageError(f"There is no state {unknown[0]}; there is {', '.join(STATES)}.")
    counts = warehouse.rows(_COUNTS, {"cluster": cluster})
    (gpus,) = warehouse.rows("from link_coverage(?)", [cluster])
    return LinkHealth(
        as_of=max((row["as_of"] for row in counts), default=None),
        by_state={s: sum(row["links"] for row in counts if row["state"] == s) for s in STATES},
        unknown_because={r["unknown_because"]: r["links"] for r in counts if r["unknown_because"]},
        gpu_totals=sum(row["totals"] for row in counts),
        from_logs_only=sum(row["from_logs"] for row in counts),
        gpus_read=gpus["gpus_read"],
        gpus_unread=gpus["gpus_unread"],
        parts=_parts(links_in(warehouse, cluster, ("degraded",))),
        links=links_in(warehouse, cluster, states),
    )


def links_in(warehouse: Warehouse, cluster: str | None, states: tuple[str, ...]) -> list[Link]:
    """The links in these states, the worst first."""
    rows = warehouse.rows(
        f"select {', '.join(field.name for field in fields(Link))} from mart_link_health "
        f"where {_IN_CLUSTER} and list_contains($states::varchar[], state) "
        "order by list_position($order, state), bad_days desc, times_limit desc nulls last, "
        "cluster, node, gpu, try_cast(link as int), link",
        {"cluster": cluster, "states": list(states), "order": list(STATES)},
    )
    return [Link(**row) for row in rows]


def _parts(degraded: list[Link]) -> list[Part]:
    together: dict[tuple[str, str, str], list[Link]] = defaultdict(list)
    for link in degraded:
        together[link.cluster, link.part or "", link.place or ""].append(link)
    parts = [
        Part(
            *key,
            links=len(links),
            nodes=sorted({link.node for link in links}),
            link_numbers=sorted({x.link for x in links if x.link}, key=lambda n: (len(n), n)),
        )
        for key, links in together.items()
    ]
    return sorted(parts, key=lambda part: (-part.links, part.cluster, part.place))
