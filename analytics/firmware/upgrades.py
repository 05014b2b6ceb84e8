"""When each node changed version, what the records leave in doubt, and who was put back."""

from dataclasses import dataclass, replace

import numpy as np

from fleetgauge.analytics.firmware.records import Faults, Records, Spans, Table
from fleetgauge.analytics.firmware.timeline import (
    DAY,
    HOUR,
    NEVER,
    Cover,
    Flags,
    Integers,
    Marks,
    codes,
    extreme,
    members,
    pick,
)

BOOT_HOURS = 6
_BOOT_S = BOOT_HOURS * HOUR
# A node that has not been seen for longer has missed even a weekly snapshot.
_LONGEST_GAP_S = 8 * DAY
# If this share of racks had a fault just as they were upgraded, upgrades are made at repair.
_RACKS_AT_REPAIR = 0.8
_DATED_AT_REPAIR = 0.6


@dataclass(frozen=True)
class Windows(Table):
    node: Integers
    start: Integers
    end: Integers

    @property
    def cover(self) -> Cover:
        return Cover(self.node, self.start, self.end)

    def __add__(self, other: "Windows") -> "Windows":
        pairs = (self.node, other.node), (self.start, other.start), (self.end, other.end)
        return Windows(*map(np.concatenate, pairs))


@dataclass(frozen=True)
class Upgrades:
    spans: Spans
    booting: Cover
    """From the start of each change of version until some hours after it."""
    in_wave: Cover
    """While a node's rack was being upgraded, and no record says what the node itself ran."""
    in_doubt: Cover
    """The same, and any other time since a sighting in which it may have been upgraded."""
    attempts: Windows
    """In which each upgrade to the candidate was made, or is likely to have been tried."""
    rolled_back: Spans
    """The spans on the candidate that ended with a return to the baseline."""
    pulled: Cover
    """The first `refail_days` after a node was rolled back alone, as if a fault were on its way."""
    assigned_at: Integers
    """For each node, when it was first given the candidate."""

    def side(self, node: Integers, at: Integers) -> Integers:
        """1 where the node ran the candidate, 0 for the baseline, and -1 for neither."""
        span = Marks(self.spans.node, self.spans.start).before(node, at)
        is_on = at <= pick(self.spans.end, span, -NEVER)
        return np.where(is_on, pick(self.spans.is_candidate * 1, span, -1), -1)

    def is_put_back(self, node: Integers, at: Integers, is_candidate: Flags) -> Flags:
        return ~is_candidate & (at > self.assigned_at[node])


def find_upgrades(records: Records) -> Upgrades:
    nodes, faults = records.nodes, records.faults.where(~records.faults.is_external)
    failed = Marks(faults.node, faults.start)
    spans = _after_that_days_fault(records, faults)
    is_followed = np.append(spans.node[1:] == spans.node[:-1], False)[: len(spans.node)]
    is_followed &= np.roll(spans.changed_from, -1) <= spans.end
    is_followed &= np.roll(spans.is_candidate, -1) != spans.is_candidate
    # Whatever a node did before it was rolled back, it did on the candidate.
    is_rolled_back = spans.is_candidate & is_followed
    has_left = (spans.end < NEVER) & ~is_rolled_back
    left, is_upgraded = spans.where(has_left), is_followed[has_left]

    wave, is_wave = _waves(records, left)
    is_unseen = left.seen_until < left.end
    has_fault = failed.count(left.node, left.seen_until, left.end) > 0
    stayers, stayers_wave = _stayers(records, left, wave, is_wave)
    has_failed = failed.count(stayers.node, stayers.start, stayers.end) > 0
    struck = np.union1d(wave[is_wave & has_fault], stayers_wave[has_failed])
    waves = len(np.unique(wave[is_wave]))
    at_repair = waves >= 5 and len(struck) >= _RACKS_AT_REPAIR * waves

    gaps = Windows(left.node, left.seen_until, left.end)
    in_wave = gaps.where(is_wave) + stayers
    group = nodes.group[left.node]
    healthy, faulty = (is_unseen & ~is_wave & (has_fault == state) for state in (False, True))
    # Lone upgrades that come only with faults are made at repair, and so after the fault.
    is_planned = ~is_wave & (
        _near(group[healthy], left.end[healthy], group, gaps)
        >= _near(group[faulty], left.end[faulty], group, gaps)
    )
    stale = spans.where(~spans.is_candidate & (spans.end == NEVER) & (spans.seen_until < NEVER))
    tails = Windows(stale.node, stale.seen_until, stale.seen_until + _LONGEST_GAP_S)
    scheduled = is_unseen & ~has_fault
    is_busy = _near(group[scheduled], left.end[scheduled], nodes.group[tails.node], tails) > 0
    in_doubt = in_wave + gaps.where(is_planned) + tails.where(is_busy)
    is_lone = is_upgraded & ~is_wave & ~has_fault & (left.seen_until < _left_by(left))
    in_doubt += _passed_over(records, faults, left.where(is_lone))

    changed = np.minimum(spans.changed_from, spans.start)
    boots = Windows(spans.node, changed, spans.start + spans.is_dated * DAY + _BOOT_S)
    was_at_repair = np.zeros(len(spans.node) + 1, bool)
    was_at_repair[1:][has_left] = is_unseen & ~is_wave & ~is_planned
    is_new = spans.is_candidate & (spans.start >= nodes.rollout_at[spans.node])
    tried = stayers.where(has_failed & np.isin(stayers_wave, wave[is_upgraded]))
    given = Windows(spans.node, spans.start, spans.start).where(is_new) + tried
    back = spans.where(is_rolled_back & is_new)
    pulled = back.where(~_waves(records, back)[1])
    return Upgrades(
        spans,
        replace(boots, start=np.where(spans.is_sighted, spans.start, changed)).cover,
        in_wave.where(np.full(len(in_wave.node), not at_repair)).cover,
        in_doubt.cover,
        boots.where(is_new & (spans.changed_from < NEVER) & ~was_at_repair[:-1]) + tried,
        back,
        Cover(pulled.node, pulled.end, pulled.end + records.refail_s),
        extreme(np.minimum, given.node, given.end, len(nodes.group)),
    )


