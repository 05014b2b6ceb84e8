"""How large a canary does a rollout need, and which racks go first?"""

from collections.abc import Sequence

from fleetgauge.analytics.firmware import Canary, Wave
from fleetgauge.analytics.firmware.decision import WIDEST_MARGIN
from fleetgauge.app import wording
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Block, Facts, Rows, Table, Verdict

_MOST_RACKS_SHOWN = 8


def blocks(canary: Canary, waves: Sequence[Wave], asked_days: int) -> list[Block]:
    rows: Rows = (
        {
            "Wave": wave.name,
            "Day": cells.whole(wave.starts_on_day),
            "Racks": cells.whole(len(wave.racks)),
            "GPUs": cells.whole(wave.gpus),
            "Which": ", ".join(rack.name for rack in wave.racks[:_MOST_RACKS_SHOWN])
            + ", …" * (len(wave.racks) > _MOST_RACKS_SHOWN),
        }
        for wave in waves
    )
    note = "--json lists every rack. Start the last wave once `compare` says proceed."
    return [Verdict(_answer(canary, asked_days)), _facts(canary), Table.of("", rows, note=note)]


def _answer(canary: Canary, asked_days: int) -> str:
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


def _facts(canary: Canary) -> Facts:
    often, said = f"{canary.power * 100:g}% of the time", {}
    if canary.detection_chance is not None:
        change = f"{wording.whole(canary.baseline_mtbi)} to {wording.whole(canary.candidate_mtbi)}"
        said["Detects"] = f"MTBI from {change} GPU-hours, {canary.detection_chance:.0%} of the time"
    said["Catches"] = f"a rise in incidents of {canary.detectable_rise:,.0%}, {often}"
    if canary.margin <= WIDEST_MARGIN:
        said["If nothing changes"] = f"excludes a rise of {canary.smallest_margin:.0%}, {often}"
        said["Decide with"] = f"firmware compare --days {canary.days} --margin {canary.margin:g}"
    said["GPU-hours"] = wording.whole(canary.gpu_hours)
    said["Incidents"] = f"about {wording.whole(canary.incidents)}"
    said["Dispersion"] = f"{canary.dispersion:.3g}"
    return Facts.of(said)
