"""A driver that does harm goes to a canary, late in the period, and no further."""

from fleetgauge.data_samples.simulator.clock import DAY
from fleetgauge.data_samples.simulator.habits.habit import Habit
from fleetgauge.data_samples.simulator.maintenance import Rollout

CANARY_SHARE = 0.3
START = 0.6
DRIVER = Rollout(
    "driver",
    "570.86",
    "580.65",
    ((0, START), (CANARY_SHARE, START + 0.05), (CANARY_SHARE, 2), (1, 3)),
    rate_ratio=7,
    failure_classes=("gpu", "nvlink", "software"),
)
# The canary's extra faults are about this share of all the period's.
SHARE_OF_FAULTS = 0.2


class BadRelease(Habit):
    name = "bad-release"

    def arrange(self) -> None:
        self.scenario.rollouts[DRIVER.component] = DRIVER
        self.scenario.rate_share *= 1 - SHARE_OF_FAULTS
        self.note(int(START * self.scenario.days * DAY), component=DRIVER.component)
