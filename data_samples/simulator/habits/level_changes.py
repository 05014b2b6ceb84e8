"""Steps in the calendar: every node's rate changes on one day, whatever its age or its maker."""

from typing import ClassVar

from fleetgauge.data_samples.simulator.clock import DAY
from fleetgauge.data_samples.simulator.fleet import GB300, H100
from fleetgauge.data_samples.simulator.habits.habit import Habit
from fleetgauge.data_samples.simulator.operations import Operations
from fleetgauge.data_samples.simulator.scenario import Step


class _LevelChange(Habit):
    least_days = 28
    share_of_days: ClassVar[float]
    factor: ClassVar[float]

    @property
    def day(self) -> int:
        return round(self.share_of_days * self.scenario.days)

    def arrange(self) -> None:
        self.scenario.steps.append(Step(self.day, self.factor))
        self.note(self.day * DAY, factor=self.factor)


class BringUp(_LevelChange):
    """The newest cluster has a rough start, which ends."""

    name = "bring-up"
    platforms = (GB300,)
    share_of_days, factor = 0.25, 0.25


class FleetWideFix(_LevelChange):
    """It is made everywhere at once, so no node is left to compare with."""

    name = "fleet-wide-fix"
    share_of_days, factor = 0.4, 0.7

    def act(self, operations: Operations) -> None:
        operations.history.changes["lower coolant temperature"] = self.day * DAY


class TurnForTheWorse(_LevelChange):
    """The oldest cluster gets worse for good, and no record says why."""

    name = "turn-for-the-worse"
    platforms = (H100,)
    share_of_days, factor = 0.55, 2.5
