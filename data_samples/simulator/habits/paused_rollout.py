"""A rollout reaches half the racks quickly, and then stands still for most of the period."""

from dataclasses import replace

from fleetgauge.data_samples.simulator.clock import DAY, timestamp
from fleetgauge.data_samples.simulator.habits.habit import Habit

COMPONENT = "vbios"
RACK_SHARE = 0.5
PAUSE = (0.2, 0.8)  # as shares of the simulated days


class PausedRollout(Habit):
    name = "paused-rollout"

    def arrange(self) -> None:
        rollout = self.scenario.rollouts[COMPONENT]
        first, *_, last = rollout.milestones
        milestones = (first, *((RACK_SHARE, share) for share in PAUSE), last)
        self.scenario.rollouts[COMPONENT] = replace(rollout, milestones=milestones)
        start, end = (int(share * self.scenario.days * DAY) for share in PAUSE)
        self.note(start, component=COMPONENT, until=timestamp(end))
