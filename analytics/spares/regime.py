"""How often a fleet fails at present and how long its repairs take, as against its past."""

import math
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

import numpy as np

from fleetgauge.analytics.rates.level_changes import (
    SETTLED_DAYS,
    SMALLEST_CHANGE,
    Course,
    find_course,
    weekly_noise,
)
from fleetgauge.analytics.spares.history import Array, History, lengths
from fleetgauge.analytics.spares.newcomers import find_bring_up
from fleetgauge.analytics.spares.repair_times import completed, cumulative_hazard

FEWEST_REPAIRS = 10
"""With fewer ended outages than this, a history can't speak for itself."""
_SHORTEST_REPAIR_CHANGE_DAYS = 21
_ROUNDS = 8
_WAVE = 5
"""Times the faults of a usual day."""
_LULL_DAYS = 56
_BURST_FREE_DAYS, _BRING_UP_DAYS = 180, 120
Kind = Literal["step", "drift", "burst", "bring_up"]
Figure = Literal["fault_rate", "repair_time", "domain_faults", "shared_outages"]


@dataclass(frozen=True)
class Finding:
    """A way in which the present differs from the rest of the history."""

    kind: Kind
    """A burst is one still under way. A bring-up is that of nodes which joined the fleet."""
    figure: Figure
    since: date | None
    days: int
    """How long it has lasted or, for a bring-up, how long a node's lasts."""
    ratio: float
    """Of the figure now to the figure before or, for a bring-up, of new nodes to settled ones."""

    @property
    def is_young_rise(self) -> bool:
        """It is planned on, but may yet prove to be a burst."""
        return self.kind == "step" and self.ratio > 1 and self.days < SETTLED_DAYS


@dataclass(frozen=True)
class Regime:
    since: int
    """The day from which the history speaks for the present."""
    length_days: Array
    """Each outage's whole length, had it been repaired at today's pace."""
    pace: Array
    """By day, the downtime that began per node, as a multiple of today's."""
    bursts_since: int
    """The day from which its bursts do, each for the level that it met."""
    error: float
    """The standard error of the log of today's downtime, but for what bursts add to it."""
    findings: tuple[Finding, ...]


def find_regime(history: History) -> Regime:
    counts, exposure = history.per_day(history.faults()["start"]), history.daily_exposure()
    findings, ages = [], np.ones(len(counts))
    if bring_up := find_bring_up(history):
        ages = bring_up.factors
        findings.append(Finding("bring_up", "fault_rate", None, bring_up.days, bring_up.ratio))
    faults = find_course(counts, exposure * ages)
    if _ended_since(history, faults.since) < FEWEST_REPAIRS:
        faults = _with_enough(history, faults)
    levels = faults.levels(counts, exposure * ages)
    findings += findings_of(history, faults, "fault_rate", counts, exposure * ages)
    length_days, repair_findings, repair_error = _repairs(history)
    findings += repair_findings

    # What failed since a change may be quicker or slower to mend, so each side gets its downtime.
    since, pace = faults.since, levels * ages
    downtime = history.per_day(history.outages["start"], length_days)
    for days in (slice(since), slice(since, None)):
        pace[days] *= downtime[days].sum() / max(pace[days] @ exposure[days], 1e-12)
    pace = pace / pace[-1] if pace[-1] else np.ones(len(pace))
    present = length_days[history.outages["start"] >= since]
    variance = present @ present / present.sum() ** 2 + repair_error**2
    if faults.has_changed:
        # The end of a fitted line is known half as well as its middle.
        variance += (faults.dispersion * (1 + 3 * faults.is_drifting) - 1) / len(present)
    error = math.sqrt(math.log1p(variance))
    return Regime(since, length_days, pace, _bursts_since(faults, levels), error, tuple(findings))


def findings_of(
    history: History, course: Course, figure: Figure, counts: Array, exposure: Array
) -> list[Finding]:
    """The last two changes, and a burst that is under way."""
    levels, days = course.levels(counts, exposure), len(counts)

    def found(kind: Kind, day: int, now: float, before: float) -> Finding:
        # Where nothing at all came before, the ratio is capped rather than infinite.
        ratio = float(now / max(before, now / 1000, 1e-12))
        return Finding(kind, figure, history.date(day), days - day, ratio)

    findings = [found("step", day, levels[day], levels[day - 1]) for day in course.changes]
    if course.is_drifting:
        findings.append(found("drift", course.since, levels[-1], levels[course.since]))
    findings = findings[-2:]
    if start := course.burst_from:
        due = float(levels[start:] @ exposure[start:])
        burst = found("burst", start, counts[start:].sum(), due)
        findings += [burst] * (burst.ratio > SMALLEST_CHANGE**2)
    return findings


