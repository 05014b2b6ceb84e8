"""A plan: the spares, the chance that they are enough, and what would change that."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Self

import numpy as np

from fleetgauge.analytics.ranges import require_between
from fleetgauge.analytics.spares.curve import Economics, Point, spares_curve
from fleetgauge.analytics.spares.fault_model import Basis, FaultModel
from fleetgauge.analytics.spares.history import columns, steps
from fleetgauge.analytics.spares.limits import checked_target
from fleetgauge.analytics.spares.pools import Demand, NodePool, Pool, RackPool, aim
from fleetgauge.warehouse import FleetgaugeError, UsageError
from fleetgauge.warehouse.workspace.catalogues import Platform
from fleetgauge.warehouse.workspace.settings import Settings

_FAR_LARGER = 4


@dataclass(frozen=True)
class Rollout:
    """A measured firmware, as factors on the plan's rate of node outages."""

    name: str
    factor: float
    worst_factor: float
    """At the upper 95% limit of its ratio."""
    note: str


@dataclass(frozen=True)
class Changes:
    """The what-ifs to try, beside halving the repair time."""

    target_mtbi_gpu_hours: float | None = None
    firmware_rate_ratio: float | None = None
    slice_gpus: tuple[int, ...] = ()
    rollout: Rollout | None = None

    def __post_init__(self) -> None:
        require_between("--firmware-rate-ratio", self.firmware_rate_ratio, 0.001, 1000)

    @classmethod
    def of(
        cls,
        settings: Settings,
        ratio: float | None,
        slice_gpus: Sequence[int],
        rollout: Rollout | None = None,
    ) -> Self:
        """With the workspace's target MTBI."""
        return cls(8192 * 24 / settings.targets.per_8k_per_day, ratio, tuple(slice_gpus), rollout)

    @property
    def notes(self) -> list[str]:
        return [self.rollout.note] if self.rollout else []


@dataclass(frozen=True)
class WhatIf:
    name: str
    description: str
    spares: int | None
    """The fewest racks or nodes for the target. None where no number is enough."""
    racks: int | None
    """With the active ones. None for a fleet as it is."""
    probability: float | None
    """The cover that the plan's own hardware would give. None where the jobs would not fit."""


@dataclass(frozen=True)
class Plan:
    target: float
    """As asked for or, with a share of spare racks, what the comparisons aim at."""
    aimed_cover: float
    """Less than the target where outages of most of the fleet put that out of reach."""
    probability: float
    independent_spares: int | None
    """What the textbook would ask for, to meet the target."""
    independent_probability: float | None
    """The cover that so many would give here."""
    economics: Economics
    curve: list[Point]
    what_ifs: list[WhatIf]
    basis: Basis
    notes: list[str]

    @property
    def cheapest(self) -> Point | None:
        return next((point for point in self.curve if point.is_cheapest), None)


@dataclass(frozen=True)
class FleetPlan(Plan):
    nodes: int
    """Without those to replace."""
    spare_nodes: int
    nodes_to_replace: int


@dataclass(frozen=True)
class RackPlan(Plan):
    platform: str
    slice_gpus: int
    active_gpus: int
    racks: int
    active_racks: int
    spare_racks: int
    spare_racks_for_target: int | None
    buildings: int
    gpus: int
    spare_gpus: int
    geometry_gpus: int
    """Those in the active racks that no job uses."""
    reliability_gpus: int
    """Those in the spare racks."""
    spare_share_of_provisioned: float
    spare_share_over_active: float
    geometry_share: float


def plan_racks(
    demand: Demand,
    model: FaultModel,
    *,
    target: float | None = None,
    spare_rack_share: float | None = None,
    changes: Changes | None = None,
    economics: Economics | None = None,
) -> RackPlan:
    """The fewest racks that meet a target, or the cover that a share of spare racks gives."""
    if target is not None and spare_rack_share is not None:
        raise UsageError("Give --target or --spare-rack-share, not both.")
    require_between("--spare-rack-share", spare_rack_share, 0, 1)
    target, changes = checked_target(target), changes or Changes()
    pool, active = RackPool(demand, model), demand.active_steps
    needed = pool.fewest(target)
    if spare_rack_share is not None:
        # In binary, 7% of 100 racks is a little over 7, and would round up to 8.
        spares = math.ceil(Fraction(str(spare_rack_share)) * active)
    elif needed is None:
        raise out_of_reach(target, "racks" + " in such buildings" * bool(demand.building_gpus))
    else:
        spares = needed

    def tried(name: str, description: str, model: FaultModel, demand: Demand = demand) -> WhatIf:
        other = RackPool(demand, model)
        left = active + spares - demand.active_steps
        cover = other.cover(left) if left >= 0 else None
        if (fewest := other.fewest(target)) is None:
            return WhatIf(name, description, None, None, cover)
        racks = (demand.active_steps + fewest) * pool.step
        return WhatIf(name, description, fewest * pool.step, racks, cover)

    what_ifs = [tried(*change) for change in _changed_models(model, changes)]
    for size in changes.slice_gpus:
        resliced = replace(demand, platform=with_slice(demand.platform, size))
        what_ifs.append(tried(f"slice_{size}", f"Use slices of {size} GPUs", model, resliced))
    shared = _plan(lambda model: RackPool(demand, model), pool, model, target, spares, economics)
    gpus, active_rack_gpus = (active + spares) * demand.step_gpus, active * demand.step_gpus
    spare_gpus = gpus - demand.active_gpus
    notes = [
        *shared.notes,
        *_reach(model, gpus),
        *_outdone(model, gpus, spares * demand.step_domains, shared.probability),
        *changes.notes,
    ]
    return RackPlan(
        **vars(shared) | {"what_ifs": what_ifs, "notes": notes},
        platform=demand.platform.platform,
        slice_gpus=demand.platform.slice_gpus,
        active_gpus=demand.active_gpus,
        racks=(active + spares) * pool.step,
        active_racks=active * pool.step,
        spare_racks=spares * pool.step,
        spare_racks_for_target=None if needed is None else needed * pool.step,
        buildings=pool.buildings(spares),
        gpus=gpus,
        spare_gpus=spare_gpus,
        geometry_gpus=active_rack_gpus - demand.active_gpus,
        reliability_gpus=gpus - active_rack_gpus,
        spare_share_of_provisioned=spare_gpus / gpus,
        spare_share_over_active=spare_gpus / demand.active_gpus,
        geometry_share=1 - demand.active_gpus / active_rack_gpus,
    )


