"""GPU-hours and events by day, stratum, unit and version, while both versions ran."""

from dataclasses import dataclass

import numpy as np

from fleetgauge.analytics.firmware.estimator import Exposure
from fleetgauge.analytics.firmware.likeness import Likeness
from fleetgauge.analytics.firmware.records import Records, Spans, Steps, Table
from fleetgauge.analytics.firmware.sequence import Floats
from fleetgauge.analytics.firmware.timeline import (
    DAY,
    Flags,
    Integers,
    codes,
    extreme,
    pieces,
    ranges,
)
from fleetgauge.analytics.firmware.upgrades import Upgrades

FEWEST_RACKS = 10
# Pooling independent units leaves the variance as it is, and bounds the rows of a large fleet.
_MOST_UNITS = 1024
# Fewer hours are rounding error from subtracting outages from the hours installed.
_NO_HOURS = 1e-4


@dataclass(frozen=True)
class Rows(Table):
    """A row has either hours or an event. `is_candidate` is as assigned."""

    day: Integers
    stratum: Integers
    unit: Integers
    is_candidate: Flags
    is_put_back: Flags
    in_wave: Flags
    in_doubt: Flags
    gpu_hours: Floats
    incidents: Floats
    blur: Floats
    """The part of an incident that is spread over both versions, and so tells nothing."""
    failure_class: Integers
    replacements: Floats

    @property
    def exposure(self) -> Exposure:
        return Exposure(self.day, self.stratum, self.unit, self.is_candidate, self.gpu_hours)


@dataclass(frozen=True)
class Strata:
    rows: Rows
    first_day: int
    """Days since 1970 of the rows' day 0."""
    unit: Integers
    """For each node."""
    fewest_racks: int


