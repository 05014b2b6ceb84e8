"""A node that fails on a new version is put back on the old one, which so inherits its repeats."""

from functools import partial

from fleetgauge.data_samples.simulator.habits.habit import BEFORE_RELEASE_S, Habit, repaired_fault
from fleetgauge.data_samples.simulator.history import Outage
from fleetgauge.data_samples.simulator.maintenance import Rollout
from fleetgauge.data_samples.simulator.operations import Operations

# The share of such repairs that roll each component back.
SHARES = {"driver": 0.9, "vbios": 0.3}


class RollbackAtRepair(Habit):
    name = "rollback-at-repair"

    def act(self, operations: Operations) -> None:
        def roll_back(node_id: int, rollout: Rollout) -> None:
            is_new = operations.runs_candidate(node_id, rollout)
            if is_new and self.rng.random() < SHARES[rollout.component]:
                operations.switch_version(node_id, rollout)
                self.note(operations.scheduler.now, node_id, component=rollout.component)

        def plan(outage: Outage) -> None:
            for rollout in self.scenario.rollouts.values():
                if repaired_fault(outage) and rollout.component in SHARES:
                    action = partial(roll_back, outage.node_id, rollout)
                    operations.scheduler.at(outage.ended_at - BEFORE_RELEASE_S, action)

        operations.on_outage.append(plan)
