"""A rollout drains nothing, and takes the nodes that it finds idle. Those in long jobs lag."""

from dataclasses import replace

from fleetgauge.data_samples.simulator.habits.habit import Habit

COMPONENT = "bmc"


class UpgradeWhenIdle(Habit):
    name = "upgrade-when-idle"

    def arrange(self) -> None:
        rollouts = self.scenario.rollouts
        rollouts[COMPONENT] = replace(rollouts[COMPONENT], waits_for_idle=True)
        self.note(0, component=COMPONENT)