def build_strata(records: Records, upgrades: Upgrades, likeness: Likeness) -> Strata:
    spans, events = upgrades.spans, records.events
    first, last = side_by_side(records, spans)

    def is_counted(node: Integers, at: Integers) -> Flags:
        counted = (at > first[node]) & (at <= last[node]) & ~upgrades.booting.holds(node, at)
        return counted & (upgrades.side(node, at) >= 0) & likeness.is_at_risk(node, at)

    everyone = np.arange(len(first))
    covers = (upgrades.booting, upgrades.pulled, upgrades.in_wave, upgrades.in_doubt)
    cuts = [(everyone, first), (everyone, last), (everyone, upgrades.assigned_at)]
    cuts += [(spans.node, spans.start), (spans.node, spans.end)]
    owner, cut = map(
        np.concatenate, zip(*cuts, *likeness.cuts, *(c.edges for c in covers), strict=True)
    )
    is_within = (cut >= first[owner]) & (cut <= last[owner])
    node, start, end = pieces(owner[is_within], cut[is_within])
    kept = is_counted(node, end)
    node, start, end = node[kept], start[kept], end[kept]

    # A part that is swapped at a repeat is put down to the fault that opened the episode.
    is_swap = events.incident < 0
    began = np.where(is_swap, likeness.episodes.began(events.node, events.at), events.at)
    kept = is_counted(events.node, began)
    events, began, is_swap = events.where(kept), began[kept], is_swap[kept]

    who, when = np.append(node, events.node), np.append(end, began)
    runs_it = (upgrades.side(who, when) == 1) | upgrades.pulled.holds(who, when)
    is_put_back = upgrades.is_put_back(who, when, runs_it)
    unit, fewest_racks = _units(records, spans, first, last)
    columns = (
        *(likeness.stratum(who, when), unit[who], runs_it | is_put_back, is_put_back),
        *(cover.holds(who, when) for cover in (upgrades.in_wave, upgrades.in_doubt)),
    )
    label = codes(*columns)
    example = np.zeros(label.max(initial=-1) + 1, np.int64)
    example[label] = np.arange(len(label))
    of_hours, day, gpu_hours = daily(records.steps(node, start, end, label[: len(node)]))

    source = np.append(example[of_hours], np.arange(len(node), len(who)))
    day = np.append(day, (began - 1) // DAY)
    first_day = int(day.min()) if len(day) else 0
    # One fault can be the start of several incidents, such as one for each job on its node.
    moment = codes(events.node, began - began.min(initial=0), is_swap)
    share = events.share * ~is_swap
    share /= np.maximum(np.bincount(moment, share), 1)[moment]

    def padded(values: Floats) -> Floats:
        return np.append(np.zeros(len(gpu_hours)), values)

    stratum, own_unit, is_candidate, was_put_back, in_wave, in_doubt = (c[source] for c in columns)
    rows = Rows(
        day - first_day,
        stratum,
        own_unit,
        is_candidate,
        was_put_back,
        in_wave,
        in_doubt,
        np.append(gpu_hours, np.zeros(len(began))),
        padded(share),
        padded(_blur(events.incident, share, columns[2][len(node) :])),
        np.append(np.full(len(gpu_hours), -1), events.failure_class),
        padded(is_swap.astype(float)),
    )
    return Strata(rows, first_day, unit, fewest_racks)


def side_by_side(records: Records, spans: Spans) -> tuple[Integers, Integers]:
    """For each node, the first and the last time that its group ran both versions."""
    nodes = records.nodes
    group, size = nodes.group[spans.node], int(nodes.group.max(initial=0)) + 1
    first, last = nodes.rollout_at, nodes.observed_to
    for side in (spans.is_candidate, ~spans.is_candidate):
        began = extreme(np.minimum, group[side], spans.start[side], size)
        ended = extreme(np.maximum, group[side], spans.end[side], size)
        first, last = np.maximum(first, began[nodes.group]), np.minimum(last, ended[nodes.group])
    return first, last


def daily(steps: Steps) -> tuple[Integers, Integers, Floats]:
    """The label, day and GPU-hours of each day on which a label had any."""
    steps = steps.where(np.lexsort((steps.day, steps.label)))
    after = steps.gpus.cumsum()
    is_last = steps.label != np.append(steps.label[1:], -1)[: len(after)]
    length = np.where(is_last | (after < _NO_HOURS), 1, np.roll(steps.day, -1) - steps.day)
    step, day = ranges(steps.day, length)
    first_hours = (after - steps.gpus) * 24 + steps.gpu_hours
    gpu_hours = np.where(day == steps.day[step], first_hours[step], after[step] * 24)
    kept = gpu_hours > _NO_HOURS
    return steps.label[step][kept], day[kept], gpu_hours[kept]


def _units(records: Records, spans: Spans, first: Integers, last: Integers) -> tuple[Integers, int]:
    """Each node's unit of clustering for the variance, and the racks on the smaller side.

    A unit is a rack, or a node where its side has too few racks.
    """
    place = records.nodes.place
    spans = spans.where((spans.start < last[spans.node]) & (spans.end > first[spans.node]))
    by_node, counts = np.zeros(len(place), bool), []
    for side in (spans.node[spans.is_candidate], spans.node[~spans.is_candidate]):
        counts.append(np.count_nonzero(np.bincount(place[side])))
        by_node[side] |= counts[-1] < FEWEST_RACKS
    unit = codes(place, np.where(by_node, np.arange(len(place)) + 1, 0)) % _MOST_UNITS
    return unit, int(min(counts))


def _blur(incident: Integers, share: Floats, is_candidate: Flags) -> Floats:
    """How much of each row's share can't be tied to one side.

    For an incident with shares a and b on the two sides, the rows add up to ab / (a + b).
    """
    own = np.unique(incident, return_inverse=True)[1]
    whole, new = (np.bincount(own, share * side)[own] for side in (True, is_candidate))
    other = np.where(is_candidate, whole - new, new)
    return np.asarray(share * other / np.maximum(whole, 1e-12) / 2)
