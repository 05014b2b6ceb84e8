"""Chooses what a plan rests on, from a warehouse that may be empty or absent."""

from dataclasses import replace

from fleetgauge.analytics.rates.reliability import status
from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.spares.fault_model import FaultModel, default_model
from fleetgauge.analytics.spares.fitting import Fleet, fit_as_it_is, fit_platform
from fleetgauge.analytics.spares.history import History
from fleetgauge.analytics.spares.loading import load_history, load_inventory
from fleetgauge.analytics.spares.regime import FEWEST_REPAIRS
from fleetgauge.warehouse import FleetgaugeError, UsageError, Warehouse, Workspace
from fleetgauge.warehouse.query.cached import cached_per_build
from fleetgauge.warehouse.workspace.catalogues import Platform, load_platforms

DEFAULT_PLATFORM = "gb300-nvl72"
NO_HISTORY = (
    "There is no history of outages here: it needs an inventory, and a list of faults or drains "
    "with their ends."
)
_SHORT_DAYS = 180


def find_platform(workspace: Workspace, name: str | None = None) -> Platform:
    platforms = load_platforms(workspace.catalogues_folder)
    name = DEFAULT_PLATFORM if name is None else name
    if name.lower() not in platforms:
        raise UsageError(
            f"There is no platform {name}; use {', '.join(platforms)}, or add it to the "
            "workspace's catalogues/platforms.csv."
        )
    return platforms[name.lower()]


@cached_per_build
def platform_model(
    warehouse: Warehouse | None, platform: Platform, scope: Scope | None = None
) -> FaultModel:
    """Fitted to the platform's own nodes, else to all nodes, else the defaults."""
    if warehouse is None:
        return replace(default_model(platform), notes=(NO_HISTORY,))
    scope = scope or Scope()
    doubts = data_notes(warehouse, scope)
    own = load_history(warehouse, scope, platform.platform)
    if own and (model := fit_platform(own, platform)):
        return replace(model, notes=(*doubts, *_short(own)))
    history = load_history(warehouse, scope)
    if history and (model := fit_platform(history, platform)):
        borrowed = (
            f"There is too little history of {platform.platform} itself, so the plan uses that of "
            "all nodes, per GPU."
        )
        return replace(model, notes=(*doubts, borrowed, *_short(history)))
    return replace(default_model(platform), notes=(_too_little(history),))


@cached_per_build
def fleet_model(warehouse: Warehouse, scope: Scope | None = None) -> Fleet:
    """The fleet as it is at the end of the period, and how it fails."""
    scope = scope or Scope()
    notes = data_notes(warehouse, scope)
    history = load_history(warehouse, scope)
    nodes, gpus, simulated = load_inventory(warehouse, scope)
    if history and (fleet := fit_as_it_is(history)):
        notes += _short(history)
        if (unplanned := nodes - history.at_end("nodes") - history.unwatched[0]) > 0:
            notes.append(
                f"The plan leaves out {unplanned:,} of the inventory's nodes, which have no "
                "history of outages at the end of the period."
            )
        if len(history.clusters) > 1:
            notes.append(
                f"The plan lets {', '.join(history.clusters)} share their spares. If they can't, "
                "plan each with --cluster."
            )
        return replace(fleet, model=replace(fleet.model, notes=tuple(notes)))
    if not nodes:
        raise FleetgaugeError(
            "There is no fleet to plan for; ingest an inventory, or plan with --active-gpus."
        )
    model = replace(default_model(), notes=(_too_little(history),), simulated=simulated)
    return Fleet(nodes, gpus, model)


def data_notes(warehouse: Warehouse, scope: Scope) -> list[str]:
    """The warehouse's own reasons for doubt. An unknown cluster is refused here."""
    return [
        f"Cluster {note.cluster}: {note.message}" if note.cluster else note.message
        for note in status(warehouse, scope).notes
    ]


def _too_little(history: History | None) -> str:
    if history is None:
        return NO_HISTORY
    return (
        f"The history has too few finished repairs to plan on: it needs {FEWEST_REPAIRS} outages "
        f"of single nodes with a start and a later end, and has {len(history.outages):,} in all."
    )


def _short(history: History) -> list[str]:
    if history.days >= _SHORT_DAYS:
        return []
    return [f"{history.days:.0f} days of history may not hold the fleet's worst bursts."]