def _waves(records: Records, left: Spans) -> tuple[Integers, Flags]:
    """A number for each rack and day, and whether at least half the rack changed then."""
    rack = records.nodes.rack[left.node]
    wave = codes(rack, left.end // DAY, left.is_candidate)
    sizes = np.bincount(records.nodes.rack)[rack]
    return wave, np.bincount(wave)[wave] >= np.maximum(sizes / 2, 2)


def _stayers(
    records: Records, left: Spans, wave: Integers, is_wave: Flags
) -> tuple[Windows, Integers]:
    """Nodes that seem to have sat out their rack's wave, as a failed upgrade makes one seem."""
    size, nodes = int(wave.max(initial=0)) + 1, len(records.nodes.rack)
    start = np.minimum(
        extreme(np.maximum, wave, left.seen_until, size), extreme(np.minimum, wave, left.end, size)
    )
    end = extreme(np.maximum, wave, _left_by(left), size) + _BOOT_S
    waves, first = np.unique(wave[is_wave], return_index=True)
    position, node = members(records.nodes.rack, records.nodes.rack[left.node[is_wave][first]])
    own = waves[position]
    stayed = ~np.isin(own * nodes + node, wave * nodes + left.node)
    old = records.spans.where(~records.spans.is_candidate)
    stayed &= Cover(old.node, old.start, old.end).holds(node, start[own] + 1)
    return Windows(node, start[own], end[own]).where(stayed), own[stayed]


def _passed_over(records: Records, faults: Faults, upgraded: Spans) -> Windows:
    """Nodes never seen on the candidate, while others were being upgraded one by one.

    One that failed its upgrade and was put back before the next snapshot looks just like them.
    """
    of_nodes = records.nodes.group
    group, gaps = of_nodes[upgraded.node], Windows(upgraded.node, upgraded.seen_until, upgraded.end)
    start, end = gaps.start, _left_by(upgraded)
    # Where upgrades are fewer than faults, the failed ones among them can hardly sway the rate.
    faults_then = Marks(of_nodes[faults.node], faults.start).count(group, start, end)
    is_busy = _near(group, gaps.end, group, gaps) > faults_then
    group, start, end = Cover(group[is_busy], start[is_busy], end[is_busy]).intervals
    position, node = members(of_nodes, group)
    was_seen = np.isin(node, records.spans.node[records.spans.is_candidate])
    return Windows(node, start[position], end[position]).where(~was_seen)


def _left_by(left: Spans) -> Integers:
    """When each span had surely ended. A bare date leaves its whole day open."""
    return np.asarray(left.end + DAY * ((left.end % DAY == 0) & (left.seen_until == left.end)))


def _near(group: Integers, at: Integers, of_group: Integers, windows: Windows) -> Integers:
    """How many changes were seen in each window. One snapshot of a fleet can take an hour."""
    return Marks(group, at).count(of_group, windows.start - HOUR, windows.end + HOUR)


def _after_that_days_fault(records: Records, faults: Faults) -> Spans:
    """A sheet of dates puts a change made at a repair before the fault that led to it.

    A roll-back is put at the end of its day. An upgrade follows that day's fault, where most are
    made at a repair.
    """
    spans = records.spans
    fault = Marks(faults.node, faults.start).since(spans.node, spans.start)
    failed_at = pick(faults.start, fault, NEVER)
    follows = spans.is_dated & (failed_at < np.minimum(spans.start + DAY, spans.end))
    was_down = Cover(faults.node, faults.start, faults.end).holds(spans.node, spans.start)
    rack_day = codes(records.nodes.rack[spans.node], spans.start // DAY, spans.is_candidate)
    changed, struck = (np.bincount(rack_day, x)[rack_day] for x in (None, follows | was_down))
    is_new, is_lone = spans.is_dated & spans.is_candidate, changed <= np.maximum(struck, 1)
    # Failed boots leave some racks with no fault and some with several, and a repair just one.
    for own, at_repair in (
        (is_new & is_lone, follows | was_down),
        (is_new & ~is_lone, struck == 1),
    ):
        if (at_repair[own] / changed[own]).sum() <= _DATED_AT_REPAIR * (1 / changed[own]).sum():
            follows &= ~own
    start = np.where(follows, failed_at + 1, spans.start)
    is_back = spans.is_dated & ~spans.is_candidate
    start = np.where(is_back, np.minimum(spans.start + DAY, spans.end) - 1, start)
    follows |= is_back
    is_before = np.roll(follows, -1) & (np.roll(spans.start, -1) == spans.end)
    end = np.where(is_before, np.roll(start, -1), spans.end)
    return replace(
        spans,
        start=start,
        end=end,
        changed_from=np.where(follows, start, spans.changed_from),
        seen_until=np.where(is_before, end, spans.seen_until),
    )
