"""How long does the hardware last, and does one group of units fail sooner than another?"""

from fleetgauge.analytics.survival import Estimate, Lives, Survival
from fleetgauge.analytics.survival.durations import in_words
from fleetgauge.app import wording
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Block, Caveat, Chart, Paragraph, Table, Verdict
from fleetgauge.app.document.cells import Cell
from fleetgauge.app.topics.survival import charts
from fleetgauge.app.topics.survival.terms import (
    AGE_OR_DATE,
    NOUNS,
    OWN_CLUSTER,
    ranged,
    times_as_often,
)
from fleetgauge.app.wording import counted, whole


def curves(found: Survival) -> list[Block]:
    caveats = [Caveat(note) for note in found.notes]
    if not (overall := found.overall):
        return [*caveats]
    return [
        Verdict(_comparison(found)),
        Verdict(overall.statement),
        Paragraph(_totals(overall, NOUNS[found.kind])),
        *caveats,
        _curves_chart(found),
        Table.of(
            "Share with no failure yet, with 95% intervals",
            (_group_row(found, lives) for lives in found.groups),
            note=found.cox_statement if found.cox else "",
        ),
    ]


def by_age(found: Survival) -> list[Block]:
    """Infant mortality or wear-out, burn-in, competing risks and recurrence."""
    if not found.overall:
        return []
    blocks: list[Block] = []
    if fit := found.overall.weibull:
        clock = _clock(found)
        note = (
            "A rate that falls with age is infant mortality, and one that rises is wear-out, "
            "unless the date explains it. The fit allows for changes that came with the date."
        )
        title = f"Failure rate by {clock.lower()}"
        blocks.append(Chart(title, lambda: charts.hazard_chart(fit, clock), note=note))
    if len(found.groups) > 1 and any(lives.weibull for lives in found.groups):
        blocks += [
            Paragraph(f"{found.by} {wording.group(g.group)}: {g.statement}") for g in found.groups
        ]
    risks: list[dict[str, Cell]] = [
        {
            "Class": wording.group(risk.cause),
            "Units": cells.whole(risk.first_failures),
            **{f"By {age}": ranged(share, ".2%") for age, share in risk.incidence.items()},
        }
        for risk in found.overall.risks
    ]
    return [
        *blocks,
        *_ratios_by_age(found),
        _burn_in(found),
        Table.of("Competing risks: the class of each unit's first failure", risks),
        *_recurrence(found),
    ]


def _comparison(found: Survival) -> str:
    """Names the group that differs most surely from the reference."""
    if not (cox := found.cox):
        return found.cox_statement or ""
    others = {group: ratio for group, ratio in cox.ratios.items() if group != cox.reference}
    group = max(others, key=lambda g: max(others[g].low, 1 / others[g].high))
    ratio, doubt = others[group], cox.confounded_with.get(group)
    subject, reference = (
        f"{found.by} {wording.group(group)}",
        f"{found.by} {wording.group(cox.reference)}",
    )
    dates = " and date" * cox.is_dated
    text = f"Allowing for age{dates}, {subject} {times_as_often(ratio, reference)}"
    if ratio.low <= 1 <= ratio.high:
        text = f"No {found.by} clearly fails more or less often than {reference}."
    elif doubt == "cluster":
        return f"No verdict: {subject} {OWN_CLUSTER}"
    return f"{text} The groups {AGE_OR_DATE}" if doubt == "age_or_date" else text


def _totals(lives: Lives, noun: str) -> str:
    return (
        f"{counted(lives.failures, 'failure')} among {counted(lives.units, noun)} in "
        f"{whole(lives.unit_years)} {noun}-years: "
        f"{ranged(lives.failures_per_unit_year, scale=100).text} per 100 {noun}-years."
    )


def _clock(found: Survival) -> str:
    return "Age" if found.ages_known else "Time watched"


def _curves_chart(found: Survival) -> Chart:
    largest = sorted(found.groups, key=lambda lives: -lives.units)[: len(charts.GROUP_COLOURS)]
    drawn = [lives for lives in found.groups if lives in largest]
    note = "Kaplan-Meier curves to each unit's first failure, with 95% bands."
    if drawn != found.groups:
        note += f" The {len(drawn)} largest groups are drawn."
    return Chart("", lambda: charts.curves_chart(drawn, found.by, _clock(found)), note=note)


def _group(found: Survival, group: str | None) -> dict[str, Cell]:
    """In lower case, a column of the user's can't share a heading with one of ours."""
    return {found.by.lower() if found.by else "Group": wording.group(group)}


def _group_row(found: Survival, lives: Lives) -> dict[str, Cell]:
    row = _group(found, lives.group) | {
        "Units": cells.whole(lives.units),
        "Failures": cells.whole(lives.failures),
        "Years": cells.whole(lives.unit_years),
    }
    for age, point in lives.curve.at.items():
        share = Estimate(point.survival, point.low, point.high) if point else None
        row[f"At {age}"] = ranged(share, ".2%")
    if cox := found.cox:
        ratio = ranged(cox.ratios.get(lives.group))
        row["Hazard ratio"] = (
            cells.Phrase(1, "reference") if lives.group == cox.reference else ratio
        )
    return row


def _ratios_by_age(found: Survival) -> list[Table]:
    if not (cox := found.cox) or cox.split_days is None:
        return []
    rows = (
        _group(found, group)
        | {
            f"Up to {in_words(cox.split_days)}": ranged(cox.earlier.get(group)),
            "Later": ranged(cox.later.get(group)),
        }
        for group in cox.ratios
        if group != cox.reference
    )
    return [Table.of("Hazard ratios by age", rows)]


def _burn_in(found: Survival) -> Table:
    rows = (
        _group(found, lives.group)
        | {
            "Extra burn-in": cells.Phrase(gain.extra_days, in_words(gain.extra_days)),
            "Over the first": cells.Phrase(gain.horizon_days, in_words(gain.horizon_days)),
            "Failures avoided": ranged(gain.share_avoided, ".1%"),
            "Per 1,000 units": ranged(gain.avoided_per_1000_units, ",.1f"),
            "Unit-days spent on each": cells.whole(gain.burn_in_days_per_failure_avoided),
        }
        for lives in found.groups
        for gain in lives.burn_in
    )
    return Table.of("What a longer burn-in would buy", rows)


def _recurrence(found: Survival) -> list[Table]:
    if not (again := found.recurrence):
        return []
    rows: list[tuple[str, Cell]] = [
        (f"Units with {n} failure{'s' * (n != '1')}", cells.whole(units))
        for n, units in again.units_by_failures.items()
    ]
    rows += [
        (f"Failures per unit by {a}", ranged(n, ",.3f")) for a, n in again.mean_failures.items()
    ]
    rows.append(("Rate after a failure ÷ rate before any", ranged(again.ratio_after_failure)))
    return [Table("Recurrent failures", ("Figure", "Value"), rows)]
