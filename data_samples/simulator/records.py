"""A cluster's history with all that is drawn after it, and what of it reached the operator.

Every format is written from a `Records`. A new signal, such as telemetry, is a new writer that
reads the history and draws from `records.stream("its name")`, which changes no other file.
"""

import importlib
import pkgutil
from dataclasses import dataclass
from functools import cached_property
from random import Random

from fleetgauge.data_samples.simulator import slowdowns
from fleetgauge.data_samples.simulator.clock import MINUTE
from fleetgauge.data_samples.simulator.health.validations import Validations
from fleetgauge.data_samples.simulator.history import Attempt, History
from fleetgauge.data_samples.simulator.pace import Pace
from fleetgauge.data_samples.simulator.repairs import Parts, Repair, draw_repairs
from fleetgauge.data_samples.simulator.routines import ROUTINE_SHARE, Routine, draw_routines
from fleetgauge.data_samples.simulator.training import Training, draw_training

CLOCK_SIGMA_S = 1.5
UNSYNCED_NODE_SHARE = 0.02
LARGEST_CLOCK_ERROR_S = 3 * MINUTE


def stream(seed: int, *purpose: str) -> Random:
    """Each part has its own random numbers, so that adding a part leaves the others unchanged."""
    return Random("/".join((str(seed), *purpose)))


@dataclass
class Records:
    history: History
    seed: int
    missing_logs: float
    stragglers: int = 1
    routine_share: float = ROUTINE_SHARE

    def __post_init__(self) -> None:
        self.parts = Parts()
        self.repairs: list[Repair] = draw_repairs(self.stream("repairs"), self.history, self.parts)

    def stream(self, purpose: str) -> Random:
        return stream(self.seed, self.history.cluster.platform.name, purpose)

    @cached_property
    def pace(self) -> Pace:
        """From every module of slowdowns/."""
        names = (
            f"{slowdowns.__name__}.{each.name}" for each in pkgutil.iter_modules(slowdowns.__path__)
        )
        return Pace(
            slowdown for name in names for slowdown in importlib.import_module(name).slowdowns(self)
        )

    @cached_property
    def trainings(self) -> list[Training]:
        """Of the runs whose events were collected."""
        rng = self.stream("missing runs")
        every = draw_training(self.stream("training"), self.history, self.pace)
        return [each for each in every if rng.random() >= self.missing_logs]

    @cached_property
    def routines(self) -> dict[Attempt, Routine]:
        every = draw_routines(self.stream("routines"), self.history, self.pace, self.routine_share)
        return {each.attempt: each for each in every}

    @cached_property
    def validations(self) -> Validations:
        return Validations(self.stream("validations"), self.history, self.repairs)

    @cached_property
    def has_logs(self) -> list[bool]:
        """By node id, whether its kernel's and its BMC's logs were collected."""
        rng = self.stream("missing nodes")
        return [rng.random() >= self.missing_logs for _ in self.history.cluster.nodes]

    @cached_property
    def clock_errors_s(self) -> list[int]:
        """By node id, how far its clock is ahead of the scheduler's."""
        rng = self.stream("clocks")
        return [
            rng.randint(-LARGEST_CLOCK_ERROR_S, LARGEST_CLOCK_ERROR_S)
            if rng.random() < UNSYNCED_NODE_SHARE
            else round(rng.gauss(0, CLOCK_SIGMA_S))
            for _ in self.history.cluster.nodes
        ]
