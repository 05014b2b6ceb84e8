"""Which nodes are alike at a given moment, and which can open a new episode of faults then."""

import numpy as np
from numpy.typing import ArrayLike

from fleetgauge.analytics.firmware.records import Records
from fleetgauge.analytics.firmware.sequence import Floats
from fleetgauge.analytics.firmware.timeline import (
    DAY,
    NEVER,
    Cover,
    Flags,
    Integers,
    Marks,
    codes,
    members,
    pick,
)
from fleetgauge.analytics.firmware.upgrades import Upgrades

# Long, so that it covers whatever period an operator used to pick the worst nodes first.
HISTORY_DAYS = 365
# One-sided 10%. It is lenient, as needless strata cost power and missing ones give wrong verdicts.
_RACKS_DIFFER_Z = 1.28
# A node stays more likely to fail for some time after `refail_days`. These are multiples of it.
_RECENT = (2, 4)
# A rack's burst is taken to last a day, unless bursts would then fill over this share of time.
_MOST_TIME_IN_BURSTS = 0.1


def fault_level(faults: ArrayLike) -> Integers:
    """Bands half a Poisson standard deviation wide: 0, 1, 2, 3, 4-5, 6, 7, 8-9 and so on."""
    return np.asarray(np.floor(4 * np.sqrt(faults)), dtype=np.int64)


def racks_differ(rack: Integers, peers: Integers, early: Floats, late: Floats) -> bool:
    """Whether a node's faults late in the history follow those of its rack-mates early in it.

    If so, a worst-first order picks bad racks in a way that a node's own count can't undo. The two
    halves keep a burst from passing for a bad rack. Each node is set against its `peers`.
    """
    sizes = np.maximum(np.bincount(peers), 1)
    early, late = (half - (np.bincount(peers, half) / sizes)[peers] for half in (early, late))
    between_mates = np.bincount(rack, early) * np.bincount(rack, late)
    between_mates -= np.bincount(rack, early * late)
    return bool(between_mates.sum() > _RACKS_DIFFER_Z * np.sqrt((between_mates**2).sum()) + 1e-9)


class Likeness:
    """Groups nodes by how many episodes of faults they have had.

    A new episode changes a node's group only at the next change of any node's version, since that
    is the first time that it could have affected who runs what. So a fixed canary keeps its first
    strata, and roll-backs or upgrades at repair can't bias the comparison.
    """

    def __init__(self, records: Records, upgrades: Upgrades) -> None:
        nodes = self._nodes = records.nodes
        self._refail_s, self.peers = records.refail_s, codes(nodes.group, nodes.cohort)
        faults = records.faults.where(~records.faults.is_shared)
        self.episodes = Cover(faults.node, faults.start, faults.end + records.refail_s)
        """From a node's fault until it has been back for `refail_days` without another."""
        node, start, end = self.episodes.intervals
        is_known = start >= nodes.history_from[node]
        node, start, self._back_at = node[is_known], start[is_known], end[is_known] - self._refail_s
        rack, is_past = nodes.rack[node], start < nodes.rollout_at[node]

        rack_s = np.sum(
            (nodes.rollout_at - nodes.history_from) / np.bincount(nodes.rack)[nodes.rack]
        )
        burst_s = int(min(DAY, _MOST_TIME_IN_BURSTS * rack_s / max(is_past.sum(), 1)))
        self._bursts = Cover(rack, start, start + burst_s)
        is_first = ~self._bursts.holds(rack, start)
        is_late = 2 * start >= (nodes.history_from + nodes.rollout_at)[node]
        early, late = (
            np.bincount(node, is_first & is_past & half, len(nodes.rack)).astype(float)
            for half in (~is_late, is_late)
        )
        self.by_rack = racks_differ(nodes.rack, self.peers, early, late)

        spans = upgrades.spans
        changed_at = np.append(spans.start, spans.end)
        changes = Marks(np.tile(nodes.group[spans.node], 2), changed_at)
        next_change = pick(changed_at, changes.since(nodes.group[node], start), NEVER)
        known_at = np.where(is_past, start, next_change)
        self._by_node, self._by_rack = (node, known_at), (rack[is_first], known_at[is_first])
        self._of_nodes, self._of_racks = Marks(*self._by_node), Marks(*self._by_rack)

    def is_at_risk(self, node: Integers, at: Integers) -> Flags:
        """Whether a fault would be a new one, and no repeat or part of its rack's burst."""
        return ~self.episodes.holds(node, at) & ~self._bursts.holds(self._nodes.rack[node], at)

    def level(self, node: Integers, at: Integers) -> Integers:
        return fault_level(self._of_nodes.count(node, at * 0, at - 1))

    def stratum(self, node: Integers, at: Integers) -> Integers:
        since = at - pick(self._back_at, self._of_nodes.before(node, at), -NEVER)
        recency = np.searchsorted(np.array(_RECENT) * self._refail_s, since)
        columns = [self.peers[node], self.level(node, at), recency]
        if self.by_rack:
            rack = self._nodes.rack[node]
            columns.append(fault_level(self._of_racks.count(rack, at * 0, at - 1)))
        return codes(*columns)

    @property
    def cuts(self) -> list[tuple[Integers, Integers]]:
        """Each node and time at which an answer above can change."""
        found = [self.episodes.edges, self._by_node]
        found += [(self._by_node[0], self._back_at + times * self._refail_s) for times in _RECENT]
        since = self._nodes.rollout_at.min(initial=NEVER)
        for rack, at in [self._bursts.edges] + [self._by_rack] * self.by_rack:
            matters = (at > since) & (at < NEVER)
            position, node = members(self._nodes.rack, rack[matters])
            found.append((node, at[matters][position]))
        return found
