"""How the date and a node's versions change its rate of faults.

Versions depend on what happens, so faults are drawn at the highest rate that a node can have, and
each is kept or dropped when its moment comes.
"""

from collections import defaultdict
from collections.abc import Iterable
from math import prod
from random import Random

from fleetgauge.data_samples.simulator.causes import NODE_CAUSES
from fleetgauge.data_samples.simulator.clock import DAY
from fleetgauge.data_samples.simulator.faults import Fault
from fleetgauge.data_samples.simulator.maintenance import Rollout
from fleetgauge.data_samples.simulator.scenario import Scenario


class Hazard:
    def __init__(self, scenario: Scenario) -> None:
        self._levels = [
            prod(step.factor for step in scenario.steps if step.day <= day)
            for day in range(scenario.days)
        ]
        harm = prod(max(1, each.rate_ratio) for each in scenario.rollouts.values())
        self._highest = max(self._levels) * harm
        # Steps move faults between days, and add none.
        self.draw_scale = self._highest * scenario.rate_share * scenario.days / sum(self._levels)
        self.candidates: dict[int, list[Rollout]] = defaultdict(list)  # that each node runs
        # By component, in proportion to the faults that its candidate's nodes should have had,
        # and to those that they would have had on its baseline.
        self.with_candidate: dict[str, float] = defaultdict(float)
        self.with_baseline: dict[str, float] = defaultdict(float)

    def keeps(self, rng: Random, fault: Fault) -> bool:
        level, running = self._levels[fault.at // DAY], self.candidates[fault.node_ids[0]]
        for rollout in running:
            others = [each for each in running if each is not rollout]
            self.with_candidate[rollout.component] += level * _weight_of_all_causes(running)
            self.with_baseline[rollout.component] += level * _weight_of_all_causes(others)
        chance = level * _ratio(running, fault.cause.failure_class) / self._highest
        return chance >= 1 or rng.random() < chance


def _ratio(running: Iterable[Rollout], failure_class: str) -> float:
    return prod(each.ratio_for(failure_class) for each in running)


def _weight_of_all_causes(running: list[Rollout]) -> float:
    return sum(cause.weight * _ratio(running, cause.failure_class) for cause in NODE_CAUSES)
