"""Should this rollout go on?"""

from collections.abc import Mapping
from typing import Literal

from fleetgauge.analytics.firmware import Boots, Comparison, Ratio, Repeats, Subject, Throughput
from fleetgauge.app import wording
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import (
    Block,
    Caveat,
    Chart,
    Facts,
    Paragraph,
    Rows,
    Table,
    Verdict,
)
from fleetgauge.app.topics.firmware.charts import looks_chart

_BASES = wording.BASES | {"mixed": "allocated or in service, by cluster"}
_SIGNS = {
    "correctable_ecc": "correctable ECC errors",
    "link_recoveries": "link recoveries",
    "non_fatal_xids": "non-fatal Xids",
}
_ENDINGS = {"finished": "Finished", "withdrawn": "Withdrawn", "superseded": "Superseded"}
_TONES: dict[str, Literal["good", "undecided", "bad"]] = {
    "proceed": "good",
    "hold": "undecided",
    "roll_back": "bad",
}
_LONGEST_WAIT_DAYS = 365
_LOOKS_NOTE = (
    "The candidate's incident rate over the baseline's, from all the days so far. Lower is better. "
    "The 95% band holds however often you look."
)
_CLASSES_NOTE = "Incidents on each side. The intervals hold for all classes at once."
_SIGNS_NOTE = "Errors that often come before faults. They warn, and decide nothing."


def blocks(found: Comparison) -> list[Block]:
    chart = Chart(
        "Rate ratio, day by day", lambda: looks_chart(found.looks, found.margin), note=_LOOKS_NOTE
    )
    signs = {_SIGNS[name]: ratio for name, ratio in found.precursors.items()}
    return [
        Verdict(f"{outcome(found)}. {found.reason}", _TONES.get(found.action)),
        *(Paragraph(remark, "lead") for remark in remarks(found)),
        *map(Caveat.of, found.notes),
        Facts.of(facts(found)),
        *([chart] if found.looks else []),
        _ratios("By class", "Class", found.by_class, _CLASSES_NOTE),
        _ratios("Early signs", "Early sign", signs, _SIGNS_NOTE),
    ]


def subject_name(of: Subject) -> str:
    return of.name if of.is_change else f"{of.name} {of.candidate} against {of.baseline}"


def outcome(found: Comparison) -> str:
    """What to do or, where the rollout is over, how it ended."""
    stage, action = found.reach.stage, found.action.replace("_", " ").capitalize()
    if (stage, found.action) == ("finished", "roll_back"):
        return "Finished, and should be rolled back"
    return _ENDINGS.get(stage, action)


def remarks(found: Comparison) -> list[str]:
    """What a reader of the answer alone would miss."""
    said = [
        f"Early warning: {_SIGNS[name]} "
        + (
            f"are {wording.rate(ratio.rate_ratio)} times as frequent on the candidate."
            if ratio.rate_ratio
            else "have come only on the candidate."
        )
        for name, ratio in found.precursors.items()
        if ratio.verdict == "worse"
    ]
    if found.gpu_hours_needed and found.days_side_by_side >= found.planned_days:
        said.append(
            f"The planned {found.planned_days:,} days are over, and more will add little. Go on "
            "if the rise that is not excluded is tolerable."
        )
    return said


def facts(found: Comparison) -> dict[str, str]:
    overall, reach = found.overall, found.reach
    said = {
        "Compared": subject_name(found.subject),
        "Nodes": f"{reach.on_candidate:,} on the candidate, and {reach.waiting:,} not upgraded",
    }
    if overall.candidate_gpu_hours:
        hours = map(wording.whole, (overall.candidate_gpu_hours, overall.baseline_gpu_hours))
        days = wording.counted(found.days_side_by_side, "day")
        said |= {
            "Rate ratio": f"{_estimate(overall)}: {overall.verdict}",
            "Harm excluded": _excluded(found),
            "Incidents": f"{_counts(overall)}, the candidate's first, without repeats",
            "GPU-hours": f"{' against '.join(hours)}, {_BASES[found.basis]}",
            "Side by side": f"{days}, of {found.planned_days:,} planned",
            "Matched on": ", ".join(found.stratified_by).replace("_", "s' earlier "),
        }
    if found.gpu_hours_needed:
        said["Still needed"] = _needed(found.gpu_hours_needed, found.days_needed)
    naive = _estimate(found.naive)
    if found.naive.rate_ratio is not None:
        naive += f", {_counts(found.naive)}; naive, and no part of the decision"
    return said | {
        "Failed boots": _boots(found.boots),
        "Roll-backs": _roll_backs(found),
        "Repeats": _repeats(found.repeats) if found.repeats.candidate_faults else "",
        "Replacements": _replacements(found.replacements) if overall.candidate_gpu_hours else "",
        "Throughput": _throughput(found.throughput),
        "Before and after": naive,
    }


