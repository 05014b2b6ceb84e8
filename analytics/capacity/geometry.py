"""GPUs wasted by the size of the NVLink domain and of the tensor-parallel group.

A group must lie in one domain, or in one unbroken arc of a ring. Waste is the healthy GPUs that no
whole group can use, as a share of the healthy GPUs, over the fleet's recorded outages.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from statistics import fmean

from fleetgauge.analytics.capacity.pieces import (
    SecondsBySize,
    changes_of,
    domain_pieces,
    ring_pieces,
)
from fleetgauge.analytics.capacity.pools import Pool, load_pools
from fleetgauge.analytics.rates.reliability import Note
from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import UsageError, Warehouse
from fleetgauge.warehouse.query.cached import cached_per_build

DOMAIN_GPUS = (8, 36, 72, 576)
TENSOR_PARALLEL = (8, 16, 32, 64)
BYPASS_NODES = (0, 1, 2)

# Nodes with no known place are shuffled. A large fleet averages itself out in fewer draws.
_MOST_DRAWS, _FEWEST_DRAWS, _ABSENCES_IN_ALL_DRAWS = 20, 3, 50_000


@dataclass(frozen=True)
class Waste:
    """One design at one group size. Shares are None where no GPU of the design was healthy."""

    domain_gpus: int | None
    """None for the ring."""
    bypass_nodes: int | None
    """How many failed nodes in a row the ring can step over. None for domains."""
    tensor_parallel: int
    gpus: int
    """Those of the pool that fill whole domains."""
    wasted_share: float | None
    wasted_low: float | None
    wasted_high: float | None
    """With `wasted_low`, the range over the draws."""
    fault_free_share: float
    """The waste with every node up."""
    left_over_gpus: int
    """Those of the pool that fill no whole domain."""
    pool_wasted_share: float | None
    """Of all the pool's healthy GPUs, with those left over. Designs are compared by this."""
    pool_fault_free_share: float


@dataclass(frozen=True)
class PoolGeometry:
    cluster: str
    simulated: bool
    observed_from: date
    observed_to: date
    nodes: int
    node_gpus: int
    outages: int | None
    unlocated_nodes: int
    draws: int
    waste: list[Waste]


@dataclass(frozen=True)
class GeometryReport:
    pools: list[PoolGeometry]
    notes: list[Note]


@cached_per_build
def geometry(
    warehouse: Warehouse,
    scope: Scope | None = None,
    domain_gpus: Sequence[int] = DOMAIN_GPUS,
    tensor_parallel: Sequence[int] = TENSOR_PARALLEL,
    bypass_nodes: Sequence[int] = BYPASS_NODES,
) -> GeometryReport:
    """The figures of `fleetgauge spares geometry`."""
    scope = scope or Scope()
    if min([*domain_gpus, *tensor_parallel], default=1) < 1 or min(bypass_nodes, default=0) < 0:
        raise UsageError("Sizes must be at least 1, and the nodes to bypass at least 0.")
    pools, notes = [], []
    for pool in load_pools(warehouse, scope):
        if pool.outages is None:
            message = "It has no fault records for this period, so it is left out."
            notes.append(Note(pool.cluster, "no_fault_records", message))
            continue
        pools.append(pool_geometry(pool, domain_gpus, tensor_parallel, bypass_nodes))
        gpus = pool.nodes * pool.node_gpus
        if unfilled := ", ".join(f"{size:,}" for size in domain_gpus if size > gpus):
            message = f"Its {gpus:,} GPUs fill no domain of {unfilled}, which is left out."
            notes.append(Note(pool.cluster, "domain_too_large", message))
    if not pools:
        message = "Nothing to replay in this period. Ingest an inventory and fault records."
        notes.append(Note(scope.cluster, "nothing_observed", message))
    return GeometryReport(pools, notes)


def pool_geometry(
    pool: Pool,
    domain_gpus: Sequence[int],
    tensor_parallel: Sequence[int],
    bypass_nodes: Sequence[int],
) -> PoolGeometry:
    """Lay one pool out in each design, and replay its outages."""
    gpus, unlocated = pool.nodes * pool.node_gpus, pool.nodes - pool.located_nodes
    affordable = _ABSENCES_IN_ALL_DRAWS // max(len(pool.absences), 1)
    draws = max(min(affordable, _MOST_DRAWS), _FEWEST_DRAWS) if unlocated > 1 else 1
    domains: dict[int, list[SecondsBySize]] = {size: [] for size in domain_gpus if size <= gpus}
    rings: dict[int, list[SecondsBySize]] = {bypass: [] for bypass in bypass_nodes}
    for seed in range(draws):
        changes = changes_of(pool, pool.positions(seed))
        for size, drawn in domains.items():
            drawn.append(domain_pieces(pool, changes, size))
        for bypass, drawn in rings.items():
            drawn.append(ring_pieces(pool, changes, bypass))
    healthy_s = _gpu_seconds(domain_pieces(pool, changes, pool.node_gpus), 1)

    def waste_of(
        size: int | None, bypass: int | None, drawn: list[SecondsBySize], group: int
    ) -> Waste:
        piece = size or gpus
        used, left_over = gpus - gpus % piece, gpus % piece
        working_s = fmean(_gpu_seconds(seconds, group) for seconds in drawn)
        return Waste(
            size,
            bypass,
            group,
            used,
            *_shares(drawn, group),
            fault_free_share=piece % group / piece,
            left_over_gpus=left_over,
            pool_wasted_share=max(1 - working_s / healthy_s, 0) if healthy_s else None,
            pool_fault_free_share=(left_over + used // piece * (piece % group)) / gpus,
        )

    designs: list[tuple[int | None, int | None, list[SecondsBySize]]] = [
        *((size, None, drawn) for size, drawn in domains.items()),
        *((None, bypass, drawn) for bypass, drawn in rings.items()),
    ]
    waste = [waste_of(*design, group) for design in designs for group in tensor_parallel]
    return PoolGeometry(
        pool.cluster,
        pool.simulated,
        pool.from_day,
        pool.to_day,
        pool.nodes,
        pool.node_gpus,
        pool.outages,
        unlocated,
        draws,
        waste,
    )


def _shares(
    drawn: Sequence[SecondsBySize], group: int
) -> tuple[float | None, float | None, float | None]:
    """The mean, the least and the most waste of the draws."""
    shares = [
        1 - _gpu_seconds(seconds, group) / healthy_s
        for seconds in drawn
        if (healthy_s := _gpu_seconds(seconds, 1))
    ]
    return (fmean(shares), min(shares), max(shares)) if shares else (None, None, None)


def _gpu_seconds(seconds: SecondsBySize, group: int) -> float:
    """The GPU-seconds that whole groups can use."""
    # A size that came and went in one instant leaves a rounding error, of either sign.
    return sum(
        (size - size % group) * total_s for size, total_s in seconds.items() if total_s > 1e-3
    )