def plan_fleet(
    nodes: int,
    gpus: int,
    model: FaultModel,
    *,
    target: float | None = None,
    changes: Changes | None = None,
    economics: Economics | None = None,
) -> FleetPlan:
    """How many of a fleet's nodes to hold spare, so that the rest can be promised to jobs."""
    target, changes = checked_target(target), changes or Changes()
    pool = NodePool(nodes, gpus, model)
    if (spares := pool.fewest(target)) is None:
        raise out_of_reach(target, "nodes within this fleet")
    what_ifs = []
    for name, description, changed in _changed_models(model, changes):
        other = NodePool(nodes, gpus, changed)
        what_ifs.append(WhatIf(name, description, other.fewest(target), None, other.cover(spares)))
    shared = _plan(
        lambda model: NodePool(nodes, gpus, model), pool, model, target, spares, economics
    )
    own = {"what_ifs": what_ifs, "notes": shared.notes + changes.notes}
    return FleetPlan(
        **vars(shared) | own,
        nodes=nodes,
        spare_nodes=spares,
        nodes_to_replace=len(shared.basis.lost_nodes),
    )


def with_slice(platform: Platform, slice_gpus: int | None) -> Platform:
    try:
        return platform if slice_gpus is None else replace(platform, slice_gpus=slice_gpus)
    except ValueError as error:
        raise UsageError(f"{platform.platform} has no slice of {slice_gpus}: {error}.") from None


def out_of_reach(target: float, spares: str) -> FleetgaugeError:
    return FleetgaugeError(
        f"No number of spare {spares} gives {target * 100:g}% cover, as too much is down at once "
        "too often; lower --target, or try a shorter --repair-hours."
    )


def _plan(
    pool_for: Callable[[FaultModel], Pool],
    pool: Pool,
    model: FaultModel,
    target: float,
    spares: int,
    economics: Economics | None,
) -> Plan:
    economics = economics or Economics()
    textbook = pool_for(model.independent()).fewest(target)
    return Plan(
        target=target,
        aimed_cover=aim(target, pool.reachable),
        probability=pool.cover(spares),
        independent_spares=None if textbook is None else textbook * pool.step,
        independent_probability=None if textbook is None else pool.cover(textbook),
        economics=economics,
        curve=spares_curve(pool, spares, economics),
        what_ifs=[],
        basis=model.basis(),
        notes=model.all_notes(),
    )


def _changed_models(model: FaultModel, changes: Changes) -> Iterator[tuple[str, str, FaultModel]]:
    yield "half_repair_time", "Halve the repair time", model.with_repairs_times(0.5)
    if (goal := changes.target_mtbi_gpu_hours) and goal > model.mtbi_gpu_hours:
        faster = model.with_rate_times(model.mtbi_gpu_hours / goal)
        yield "target_mtbi", f"Reach the target MTBI of {goal:,.0f}", faster
    if ratio := changes.firmware_rate_ratio:
        description = f"Roll out a firmware with {ratio:.3g} times the faults"
        yield "firmware", description, model.with_rate_times(ratio)
    if rollout := changes.rollout:
        yield "rollout", f"Roll out {rollout.name}", model.with_rate_times(rollout.factor)
        worst = model.with_rate_times(rollout.worst_factor)
        yield "rollout_worst", f"Roll out {rollout.name}, at its 95% worst", worst


def _reach(model: FaultModel, gpus: int) -> list[str]:
    seen = model.history.exposure("gpus") / model.history.days if model.history else 3200
    if gpus < _FAR_LARGER * seen or model.nodes.levels.variance < 1e-9:
        return []
    return [
        f"Bursts measured on {seen:,.0f} GPUs are taken to strike the same share of {gpus:,}. If "
        "they stay local, the need lies between this plan and the independent one."
    ]


def _outdone(model: FaultModel, gpus: int, spare_domains: int, cover: float) -> list[str]:
    """Warns where the history had more domains down at once than the plan allows for.

    The fit can miss this, as it smooths domain faults that overlap without being one incident.
    """
    history, domains = model.history, model.domain_history
    if not history or not domains or model.stated:
        return []
    times, down = steps(*columns(domains.outages, "start", "end"))
    short = (down[:-1] > spare_domains) @ np.diff(times) / history.days
    if short <= 1 - cover or gpus < history.at_end("gpus") / 2:
        return []
    return [
        f"Whole-domain faults alone took more domains than this plan has spare for {short:.1%} of "
        f"the history, and up to {down.max():,.0f} at once. If that recurs, it covers less."
    ]
