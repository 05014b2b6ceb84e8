"""How real fleets are run, in the ways that can fool an analysis. A new habit is listed here."""

from collections.abc import Collection

from fleetgauge.data_samples.simulator.habits.admin_drains import AdminDrains
from fleetgauge.data_samples.simulator.habits.bad_release import BadRelease
from fleetgauge.data_samples.simulator.habits.controller_blip import ControllerBlip
from fleetgauge.data_samples.simulator.habits.failed_boots import FailedBoots
from fleetgauge.data_samples.simulator.habits.flapping_links import FlappingLinks
from fleetgauge.data_samples.simulator.habits.habit import Habit
from fleetgauge.data_samples.simulator.habits.health_sweep import HealthSweep
from fleetgauge.data_samples.simulator.habits.late_tickets import LateTickets
from fleetgauge.data_samples.simulator.habits.level_changes import (
    BringUp,
    FleetWideFix,
    TurnForTheWorse,
)
from fleetgauge.data_samples.simulator.habits.moved_nodes import MovedNodes
from fleetgauge.data_samples.simulator.habits.paused_rollout import PausedRollout
from fleetgauge.data_samples.simulator.habits.pod_outages import PodOutages
from fleetgauge.data_samples.simulator.habits.pretraining_run import PretrainingRun
from fleetgauge.data_samples.simulator.habits.recall import Recall
from fleetgauge.data_samples.simulator.habits.repeat_faults import RepeatFaults
from fleetgauge.data_samples.simulator.habits.rollback_at_repair import RollbackAtRepair
from fleetgauge.data_samples.simulator.habits.scrapped_nodes import ScrappedNodes
from fleetgauge.data_samples.simulator.habits.snapshot_versions import SnapshotVersions
from fleetgauge.data_samples.simulator.habits.staggered_suppliers import StaggeredSuppliers
from fleetgauge.data_samples.simulator.habits.unfinished_rollouts import UnfinishedRollouts
from fleetgauge.data_samples.simulator.habits.upgrade_at_repair import UpgradeAtRepair
from fleetgauge.data_samples.simulator.habits.upgrade_when_idle import UpgradeWhenIdle
from fleetgauge.data_samples.simulator.records import stream
from fleetgauge.data_samples.simulator.scenario import Scenario

__all__ = ["HABITS", "Habit", "habits_of"]

# They change a scenario in this order.
_KINDS: tuple[type[Habit], ...] = (
    PretrainingRun,
    UnfinishedRollouts,
    PausedRollout,
    BadRelease,
    SnapshotVersions,
    UpgradeWhenIdle,
    UpgradeAtRepair,
    RollbackAtRepair,
    FailedBoots,
    BringUp,
    FleetWideFix,
    TurnForTheWorse,
    StaggeredSuppliers,
    RepeatFaults,
    Recall,
    ScrappedNodes,
    LateTickets,
    FlappingLinks,
    PodOutages,
    ControllerBlip,
    AdminDrains,
    HealthSweep,
    MovedNodes,
)
HABITS = tuple(kind.name for kind in _KINDS)


def habits_of(scenario: Scenario, chosen: Collection[str], seed: int) -> list[Habit]:
    """Those of the chosen that make sense for this cluster, each with its own random numbers."""
    platform = scenario.cluster.platform.name
    habits = (kind(stream(seed, platform, kind.name), scenario) for kind in _KINDS)
    return [habit for habit in habits if habit.name in chosen and habit.suits()]
