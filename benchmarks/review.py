"""How often the review calls a change more than noise: on steady series, and on a workspace.

With --workspace it also judges each week of that workspace's own records.
"""

import argparse
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from scipy import stats

from benchmarks.measure import judge
from fleetgauge.analytics.rates.lasting import NEWS_WEEKS, find_shift
from fleetgauge.analytics.review.noise import Count, Level, level_change, rate_change
from fleetgauge.analytics.review.weekly import load_weekly
from fleetgauge.analytics.review.weeks import Week, load_windows
from fleetgauge.warehouse import Warehouse

HISTORY = 26
Draw = Callable[[np.random.Generator, float], Count]


def independent(random: np.random.Generator, mean: float) -> Count:
    count = int(random.poisson(mean))
    return Count(count, count, 1.0)


def bursts(random: np.random.Generator, mean: float, factor: float = 3.4) -> Count:
    """The variance is `factor` times the mean, and no incident shows it."""
    count = int(random.negative_binomial(mean / (factor - 1), 1 / factor))
    return Count(count, count, 1.0)


def shared_incidents(random: np.random.Generator, mean: float) -> Count:
    """One incident in 20 stops 2 to 30 jobs."""
    incidents = random.poisson(mean / 1.75)
    sizes = np.where(random.random(incidents) < 0.05, random.integers(2, 31, incidents), 1)
    return Count(int(sizes.sum()), int((sizes**2).sum()), 1.0)


DRAWS: dict[str, Draw] = {
    "independent": independent,
    "bursts": bursts,
    "shared incidents": shared_incidents,
}


def is_flagged(weeks: Sequence[Count]) -> bool:
    return rate_change(weeks).direction in ("rose", "fell")


def is_flagged_by_poisson(weeks: Sequence[Count]) -> bool:
    """The exact test for two Poisson rates, which knows no bursts."""
    last, this = weeks[-2:]
    total = last.interruptions + this.interruptions
    share = this.gpu_hours / (last.gpu_hours + this.gpu_hours)
    tails = stats.binom.cdf([this.interruptions, last.interruptions], total, [share, 1 - share])
    return bool(tails.min() < 0.025)


def series(
    draw: Draw, mean: float, earlier: int, trials: int, rise: float = 1
) -> list[list[Count]]:
    random = np.random.default_rng(0)
    means = [mean] * (earlier + 1) + [mean * rise]
    return [[draw(random, each) for each in means] for _ in range(trials)]


def level_alarms(earlier: int, trials: int) -> float:
    """Availability where 12 outages a week each take a lognormal time, 2% of the fleet's in all."""
    random = np.random.default_rng(0)

    def week() -> Level:
        return Level(1 - 0.001 * random.lognormal(0, 1, random.poisson(12)).sum())

    changes = (level_change([week() for _ in range(earlier + 2)]) for _ in range(trials))
    return sum(change.direction in ("rose", "fell") for change in changes) / trials


def quarter(random: np.random.Generator, rise: float, *, by_day: bool) -> np.ndarray:
    """Daily counts: 55 a week with a variance of 3.4 times that, then 13 weeks at `rise` times."""
    means = np.repeat([55, 55 * rise], [HISTORY, NEWS_WEEKS])
    if by_day:
        return random.poisson(random.gamma(np.repeat(means / 7, 7) / 2.4, 2.4))
    return random.poisson(np.repeat(random.gamma(means / 2.4, 2.4) / 7, 7))


def is_called_worse(days: np.ndarray) -> bool:
    """By any of the last 13 reviews, against the week before or as a lasting change."""
    weeks = [Count(count, count, 1.0) for count in days.reshape(-1, 7).sum(axis=1)]
    for n in range(HISTORY + 1, len(weeks) + 1):
        shift = find_shift(days[: 7 * n], np.ones(7 * n))
        if shift and shift.after > shift.before:
            return True
        if rate_change(weeks[max(n - HISTORY - 2, 0) : n]).direction == "rose":
            return True
    return False


def _quarters(trials: int, seed: int) -> bool:
    random, met = np.random.default_rng(seed), []
    for by_day in (True, False):
        steady, risen = (
            100
            * np.mean(
                [is_called_worse(quarter(random, rise, by_day=by_day)) for _ in range(trials)]
            )
            for rise in (1, 1.5)
        )
        name = f"bursts of a {'day' if by_day else 'week'}"
        met.append(judge(f"{name}: steady and called worse, in %", steady, at_most=10))
        met.append(judge(f"{name}: a 50% rise is missed, in %", 100 - risen, at_most=10))
    return all(met)


def _of_workspace(path: Path) -> None:
    with Warehouse.open(path) as warehouse:
        windows = load_windows(warehouse, None)
        first = Week.of(min(window.observed_from for window in windows))
        last = Week.of(max(window.observed_to for window in windows))
        weekly = load_weekly(warehouse, first, last, None)
    own = [w for week in sorted(weekly) for w in weekly[week].by_basis.values() if w.days == 7]
    counts = [Count(w.interruptions, w.incident_squares, w.gpu_hours or 0) for w in own]
    levels = [w.availability and Level(w.availability) for w in own]
    random = np.random.default_rng(0)
    # Shuffled weeks keep the bursts and have no change left to find, so every alarm is false.
    shuffles = [random.permutation(len(own)) for _ in range(100)]
    for name, orders in (("in order", [np.arange(len(own))]), ("shuffled", shuffles)):
        spans = [o[max(n - HISTORY - 2, 0) : n] for o in orders for n in range(2, len(own) + 1)]
        rates = [[counts[i] for i in span] for span in spans]
        judged = [level_change([levels[i] or None for i in span]).direction for span in spans]
        judged = [direction for direction in judged if direction != "unknown"]
        print(
            f"{name}: of {len(rates):,} changes of rate, {np.mean([*map(is_flagged, rates)]):.1%} "
            f"flagged (Poisson {np.mean([*map(is_flagged_by_poisson, rates)]):.1%}); of "
            f"{len(judged):,} of availability, {1 - judged.count('noise') / len(judged):.1%}"
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=2000)
    parser.add_argument("--quarters", type=int, default=200)
    parser.add_argument("--seed", type=int, default=700_000, help="of the quarters")
    parser.add_argument("--workspace", type=Path)
    options = parser.parse_args()
    worst = 0.0
    print("series, a week | flagged with 0, 8 and 26 earlier changes | Poisson | a doubling found")
    for name, draw in DRAWS.items():
        for mean in (30, 300):
            steady = series(draw, mean, HISTORY, options.trials)
            alarms = [np.mean([is_flagged(s[-n - 2 :]) for s in steady]) for n in (0, 8, HISTORY)]
            naive = np.mean([*map(is_flagged_by_poisson, steady)])
            found = np.mean([*map(is_flagged, series(draw, mean, HISTORY, options.trials, 2))])
            shares = ", ".join(f"{share:.1%}" for share in alarms)
            print(f"{name}, {mean} | {shares} | {naive:.1%} | {found:.0%}")
            worst = max(worst, *map(float, alarms))
    for earlier in (4, HISTORY):
        share = level_alarms(earlier, options.trials)
        print(f"availability, {earlier} earlier changes | {share:.1%}")
        worst = max(worst, share)
    if options.workspace:
        _of_workspace(options.workspace)
    is_met = judge("false alarms at worst, in %", 100 * worst, at_most=6.5)
    return int(not (_quarters(options.quarters, options.seed) and is_met))


if __name__ == "__main__":
    sys.exit(main())
