"""From limits to an action, and how much more it would take to reach one."""

import numpy as np

from fleetgauge.analytics.firmware.boundary import BETTER_ALPHA, WORSE_ALPHA, even_critical_z
from fleetgauge.analytics.firmware.estimator import FEWEST_DAYS, FEWEST_UNITS, Looks
from fleetgauge.analytics.firmware.results import (
    Action,
    Boots,
    Ratio,
    Repeats,
    Stage,
    Throughput,
    finite,
)
from fleetgauge.analytics.firmware.sequence import Evidence, Floats

# A small fleet can exclude only a gross rise. A larger number was meant as a percentage.
WIDEST_MARGIN = 4
_GROWTH = np.geomspace(1, 1e7, 1600)[1:]
# By this multiple of the planned days, the critical z has all but stopped rising.
_FARTHEST_PLANS = 4
_GRAVEST_FIRST: tuple[Action, ...] = ("roll_back", "hold", "proceed")
_NO_BOOTS, _NO_REPEATS = Boots(0, 0), Repeats()


def decide(
    overall: Ratio,
    throughput: Throughput,
    margin: float,
    boots: Boots = _NO_BOOTS,
    repeats: Repeats = _NO_REPEATS,
    stage: Stage = "running",
    untrusted: str | None = None,
) -> tuple[Action, str]:
    """The gravest of the findings, and why. A rollout that is over has nothing left to hold.

    `untrusted` says why the records can't show that a release is harmless.
    """
    findings: list[tuple[str, str]] = [
        (boots.concern, _failed_boots(boots)),
        (repeats.concern, _repeated(repeats)),
    ]
    if throughput.status == "falls" and overall.candidate_gpu_hours:
        findings.append(
            ("roll_back", f"Training is {_percent(1 - (throughput.ratio or 0))} slower.")
        )
    by_incidents = _by_incidents(overall, throughput, margin)
    is_unsupported = untrusted and by_incidents[0] == "proceed"
    findings.append(("hold", str(untrusted)) if is_unsupported else by_incidents)
    action = next(each for each in _GRAVEST_FIRST if each in dict(findings))
    reason = " ".join(why for concern, why in findings if concern == action)
    is_over = stage != "running" and (
        action == "hold" or (action, stage) == ("proceed", "withdrawn")
    )
    return "finished" if is_over else action, reason


def _by_incidents(overall: Ratio, speed: Throughput, margin: float) -> tuple[Action, str]:
    """Most releases need only be harmless, so one that is no better may still proceed."""
    is_harmless = overall.high is not None and overall.high < 1 + margin
    change = _change(overall)
    if overall.verdict == "worse" and not is_harmless:
        return "roll_back", f"{change}."
    if not overall.candidate_gpu_hours:
        return "hold", (
            "No verdict is possible, as the two never ran side by side on like nodes of one "
            "cluster and platform."
        )
    if overall.low is None:
        needs = f"{FEWEST_DAYS} days side by side and {FEWEST_UNITS} nodes on each side"
        return "hold", f"A verdict needs {needs}."
    if overall.high is None:
        return "hold", f"{change}, and no rise is excluded."
    excluded = f"{change}. A rise of over {_percent(overall.high - 1)} is excluded"
    if not is_harmless:
        return "hold", f"{excluded}, but the margin is {margin * 100:g}%."
    if speed.status == "undecided":
        loss = "" if speed.low is None else f"up to {_percent(1 - speed.low)} "
        return "hold", f"{change}, but training may be {loss}slower."
    pace = "training is as fast" if speed.status == "holds" else "training speed is not measured"
    return "proceed", f"{excluded if overall.high >= 1 else change}, and {pace}."


def _change(overall: Ratio) -> str:
    ratio = overall.rate_ratio
    if overall.verdict == "undecided":
        return "Incidents show no clear change"
    if not ratio:
        return f"Only the {'candidate' if ratio is None else 'baseline'} has had incidents"
    if ratio >= 2:
        return f"Incidents are {ratio:,.1f} times as frequent"
    if 0.45 <= ratio <= 0.55:
        return "Incidents have about halved"
    return f"Incidents are {'up' if ratio > 1 else 'down'} {_percent(abs(ratio - 1))}"


def _failed_boots(boots: Boots) -> str:
    counts = f"{boots.failed:,} of {boots.upgrades:,} nodes failed"
    if not boots.is_timed:
        return f"{counts} around their upgrade, whose time is not on record."
    if boots.usual_share is not None:
        return (
            f"{counts} at their upgrade, against {_percent(boots.usual_share)} at other upgrades."
        )
    doubt = " No other upgrade is on record to show if any reboot would do the same."
    return f"{counts} at their upgrade.{doubt * (boots.concern == 'hold')}"


def _repeated(repeats: Repeats) -> str:
    return (
        f"Faults {'come' if repeats.concern == 'roll_back' else 'may come'} back more often: "
        f"{repeats.candidate_repeats:,} of {repeats.candidate_faults:,} did on the candidate, and "
        f"{repeats.baseline_repeats:,} of {repeats.baseline_faults:,} on the baseline."
    )


def _percent(share: float) -> str:
    return f"{share:.1%}" if share < 0.0995 else f"{share:,.0%}"


def gpu_hours_needed(looks: Looks, margin: float, planned_days: int) -> float | None:
    """More GPU-hours side by side until proceed or roll back, if the rates and the split stay."""
    hours = looks.baseline_gpu_hours[-1] + looks.candidate_gpu_hours[-1]
    if not hours:
        return None
    low, high = _limits_ahead(looks, _GROWTH, planned_days)
    enough = _GROWTH[(low > 1) | (high < 1 + margin)]
    if not len(enough):
        return None
    return float((max(enough[0], FEWEST_DAYS / looks.days[-1]) - 1) * hours)


def excluded_rise_by_end(looks: Looks, planned_days: int) -> float | None:
    if not looks.is_judged[-1] or looks.days[-1] >= planned_days:
        return None
    _, high = _limits_ahead(looks, np.array([planned_days / looks.days[-1]]), planned_days)
    return finite(max(high[0] - 1, 0))


def _limits_ahead(looks: Looks, growth: Floats, planned_days: int) -> tuple[Floats, Floats]:
    so_far = looks.evidence.at(-1)
    if not (so_far.candidate[0] and so_far.baseline[0]):
        # A ratio of 0 or infinity won't last, so assume no difference, and one event at least.
        events = np.maximum(so_far.candidate + so_far.baseline, 1)
        so_far = Evidence(events * so_far.share, events * (1 - so_far.share), so_far.share)
    most = _FARTHEST_PLANS * planned_days
    day = np.minimum(np.round(growth * looks.days[-1]), most).astype(int)
    z = (even_critical_z(most, planned_days, a)[day - 1] for a in (WORSE_ALPHA, BETTER_ALPHA))
    return so_far.times(growth).limits_at(*z)
