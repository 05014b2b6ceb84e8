"""The gate's errors and its power, on simulated rollouts that it looks at after every day.

A verdict or an action counts if any of the 90 looks gives it. Failed boots and repeats, which can
also roll a release back, are judged at the last look.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.habits.results import Result
from benchmarks.habits.rollout_records import records_of
from benchmarks.habits.rollouts import Scenario, simulate
from fleetgauge.analytics.firmware.boots import BOOT_MARGIN, judge_boots
from fleetgauge.analytics.firmware.rates import Rates
from fleetgauge.analytics.firmware.repeats import judge_repeats

MARGIN = 0.1
GAIN = 47_000 / 54_000
HABITS = {
    "random halves": Scenario(),
    "a 5% canary": Scenario(share=0.05),
    "worst racks first": Scenario(order="worst", rack_variance=0.5),
    "worst of the last 14 days first": Scenario(order="lately"),
    "idle racks first": Scenario(order="idle", jobs=True),
    "roll-back at repair": Scenario(back="node"),
    "a rack's roll-back at repair": Scenario(back="rack"),
    "roll-back just before a fault": Scenario(back="just before"),
    "upgrade at repair": Scenario(order="repair"),
    "a rack's upgrade at repair": Scenario(order="rack repair"),
    "failed boots": Scenario(order="racks", failed_boots=0.04),
    "daily snapshots, with roll-backs": Scenario(back="node", snapshot_days=1),
    "daily snapshots, upgrade at repair": Scenario(order="repair", snapshot_days=1),
    "daily snapshots, failed boots put back unseen": Scenario(
        order="nodes", failed_boots=0.04, back="node", snapshot_days=1
    ),
    "weekly snapshots, with roll-backs": Scenario(order="racks", back="node", snapshot_days=7),
    "bare dates, with roll-backs": Scenario(back="node", dates_only=True),
    "bare dates, upgrade at repair": Scenario(order="repair", dates_only=True),
    "bare dates, failed boots": Scenario(order="racks", failed_boots=0.04, dates_only=True),
    "new racks come with the release": Scenario(order="racks", bring_up=True),
    "a fleet-wide fix": Scenario(order="racks", step=0.4),
    "a lasting turn for the worse": Scenario(order="racks", step=2.5),
    "flapping links, lemons and dead nodes": Scenario(flapping=0.1, lemons=0.01, dead=0.1),
    "pod-wide outages, pod by pod": Scenario(order="pods", pod_outages=True),
    "a third version": Scenario(third_version=True),
}


@dataclass(frozen=True)
class Outcome:
    worse: bool = False
    better: bool = False
    proceeds: bool = False
    rolled_back: bool = False


def follow(scenario: Scenario, seed: int) -> Outcome:
    records = records_of(simulate(scenario, seed))
    if records is None:
        return Outcome()
    rates = Rates(records, scenario.days)
    found = records, rates.upgrades, rates.likeness
    boots = judge_boots(*found, None, BOOT_MARGIN)
    repeats = judge_repeats(*found, rates.overall.rate_ratio or 1, MARGIN)
    is_worse, is_harmless = rates.low > 1, rates.high < 1 + MARGIN
    return Outcome(
        is_worse.any(),
        (rates.high < 1).any(),
        is_harmless.any(),
        (is_worse & ~is_harmless).any() or "roll_back" in (boots.concern, repeats.concern),
    )


def measure(first_seed: int, share: float) -> Iterator[Result]:
    # Each row has seeds of its own, so that the rows don't share their luck.
    seeds = iter(range(first_seed, first_seed + 10**9))

    def shares(scenario: Scenario, usual: int) -> tuple[dict[str, float], int]:
        found = [follow(scenario, next(seeds)) for _ in range(max(round(usual * share), 1))]
        means = {name: np.mean([vars(each)[name] for each in found]) for name in vars(found[0])}
        return means | {"verdict": np.mean([o.worse or o.better for o in found])}, len(found)

    for habit, scenario in HABITS.items():
        got, fleets = shares(replace(scenario, gpus=8192), 150)
        yield Result(habit, "a placebo gets a verdict", got["verdict"], fleets, at_most=0.07)
        got, fleets = shares(replace(scenario, gpus=16_384, ratio=1.35), 50)
        yield Result(habit, "1.35 times worse proceeds", got["proceeds"], fleets, at_most=0.02)

    for gpus, usual, goal in ((4096, 300, 0.45), (16_384, 150, 0.95)):
        for fleet, rough in (("like nodes", False), ("unlike nodes and bursts", True)):
            habit, scenario = f"halves of {gpus:,} GPUs, {fleet}", Scenario(gpus, rough=rough)
            got, fleets = shares(replace(scenario, ratio=1.5), usual)
            yield Result(habit, "1.5 times worse is caught", got["worse"], fleets, at_least=goal)
            got, fleets = shares(scenario, usual)
            yield Result(habit, "harmless is rolled back", got["rolled_back"], fleets, at_most=0.06)

    got, fleets = shares(Scenario(400_000, GAIN), 30)
    yield Result(
        "halves of 400,000 GPUs", "13% better is found", got["better"], fleets, at_least=0.8
    )