def _bursts_since(course: Course, levels: Array) -> int:
    """The day from which bursts are counted.

    A short present level has seen few bursts, so earlier days count too, except a bring-up's.
    """
    days, since = len(levels), course.since
    if since and levels[since] < levels[since - 1] and days - since >= _BURST_FREE_DAYS:
        return since
    settled = 0
    for day in course.changes:
        if day > min(_BRING_UP_DAYS, days - SETTLED_DAYS // 2) or levels[day] > levels[day - 1]:
            break
        settled = day
    return max(settled, min(since, days - 365))


def _ended_since(history: History, day: int) -> int:
    outages = history.outages
    return int((~outages["is_open"] & (outages["start"] >= day) & (lengths(outages) > 0)).sum())


def _with_enough(history: History, course: Course) -> Course:
    """Moves the start of the present level back until it has enough outages to measure."""
    outages = history.outages
    starts = np.sort(outages["start"][~outages["is_open"] & (lengths(outages) > 0)])
    since = int(starts[-FEWEST_REPAIRS])
    changes = [day for day in course.changes if day < since] + [since] * (since > 0)
    return replace(course, changes=tuple(changes), is_drifting=False)


def _repairs(history: History) -> tuple[Array, list[Finding], float]:
    """Each one's length at today's pace, how that pace has changed, and the error of the change.

    Dates come from the log-rank test's counts, which open repairs can't bias. Spares depend on the
    mean, though, so a change stands only if that has moved too.
    """
    outages = history.outages
    start, seen, is_open = outages["start"], lengths(outages), outages["is_open"].to_numpy(bool)
    is_fault = ~outages["is_repeat"].to_numpy(bool)
    # One day's wave of faults has one cause, and says little of how other repairs go.
    faults = history.per_day(start[is_fault])
    weights = (_WAVE * np.median(faults[faults > 0]) / faults.clip(1)).clip(max=1)

    def daily(values: Array) -> Array:
        weighted: Array = history.per_day(start, values) * weights
        return weighted

    hazards = np.zeros(len(seen))
    hazards[is_fault] = cumulative_hazard(seen[is_fault], is_open[is_fault])
    course = find_course(
        daily(is_fault & ~is_open),
        daily(hazards),
        worse=-1,
        shortest_rise=_SHORTEST_REPAIR_CHANGE_DAYS,
    )
    whole, counts = completed(seen, is_open), daily(is_fault)
    unchanged: tuple[Array, list[Finding], float] = whole, [], 0.0
    if not course.has_changed or _ended_since(history, course.since) < FEWEST_REPAIRS:
        return unchanged
    day, scale = history.day_of(start), np.ones(len(seen))
    for _ in range(_ROUNDS):
        slower = course.levels(daily(whole / scale), counts).clip(1e-9)
        scale = slower[-1] / slower[day]
        whole = completed(seen * scale, is_open)
    downtime = daily(whole / scale)
    findings = findings_of(
        history, replace(course, burst_from=None), "repair_time", downtime, counts
    )
    middle = (course.since + len(counts)) // 2 if course.is_drifting else course.since
    # Long repairs come in runs, so the noise is measured on weeks and not on single repairs.
    spread, _ = weekly_noise(downtime / slower, counts, 2)
    before, after = (math.sqrt(spread / max(n.sum(), 1)) for n in np.split(counts, [middle]))
    moved, error = (
        math.log(findings[-1].ratio),
        math.hypot(before, after) * (1 + course.is_drifting),
    )
    if abs(moved) < max(math.log(SMALLEST_CHANGE), 2.5 * error):
        return unchanged
    if moved < 0:
        lately = downtime[middle:].sum()
        # A list of closed tickets alone lacks the long repairs of its last months.
        lacks_open = not is_open.any() and lately > 2 * (len(counts) - middle)
        mean_days = lately / max(counts[middle:].sum(), 1)
        if lacks_open or _was_as_quick(downtime[:middle], counts[:middle], mean_days):
            return unchanged
    return whole, findings, after * (1 + course.is_drifting / 2)


def _was_as_quick(downtime: Array, counts: Array, mean_days: float) -> bool:
    """Whether repairs were about this quick for a spell before, and it didn't last."""
    spell = np.ones(min(_LULL_DAYS, len(counts)))
    earlier, faults = (np.convolve(values, spell, "valid") for values in (downtime, counts))
    is_quick = earlier < SMALLEST_CHANGE**2 * mean_days * faults
    return bool(is_quick[faults >= FEWEST_REPAIRS].any())