def _ratios(title: str, heading: str, ratios: Mapping[str, Ratio], note: str) -> Table:
    rows: Rows = (
        {
            heading: name,
            "Baseline": _count(ratio.baseline_events),
            "Candidate": _count(ratio.candidate_events),
            "Rate ratio": cells.rate(ratio.rate_ratio),
            "95% interval": cells.ratio_span(ratio.low, ratio.high),
            "Verdict": ratio.verdict,
        }
        for name, ratio in ratios.items()
    )
    return Table.of(title, rows, note=note, name=f"rollout {title}")


def _count(events: float) -> cells.Number:
    """An incident that may have come from either version is shared, so there can be fractions."""
    return cells.Number(events, f"{events:,.1f}".removesuffix(".0"))


def _counts(ratio: Ratio) -> str:
    return f"{_count(ratio.candidate_events).text} against {_count(ratio.baseline_events).text}"


def _estimate(ratio: Ratio) -> str:
    if ratio.rate_ratio is None and not ratio.low:
        return wording.UNKNOWN
    return f"{wording.rate(ratio.rate_ratio)} (95%: {cells.ratio_span(ratio.low, ratio.high).text})"


def _excluded(found: Comparison) -> str:
    def rise(share: float) -> str:
        return (
            f"a rise of over {wording.percent(share, int(share < 0.0995))}" if share else "any rise"
        )

    if found.excluded_rise is None:
        return "none"
    if found.excluded_rise_by_end is None or found.days_needed is None:
        return rise(found.excluded_rise)
    later = f"by day {found.planned_days:,} at these rates, {rise(found.excluded_rise_by_end)}"
    return f"{rise(found.excluded_rise)}; {later}"


def _needed(gpu_hours: float, days: int | None) -> str:
    if days and days > _LONGEST_WAIT_DAYS:
        return "over a year at this pace; this fleet can settle only a wider margin"
    pace = (
        f"about {wording.counted(days, 'day')} at this pace"
        if days
        else "but the two no longer run side by side"
    )
    return f"{wording.whole(gpu_hours)} GPU-hours, {pace}"


def _boots(boots: Boots) -> str:
    if not boots.upgrades:
        return f"{wording.UNKNOWN}: no upgrade of a healthy node is on record"
    text = f"{boots.failed:,} of {wording.counted(boots.upgrades, 'upgrade')}"
    if not boots.is_timed:
        text += " had a fault just before or after"
    if boots.failed:
        share, low, high = (wording.percent(x, 1) for x in (boots.share, boots.low, boots.high))
        text += f": {share} (95%: {low} to {high}) beyond chance"
    if boots.usual_share is not None:
        text += f"; {wording.percent(boots.usual_share, 1)} of other upgrades"
    return text


def _roll_backs(found: Comparison) -> str:
    reach = found.reach
    if not reach.rolled_back:
        return "none"
    text = (
        f"{reach.rolled_back:,} of {wording.counted(reach.upgraded, 'node')}, "
        f"{reach.rolled_back_after_fault:,} after a fault"
    )
    if found.as_assigned.rate_ratio is None:
        return text
    return f"{text}; with their later time, the ratio is {_estimate(found.as_assigned)}"


def _repeats(repeats: Repeats) -> str:
    return (
        f"{repeats.candidate_repeats:,} of {repeats.candidate_faults:,} faults came back, against "
        f"{repeats.baseline_repeats:,} of {repeats.baseline_faults:,}"
        + " before the rollout"
        * repeats.against_history
    )


def _replacements(ratio: Ratio | None) -> str:
    if ratio is None:
        return f"{wording.UNKNOWN}: it needs a repairs table"
    return f"{_estimate(ratio)}, {_counts(ratio)}: {ratio.verdict}"


def _throughput(speed: Throughput) -> str:
    if speed.ratio is None:
        return f"{wording.UNKNOWN}: it needs training steps of like jobs, wholly on each side"
    interval = "too few" if speed.low is None else f"95%: {speed.low:.3f} to {speed.high:.3f}"
    attempts = f"{speed.candidate_attempts:,} against {speed.baseline_attempts:,} attempts"
    return f"{speed.ratio:.3f} ({interval}), {attempts}: {speed.status}"
