"""Simulated rollouts from version 1 to 2, after 90 days of history. Times are in days."""

import heapq
from dataclasses import dataclass

import numpy as np

HISTORY_DAYS = 90
RACKS_PER_POD = 32
# As on the InfiniteHBD trace, 31% of faults are followed by another within days.
REPEAT_SHARE = 0.31
# In a rough fleet, one fault in 20 sets off about 5 more in its rack within a day.
BURST_SHARE, BURST_SIZE = 0.05, 5
BLOCK_DAYS = 10
OWN, FLAP, SHARED = range(3)


@dataclass(frozen=True)
class Scenario:
    gpus: int = 4096
    ratio: float = 1
    """Of the faults that are no repeats, on version 2."""
    days: int = 90
    rough: bool = True
    """Racks of 72 GPUs, nodes that differ lastingly, bursts, bad days, and a rate that falls by a
    quarter in 90 days. Otherwise like nodes in racks of 32 GPUs, at a steady rate."""
    order: str = "share"
    """A `share` of the racks at once. Or all in 60 days: `racks`, `nodes` or `pods` at random, or
    the racks that are `worst`, worst `lately` or most `idle` first. Or a node at its `repair`, or
    its rack at a `rack repair`."""
    share: float = 0.5
    back: str | None = None
    """What is put back on 1: a `node` or its `rack` at a repair, a node `just before` a fault, or
    `all` of them after the 20th fault."""
    failed_boots: float = 0
    crash_loops: float = 0
    """The share of upgraded nodes that crash about daily while they run version 2."""
    dead: float = 0
    """The share of faults after which the node never returns."""
    snapshot_days: int = 0
    dates_only: bool = False
    step: float = 1
    """What the whole fleet's rate is multiplied by from day 30 of the rollout."""
    bring_up: bool = False
    flapping: float = 0
    pod_outages: bool = False
    lemons: float = 0
    rack_variance: float = 0
    third_version: bool = False
    jobs: bool = False
    each_fault: bool = False
    """Whether `ratio` is of all faults, repeats too."""

    @property
    def end(self) -> int:
        return HISTORY_DAYS + self.days

    @property
    def rack_size(self) -> int:
        return 18 if self.rough else 4

    @property
    def node_gpus(self) -> int:
        return 4 if self.rough else 8


@dataclass(frozen=True)
class Rollout:
    scenario: Scenario
    entered: np.ndarray
    """Per node."""
    versions: np.ndarray
    """Rows of node, time and version, as the firmware table has them."""
    faults: np.ndarray
    """Rows of node, start, end (infinite if open) and kind."""
    busy: np.ndarray
    """By node and block of days."""


