"""How the rate has changed, in words."""

from datetime import timedelta
from typing import TYPE_CHECKING

from fleetgauge.app import wording

if TYPE_CHECKING:
    from fleetgauge.analytics.rates.lasting import LastingChange
    from fleetgauge.analytics.rates.recent import RecentChange, Week


def answer(found: "RecentChange") -> str:
    before, latest = (wording.rate(week.per_8k_per_day) for week in (found.before, found.latest))
    moved = f"from {before} to {latest} per 8K GPUs per day"
    if found.change.direction not in ("rose", "fell"):
        return f"In the last seven days the rate went {moved}, which is within the noise."
    driver = found.drivers[0 if found.change.direction == "rose" else -1]
    return (
        f"In the last seven days the rate {found.change.direction} {moved}, by more than noise. "
        f"{driver.failure_class} moved most, from {driver.before:,} to {driver.latest:,}."
    )


def lasting(found: "LastingChange") -> str:
    before, after = map(wording.rate, (found.before_per_8k_per_day, found.after_per_8k_per_day))
    moved = f"from {before} to {after} per 8K GPUs per day"
    if found.is_gradual:
        verb = "risen" if found.direction == "rose" else "fallen"
        return f"Incidents have {verb} steadily since {found.since}, {moved}."
    return f"Incidents {found.direction} around {found.since}, {moved}, and that has lasted."


def evidence(found: "RecentChange") -> str:
    text = f"{_week(found.latest)}, against {_week(found.before)}."
    change = found.change
    if change.ratio is None or change.high is None:
        return text
    limits = wording.rate_interval(change.low, change.high)
    return f"{text} The ratio of the rates is {wording.rate(change.ratio)} (95%: {limits})."


def _week(week: "Week") -> str:
    return (
        f"{wording.counted(week.interruptions, 'interruption')} in {wording.whole(week.gpu_hours)} "
        f"GPU-hours from {week.from_day} through {week.to_day - timedelta(days=1)}"
    )
