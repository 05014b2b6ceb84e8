"""Nobody lists the installs of one component, so only nightly snapshots show its versions."""

from dataclasses import replace

from fleetgauge.data_samples.simulator.habits.habit import Habit


class SnapshotVersions(Habit):
    name = "snapshot-versions"

    def arrange(self) -> None:
        rollouts = self.scenario.rollouts
        component = "driver" if "driver" in rollouts else "vbios"
        rollouts[component] = replace(rollouts[component], is_listed=False)
        self.note(0, component=component)
