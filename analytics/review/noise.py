"""Whether the change from one week to the next is more than noise."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from scipy import special

from fleetgauge.warehouse.workspace.settings import BURST_FACTOR

Direction = Literal["rose", "fell", "noise", "unknown"]

FEWEST_CHANGES = 4
"""A level is judged only once so many earlier changes show how it usually moves."""
_TAIL = 0.025
# The rate is judged weekly. At 2.5%, a steady fleet would be called worse in one quarter of four.
_RATE_TAIL = 0.001
# The assumed burst factor counts as much as so many measured changes.
_ASSUMED_CHANGES = 4
# Neighbouring changes share a week, so n of them are worth 2n/3 independent ones.
_WORTH = 2 / 3


class Count(NamedTuple):
    """A week's interruptions, the sum of its incidents' squared sizes, and its exposure."""

    interruptions: int
    incident_squares: int
    gpu_hours: float


class Level(NamedTuple):
    """A week's share or mean, and the days that it rests on."""

    value: float
    days: int = 7


@dataclass(frozen=True)
class Change:
    direction: Direction
    ratio: float | None = None
    """Of a rate: this week's over last week's, with 95% limits. None is unbounded or unknown."""
    low: float | None = None
    high: float | None = None
    dispersion: float | None = None
    """Of a rate: the variance allowed for, as a multiple of Poisson's."""
    earlier_changes: int = 0
    """How many week-to-week changes the noise was measured on."""


def rate_change(weeks: Sequence[Count | None], assumed_bursts: float = BURST_FACTOR) -> Change:
    """Judge the last of consecutive weeks against the one before. None is a week unobserved.

    Given both weeks' total, this week's count is binomial in its share of the exposure. The
    Clopper-Pearson limits are taken on counts divided by the dispersion: the two weeks' incident
    size, times the bursts that earlier changes show. Student's t allows for measuring those.
    """
    pairs = [
        (a, b) if a and b and a.gpu_hours and b.gpu_hours else None for a, b in pairwise(weeks)
    ]
    if not pairs or pairs[-1] is None:
        return Change("unknown")
    last, this = pairs[-1]
    earlier = [_surprise(a, b) for a, b in filter(None, pairs[:-1]) if _total(a, b)]
    if not _total(last, this):
        return Change("noise", earlier_changes=len(earlier))
    bursts = (sum(earlier) + assumed_bursts * _ASSUMED_CHANGES) / (len(earlier) + _ASSUMED_CHANGES)
    dispersion = max(bursts, 1) * _incident_size(last, this)
    freedom = _WORTH * len(earlier) + 2 * _ASSUMED_CHANGES
    now, before = this.interruptions / dispersion, last.interruptions / dispersion
    exposure = last.gpu_hours / this.gpu_hours

    def limits(chance: float) -> tuple[float, float | None]:
        tail = special.ndtr(special.stdtrit(freedom, chance))
        low = exposure * _odds(special.betaincinv(now, before + 1, tail)) if now else 0.0
        inverse = _odds(special.betaincinv(before, now + 1, tail)) if before else 0.0
        return low, exposure / inverse if inverse > 1e-300 else None

    least, most = limits(_RATE_TAIL)
    direction: Direction = "rose" if least > 1 else "fell" if most and most < 1 else "noise"
    ratio = exposure * now / before if before else None
    return Change(direction, ratio, *limits(_TAIL), dispersion, len(earlier))


def level_change(weeks: Sequence[Level | None], *, is_share: bool = True) -> Change:
    """Judge the last change by a t interval from the earlier changes of consecutive weeks.

    Shares are compared as arcsine roots, since one near 100% can move less than one near 50%.
    """
    moves = [_move(a, b, is_share) if a and b else None for a, b in pairwise(weeks)]
    earlier = [move for move in moves[:-1] if move is not None]
    latest = moves[-1] if moves else None
    if latest is None or len(earlier) < FEWEST_CHANGES:
        return Change("unknown", earlier_changes=len(earlier))
    usual = math.sqrt(sum(move**2 for move in earlier) / len(earlier))
    if abs(latest) <= max(-special.stdtrit(_WORTH * len(earlier), _TAIL) * usual, 1e-9):
        return Change("noise", earlier_changes=len(earlier))
    # A figure that has never moved says nothing of how far it moves when it does.
    direction: Direction = "unknown" if usual < 1e-9 else "rose" if latest > 0 else "fell"
    return Change(direction, earlier_changes=len(earlier))


def _total(a: Count, b: Count) -> int:
    return a.interruptions + b.interruptions


def _incident_size(a: Count, b: Count) -> float:
    return (a.incident_squares + b.incident_squares) / _total(a, b)


def _surprise(a: Count, b: Count) -> float:
    """Pearson's statistic, which averages 1 where incidents come independently at one rate."""
    share = b.gpu_hours / (a.gpu_hours + b.gpu_hours)
    variance = _total(a, b) * share * (1 - share) * _incident_size(a, b)
    return (b.interruptions - _total(a, b) * share) ** 2 / variance


def _odds(share: float) -> float:
    return float(share / (1 - share))


def _move(a: Level, b: Level, is_share: bool) -> float:
    """Scaled to whole weeks, since fewer days move more."""
    before, after = (
        math.asin(math.sqrt(min(max(value, 0), 1))) if is_share else value
        for value in (a.value, b.value)
    )
    return (after - before) / math.sqrt((7 / a.days + 7 / b.days) / 2)
