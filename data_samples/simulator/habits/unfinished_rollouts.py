"""The records end while the rollouts are still under way."""

from dataclasses import replace

from fleetgauge.data_samples.simulator.habits.habit import Habit

# When each would reach its last rack, as a share of the simulated days.
ENDS = {"vbios": 1.3, "bmc": 1.5}


class UnfinishedRollouts(Habit):
    name = "unfinished-rollouts"

    def arrange(self) -> None:
        rollouts = self.scenario.rollouts
        for component, end in ENDS.items():
            milestones = (*rollouts[component].milestones[:-1], (1, end))
            rollouts[component] = replace(rollouts[component], milestones=milestones)
            self.note(0, component=component)
