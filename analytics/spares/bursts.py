"""How outages cluster in time, across the fleet."""

import numpy as np

from fleetgauge.analytics.spares.history import Array, History, columns, count_at
from fleetgauge.analytics.spares.mixtures import Mixture, pooled

_MOMENTS = 4096
_LEVELS = 150
_EM_ROUNDS = 50
_BLOCKS = 10


def burst_levels(history: History, length_days: Array, pace: Array | None = None) -> Mixture:
    """How far the chance of being down stands above or below its mean, and how often.

    The history is bent into a ring, so that repairs which outlast it stand in for those that were
    under way when it began. The count down at each moment is taken as binomial, given the level
    then, and EM takes that noise out. What is left is bursts, and long repairs that came together.
    `pace` is by day how much downtime was due to begin, where that changed for good.
    """
    step = history.days / _MOMENTS
    moments = (np.arange(_MOMENTS) + 0.5) * step
    down = _on_ring(moments, history.outages["start"].to_numpy(float), length_days, history.days)
    installed = count_at(moments, *columns(history.installed, "start", "end", "nodes"))
    lasting = _on_ring(moments, np.zeros(len(length_days)), length_days, history.days)
    # A fleet that grew or got worse has more nodes down late than early, and that is no burst.
    due = installed if pace is None else installed * pace[moments.astype(int)]
    expected = np.fft.irfft(np.fft.rfft(due) * np.fft.rfft(lasting), _MOMENTS)
    if not down.any() or expected.sum() <= 0:
        return Mixture.certain()
    expected *= down.sum() / expected.sum()
    is_watched = (installed > 0) & (expected > 1e-9)
    down, expected = down[is_watched], expected[is_watched]
    units = max(installed.max(), down.max(initial=0))
    noise = expected * (1 - expected / units)
    excess = ((down - expected) ** 2 - noise).sum()
    if excess <= 0:
        return Mixture.certain()
    signal = excess / (expected @ expected) * expected**2
    guesses = 1 + np.sqrt(signal / (signal + noise.clip(0))) * (down / expected - 1)
    importance = expected / expected.sum()
    bins = np.floor(np.sqrt(guesses / guesses.max()) * _LEVELS)
    weights, levels = pooled(bins, importance, guesses)

    alike = down * 1e6 + np.round(np.log(expected) * 100)
    importance, down, expected = pooled(alike, importance, down, expected)
    shares = (np.outer(expected, levels) / units).clip(1e-12, 1 - 1e-12)
    logs = down[:, None] * np.log(shares) + (units - down[:, None]) * np.log1p(-shares)
    likelihood = np.exp(np.maximum(logs - logs.max(axis=1, keepdims=True), -200))
    for _ in range(_EM_ROUNDS):
        weights = weights * (importance / (likelihood @ weights) @ likelihood)
    return Mixture(levels / (levels @ weights), weights)


def relative_error(history: History, length_days: Array, pace: Array) -> float:
    """The standard error of the log of the mean downtime, from tenths of the history.

    It is never less than independent outages would give.
    """
    if not (total := length_days.sum()):
        return 0.0
    edges = np.linspace(0, history.days, _BLOCKS + 1)
    so_far = np.append(0, (history.daily_exposure() * pace).cumsum())
    exposure = np.diff(np.interp(edges, np.arange(len(so_far)), so_far))
    downtime, _ = np.histogram(history.outages["start"], edges, weights=length_days)
    residuals = downtime - total * exposure / exposure.sum()
    variance = max(residuals @ residuals * _BLOCKS / (_BLOCKS - 1), length_days @ length_days)
    return float(np.sqrt(np.log1p(variance / total**2)))


def _on_ring(moments: Array, start: Array, length_days: Array, ring_days: float) -> Array:
    laps, rest = np.divmod(length_days, ring_days)
    first, second = (count_at(moments + lap, start, start + rest) for lap in (0, ring_days))
    counts: Array = laps.sum() + first + second
    return counts