def simulate(scenario: Scenario, seed: int) -> Rollout:
    rng = np.random.default_rng(seed)
    racks = scenario.gpus // (scenario.rack_size * scenario.node_gpus)
    rack = np.arange(racks * scenario.rack_size) // scenario.rack_size
    entered = np.zeros(len(rack))
    if scenario.bring_up:
        entered = (rng.uniform(30, 150, racks) * (rng.random(racks) < 0.5))[rack]
    load = rng.uniform(0.2, 1, racks) if scenario.jobs else np.ones(racks)
    busy = (rng.random((racks, scenario.end // BLOCK_DAYS + 1)) < load[:, None])[rack]
    fleet = _Fleet(scenario, rng, rack, _onsets(scenario, rng, rack, entered, busy))
    fleet.run(until=HISTORY_DAYS)
    planned = _order(scenario, rng, rack, np.array(fleet.faults).reshape(-1, 4), load)
    # Racks that come later come with the new version.
    planned = np.where(entered > HISTORY_DAYS, entered, planned)
    fleet.schedule(planned)
    fleet.run(until=scenario.end)

    faults = np.array(fleet.faults)
    faults[faults[:, 2] >= scenario.end, 2] = np.inf
    versions = fleet.versions(entered)
    if scenario.snapshot_days:
        versions = _sightings(scenario, versions, faults, len(rack))
    if scenario.dates_only:
        versions[:, 1] = np.floor(versions[:, 1])
        versions = versions[np.append((np.diff(versions[:, :2], axis=0) != 0).any(axis=1), True)]
    return Rollout(scenario, entered, versions, faults, busy)


def _gamma(rng, variance, size):
    return rng.gamma(1 / variance, variance, size) if variance else np.ones(size)


def _onsets(scenario, rng, rack, entered, busy):
    """The nodes and times of first faults, at the rate of the worse version."""
    rough, days = scenario.rough, np.arange(scenario.end)
    frailty = _gamma(rng, 1.0 * rough, len(rack))
    frailty *= _gamma(rng, scenario.rack_variance, rack[-1] + 1)[rack]
    frailty *= np.where(rng.random(len(rack)) < scenario.lemons, 30, 1)
    # With the repeats, that is a fault in 47,000 GPU-hours.
    rate = scenario.node_gpus * 24 / 68_000 * max(scenario.ratio, 1) * np.ones(len(days))
    rate *= np.where(days >= HISTORY_DAYS + 30, scenario.step, 1) * (5 if scenario.bring_up else 1)
    pod = rack // RACKS_PER_POD
    if rough:
        rate *= 0.75 ** (days / 90 - 1) / (1 + BURST_SHARE * BURST_SIZE)
    weather = rate * _gamma(rng, 0.05 * rough, len(days))
    weather = weather * _gamma(rng, 1.0 * rough, (pod[-1] + 1, len(days)))

    heights = np.bincount(pod, frailty)
    counts = rng.poisson(weather * heights[:, None])
    own_pod, day = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), len(days))
    drawn = heights.cumsum()[own_pod] - rng.random(len(day)) * heights[own_pod]
    node = np.minimum(frailty.cumsum().searchsorted(drawn), len(rack) - 1)
    at = day + rng.random(len(day))
    # New racks fail 5 times as often at first, and settle in some weeks.
    age = np.where(entered[node] > 0, at - entered[node], np.inf)
    kept = (age > 0) & (rng.random(len(at)) < (0.2 + 0.8 * np.exp(-age / 14)) ** scenario.bring_up)
    kept &= busy[node, day // BLOCK_DAYS]
    return node[kept], at[kept]


def _order(scenario, rng, rack, faults, load):
    """When each node is to be upgraded."""
    racks, order = rack[-1] + 1, scenario.order
    luck = rng.random(racks)
    if order == "share":
        is_drawn = rng.permutation(racks) < scenario.share * racks
        return np.where(is_drawn, HISTORY_DAYS + luck / 2, np.inf)[rack]
    if order.endswith("repair"):
        return np.full(len(rack), np.inf)
    if order == "nodes":
        return HISTORY_DAYS + 60 * rng.random(len(rack))
    if order == "pods":
        pod = np.arange(racks) // RACKS_PER_POD
        return (HISTORY_DAYS + 60 * rng.permutation(pod[-1] + 1)[pod] / (pod[-1] + 1) + luck / 8)[
            rack
        ]
    if order in ("worst", "lately"):
        known = faults[faults[:, 1] >= (HISTORY_DAYS - 14) * (order == "lately"), 0]
        luck = luck / 2 - np.bincount(rack[known.astype(int)], minlength=racks)
    ranks = np.argsort(np.argsort(load if order == "idle" else luck))
    return (HISTORY_DAYS + 60 * (ranks + 0.5) / racks)[rack]


class _Fleet:
    """Plays the faults in order, since what operators do depends on them."""

    def __init__(self, scenario, rng, rack, onsets):
        self.scenario, self.rng, self.rack = scenario, rng, rack
        self.upgraded, self.put_back, self.third = np.full((3, len(rack)), np.inf)
        self.down_until = np.zeros(len(rack))
        self.faults, self.faults_on_new = [], 0
        self.queue = sorted((at, node, "first") for node, at in zip(*onsets, strict=True))

    def schedule(self, planned):
        scenario, rng = self.scenario, self.rng
        self.upgraded, luck = planned.copy(), rng.random(len(planned))
        if scenario.third_version:
            self.third = rng.uniform(HISTORY_DAYS + 30, HISTORY_DAYS + 150, len(planned))[self.rack]
        for node in np.flatnonzero((luck < scenario.failed_boots) & (planned < np.inf)):
            self.push(planned[node] + rng.uniform(0.002, 0.03), node, "boot")
        for node in np.flatnonzero((1 - luck < scenario.crash_loops) & (planned < np.inf)):
            self.push(planned[node] + rng.exponential(0.5), node, "loop")
        pod = self.rack // RACKS_PER_POD
        for each in range((pod[-1] + 1) * scenario.pod_outages):
            nodes = np.flatnonzero(pod == each)
            # One comes at any time, and one within two days of the pod's first upgrade.
            for at in rng.uniform(0, 90), planned[nodes].min() - HISTORY_DAYS + rng.uniform(0, 2):
                for node in nodes:
                    self.push(HISTORY_DAYS + at, node, "shared")

    def push(self, at, node, kind):
        heapq.heappush(self.queue, (at, node, kind))

    def run(self, until):
        while self.queue and self.queue[0][0] < until:
            at, node, kind = heapq.heappop(self.queue)
            is_new = self.upgraded[node] <= at < min(self.put_back[node], self.third[node])
            if at < self.down_until[node] or (kind == "loop" and not is_new):
                continue
            if kind == "flap":
                self.down(node, at, at + 0.002, FLAP)
            elif kind == "shared":
                self.down(node, at, at + 0.1, SHARED)
            else:
                self.strike(node, at, kind, is_new)

    def strike(self, node, at, kind, is_new):
        scenario, rng = self.scenario, self.rng
        is_spared = rng.random() * max(scenario.ratio, 1) > (scenario.ratio if is_new else 1)
        if is_spared and kind == "first" and not scenario.each_fault:
            return
        if kind == "first" and scenario.rough and rng.random() < BURST_SHARE:
            for mate in rng.choice(self.mates(node), rng.poisson(BURST_SIZE)):
                self.push(at + rng.uniform(0.02, 0.9), mate, "mate")
        is_flapping = kind == "first" and rng.random() < scenario.flapping
        back = at + (0.002 if is_flapping else rng.uniform(0.2, 1))
        if kind == "loop":
            self.push(back + rng.exponential(0.5), node, "loop")
        elif rng.random() < REPEAT_SHARE:
            self.push(back + rng.exponential(2), node, "repeat")
        if is_spared and scenario.each_fault:
            return
        for flap in range(rng.integers(5, 40) if is_flapping else 0):
            self.push(at + 0.03 * (flap + 1), node, "flap")
        self.down(node, at, np.inf if rng.random() < scenario.dead else back, OWN)
        if at >= HISTORY_DAYS:
            self.react(node, at, self.down_until[node] - 0.001, is_new)

    def down(self, node, at, back, kind):
        self.faults.append((node, at, back, kind))
        self.down_until[node] = back

    def mates(self, node):
        return self.rack[node] * self.scenario.rack_size + np.arange(self.scenario.rack_size)

    def react(self, node, at, repaired, is_new):
        order, back = self.scenario.order, self.scenario.back
        if order.endswith("repair") and self.upgraded[node] == np.inf:
            self.upgraded[self.mates(node) if order == "rack repair" else node] = repaired
            if self.rng.random() < self.scenario.crash_loops:
                self.push(repaired + self.rng.exponential(0.5), node, "loop")
        self.faults_on_new += is_new
        if not is_new or back is None or (back == "all" and self.faults_on_new != 20):
            return
        if back == "just before":
            repaired = (
                max(at - 1, self.upgraded[node] + 0.001) if self.rng.random() < 0.5 else np.inf
            )
        chosen = {"rack": self.mates(node), "all": slice(None)}.get(back, node)
        self.put_back[chosen] = np.minimum(self.put_back[chosen], repaired)

    def versions(self, entered):
        node = np.arange(len(entered))
        left = np.minimum(self.put_back, self.third)
        was_upgraded = self.upgraded < left
        steps = (
            (np.where(self.upgraded > entered, entered, np.inf), 1),
            (np.where(was_upgraded, self.upgraded, np.inf), 2),
            (np.where(was_upgraded & (self.put_back < self.third), self.put_back, np.inf), 1),
            (np.maximum(self.third, entered + 1), 3),
        )
        rows = np.concatenate([np.column_stack([node, at, node * 0 + v]) for at, v in steps])
        rows = rows[rows[:, 1] < self.scenario.end]
        # A dead node is given no version.
        faults = np.array(self.faults)
        died = np.full(len(node), np.inf)
        died[faults[faults[:, 2] == np.inf, 0].astype(int)] = faults[faults[:, 2] == np.inf, 1]
        rows = rows[rows[:, 1] < died[rows[:, 0].astype(int)]]
        return rows[np.lexsort((rows[:, 1], rows[:, 0]))]


def _sightings(scenario, versions, faults, nodes):
    """What snapshots see of the nodes that are up: the first two and the last of each run."""
    times = np.arange(0.25, scenario.end, scenario.snapshot_days)
    change = np.zeros((nodes, len(times) + 1), np.int32)
    column = times.searchsorted(versions[:, 1])
    np.maximum.at(change, (versions[:, 0].astype(int), column), np.arange(len(versions)) + 1)
    seen = np.append(0, versions[:, 2])[np.maximum.accumulate(change, axis=1)[:, :-1]]
    down = np.zeros(change.shape, np.int32)
    for edge, step in ((1, 1), (2, -1)):
        np.add.at(down, (faults[:, 0].astype(int), times.searchsorted(faults[:, edge])), step)
    node, column = np.nonzero(seen * (down.cumsum(axis=1)[:, :-1] == 0))
    run = node * 4 + seen[node, column]
    kept = (run != np.roll(run, 2)) | (run != np.roll(run, 1)) | (run != np.roll(run, -1))
    return np.column_stack([node, times[column], seen[node, column]])[kept]
