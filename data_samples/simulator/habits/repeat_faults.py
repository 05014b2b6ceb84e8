"""A repair often doesn't hold, and the fault comes again within days of the node's return."""

from dataclasses import replace
from functools import partial

from fleetgauge.data_samples.simulator.causes import NODE_CAUSES
from fleetgauge.data_samples.simulator.clock import DAY
from fleetgauge.data_samples.simulator.faults import Fault, draw_repair_s
from fleetgauge.data_samples.simulator.habits.habit import Habit
from fleetgauge.data_samples.simulator.history import Outage
from fleetgauge.data_samples.simulator.operations import Operations

# Of faults, as on the InfiniteHBD trace. A repeat can repeat in turn.
REPEATED_SHARE = 0.31
MEAN_WAIT_S = 2 * DAY


class RepeatFaults(Habit):
    name = "repeat-faults"

    def arrange(self) -> None:
        self.scenario.rate_share *= 1 - REPEATED_SHARE

    def act(self, operations: Operations) -> None:
        def repeat(fault: Fault) -> None:
            if operations.is_up(fault.node_ids[0]):
                operations.strike(fault)
                self.note(fault.at, fault.node_ids[0])

        def plan(outage: Outage) -> None:
            last, rng = outage.origin, self.rng
            is_ordinary = isinstance(last, Fault) and last.cause in NODE_CAUSES
            if isinstance(last, Fault) and is_ordinary and rng.random() < REPEATED_SHARE:
                at = outage.ended_at + 1 + int(rng.expovariate(1) * MEAN_WAIT_S)
                repair_s, first = draw_repair_s(rng, last.cause), last.repeats or last
                fault = replace(last, at=at, repair_s=repair_s, habit=self.name, repeats=first)
                operations.scheduler.at(at, partial(repeat, fault))

        operations.on_outage.append(plan)
