"""Once a rollout has begun, a repaired node gets the new version, which so inherits its repeats."""

from functools import partial

from fleetgauge.data_samples.simulator.clock import DAY
from fleetgauge.data_samples.simulator.habits.habit import BEFORE_RELEASE_S, Habit, repaired_fault
from fleetgauge.data_samples.simulator.history import Outage
from fleetgauge.data_samples.simulator.operations import Operations

COMPONENT = "bmc"


class UpgradeAtRepair(Habit):
    name = "upgrade-at-repair"

    def act(self, operations: Operations) -> None:
        rollout = self.scenario.rollouts[COMPONENT]
        starts_at = rollout.due_by(0) * self.scenario.days * DAY

        def upgrade(node_id: int) -> None:
            if not operations.runs_candidate(node_id, rollout):
                operations.switch_version(node_id, rollout)
                self.note(operations.scheduler.now, node_id, component=COMPONENT)

        def plan(outage: Outage) -> None:
            at = outage.ended_at - BEFORE_RELEASE_S
            if repaired_fault(outage) and at >= starts_at:
                operations.scheduler.at(at, partial(upgrade, outage.node_id))

        operations.on_outage.append(plan)
