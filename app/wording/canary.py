"""A canary's plan in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fleetgauge.analytics.firmware.decision import WIDEST_MARGIN
from fleetgauge.app import wording

if TYPE_CHECKING:
    from fleetgauge.analytics.firmware import Canary


def answer(canary: Canary, asked_days: int) -> str:
    share = wording.percent(canary.canary_gpus / canary.gpus, 1)
    advice = (
        f"Upgrade {canary.canary_gpus:,} of {canary.gpus:,} GPUs ({share}) at random, and compare "
        f"for {wording.counted(canary.days, 'day')}."
    )
    if canary.fits:
        return advice
    if canary.days > asked_days:
        return f"{asked_days:,} days are too few. {advice}"
    asked = (
        "show that change" if canary.candidate_mtbi else f"settle {canary.asked_margin * 100:g}%"
    )
    if canary.smallest_margin > WIDEST_MARGIN:
        return f"{advice} That is too little to settle any margin, or to {asked}."
    return f"{advice} That can settle a margin of {canary.smallest_margin:.0%}, but can't {asked}."


def facts(canary: Canary) -> list[tuple[str, str]]:
    often, rows = f"{canary.power * 100:g}% of the time", []
    if canary.detection_chance is not None:
        change = f"{wording.whole(canary.baseline_mtbi)} to {wording.whole(canary.candidate_mtbi)}"
        chance = f"{canary.detection_chance:.0%} of the time"
        rows.append(("Detects", f"MTBI from {change} GPU-hours, {chance}"))
    rows.append(("Catches", f"a rise in incidents of {canary.detectable_rise:,.0%}, {often}"))
    if canary.margin <= WIDEST_MARGIN:
        rows += [
            ("If nothing changes", f"excludes a rise of {canary.smallest_margin:.0%}, {often}"),
            ("Decide with", f"firmware compare --days {canary.days} --margin {canary.margin:g}"),
        ]
    return [
        *rows,
        ("GPU-hours", wording.whole(canary.gpu_hours)),
        ("Incidents", f"about {wording.whole(canary.incidents)}"),
        ("Dispersion", f"{canary.dispersion:.3g}"),
    ]
