"""Survival figures as sentences and tables, the same in the terminal and on the dashboard."""

from fleetgauge.analytics.survival import Estimate, Lives, Score, Scorecard, Survival
from fleetgauge.analytics.survival.durations import in_words
from fleetgauge.app.wording import UNKNOWN, counted, whole
from fleetgauge.app.wording.table import Table as Table

NOUNS = {"lifetimes": "unit", "nodes": "node", "gpus": "GPU", "parts": "part", "links": "link"}
SCORECARD_KEY = (
    "Each ratio is against all the other rows, on the same dates (where the records have dates) "
    "and at the same ages. Like for like also holds the other dimensions equal, and is unknown "
    "where they can't be told apart. Intervals are 95%; verdicts also allow for the number of rows."
)
_DOUBTS = {
    "age_or_date": "age or date?",
    "cluster": "or its cluster?",
    "other_dimension": "or another dimension?",
}
_AGE_OR_DATE = (
    "entered service at different dates, so age can't be fully told from the date. The interval "
    "allows for both."
)
_OWN_CLUSTER = "shares no cluster with the others, so the difference may be its cluster's."


def name(group: str | None) -> str:
    return f"({UNKNOWN})" if group is None else group


def ranged(estimate: Estimate | None, spec: str = ",.2f", scale: float = 1) -> str:
    if estimate is None:
        return UNKNOWN
    value, low, high = (scale * x for x in (estimate.value, estimate.low, estimate.high))
    return f"{value:{spec}} ({low:{spec}} to {high:{spec}})"


def verdict(score: Score) -> str:
    doubt = f" ({_DOUBTS[score.confounded_with]})" if score.confounded_with else ""
    return score.verdict.replace("_", " ") + doubt


def totals(found: Survival, lives: Lives) -> str:
    noun = NOUNS[found.kind]
    return (
        f"{counted(lives.failures, 'failure')} among {counted(lives.units, noun)} in "
        f"{whole(lives.unit_years)} {noun}-years: "
        f"{ranged(lives.failures_per_unit_year, scale=100)} per 100 {noun}-years."
    )


def comparison(found: Survival) -> str | None:
    """The group that differs most surely from the reference."""
    if not (cox := found.cox):
        return found.cox_statement
    others = {group: ratio for group, ratio in cox.ratios.items() if group != cox.reference}
    group = max(others, key=lambda g: max(others[g].low, 1 / others[g].high))
    ratio, reference = others[group], f"{found.by} {name(cox.reference)}"
    dates = " and date" * cox.is_dated
    text = (
        f"Allowing for age{dates}, {found.by} {name(group)} fails {ratio.value:,.2f} times as "
        f"often as {reference} (95%: {ratio.low:,.2f} to {ratio.high:,.2f})."
    )
    doubt = cox.confounded_with.get(group)
    if ratio.low <= 1 <= ratio.high:
        text = f"No {found.by} clearly fails more or less often than {reference}."
    elif doubt == "cluster":
        return f"No verdict: {found.by} {name(group)} {_OWN_CLUSTER}"
    return f"{text} The groups {_AGE_OR_DATE}" if doubt == "age_or_date" else text


def groups_table(found: Survival) -> Table:
    header = [found.by or "Group", "Units", "Failures", "Years", *(f"At {a}" for a in found.ages)]
    rows = []
    for lives in found.groups:
        row = [
            name(lives.group),
            f"{lives.units:,}",
            f"{lives.failures:,}",
            whole(lives.unit_years),
        ]
        row += [
            ranged(Estimate(point.survival, point.low, point.high) if point else None, ".2%")
            for point in lives.curve.at.values()
        ]
        if found.cox:
            is_reference = lives.group == found.cox.reference
            row.append("reference" if is_reference else ranged(found.cox.ratios.get(lives.group)))
        rows.append(row)
    title = "Share with no failure yet, with 95% intervals"
    return Table(title, header + ["Hazard ratio"] * bool(found.cox), rows)


def detail_tables(found: Survival) -> list[Table]:
    tables = [_by_age(found), _burn_in(found), _risks(found), _recurrence(found)]
    return [table for table in tables if table and table.rows]


def _by_age(found: Survival) -> Table | None:
    if not (cox := found.cox) or cox.split_days is None:
        return None
    split = in_words(cox.split_days)
    rows = [
        [name(group), ranged(cox.earlier.get(group)), ranged(cox.later.get(group))]
        for group in cox.ratios
        if group != cox.reference
    ]
    return Table("Hazard ratios by age", [str(found.by), f"Up to {split}", "Later"], rows)


def _burn_in(found: Survival) -> Table:
    rows = [
        [
            name(lives.group),
            in_words(gain.extra_days),
            in_words(gain.horizon_days),
            ranged(gain.share_avoided, ".1%"),
            ranged(gain.avoided_per_1000_units, ",.1f"),
            whole(gain.burn_in_days_per_failure_avoided),
        ]
        for lives in found.groups
        for gain in lives.burn_in
    ]
    header = ["Extra burn-in", "Over the first", "Failures avoided", "Per 1,000 units"]
    header = [found.by or "Group", *header, "Unit-days spent on each"]
    return Table("What a longer burn-in would buy", header, rows)


def _risks(found: Survival) -> Table:
    rows = [
        [name(risk.cause), f"{risk.first_failures:,}"]
        + [ranged(share, ".2%") for share in risk.incidence.values()]
        for risk in (found.overall.risks if found.overall else [])
    ]
    header = ["Class", "Units", *(f"By {age}" for age in found.ages)]
    return Table("Competing risks: the class of each unit's first failure", header, rows)


def _recurrence(found: Survival) -> Table | None:
    if not (again := found.recurrence):
        return None
    rows = [
        [f"Units with {n} failure{'s' * (n != '1')}", f"{units:,}"]
        for n, units in again.units_by_failures.items()
    ]
    rows += [
        [f"Failures per unit by {a}", ranged(n, ",.3f")] for a, n in again.mean_failures.items()
    ]
    rows.append(["Rate after a failure ÷ rate before any", ranged(again.ratio_after_failure)])
    return Table("Recurrent failures", ["Figure", "Value"], rows)


def scorecard_answers(card: Scorecard) -> list[str]:
    """For each dimension, the worst group that is clearly worse than the rest."""
    answers = []
    for dimension, scores in card.dimensions.items():
        worst = next((score for score in scores if score.verdict == "worse"), None)
        if worst and (ratio := worst.ratio):
            answers.append(
                f"{dimension.capitalize()} {name(worst.group)} fails {ratio.value:,.2f} times as "
                f"often as the rest (95%: {ratio.low:,.2f} to {ratio.high:,.2f})." + _doubt(worst)
            )
    compared = [d for d, scores in card.dimensions.items() if any(s.ratio for s in scores)]
    if card.dimensions and not compared:
        return ["Nothing can be compared: that needs two groups, side by side for 10 failures."]
    if compared and not answers:
        answers = [f"No {' or '.join(compared)} is clearly worse than the rest."]
    return answers + [text for each in card.dimensions.items() if (text := _unsettled(*each))]


def _unsettled(dimension: str, scores: list[Score]) -> str | None:
    """Why the worst group that has no verdict for want of a fair comparison has none."""
    if not (score := next((s for s in scores if s.confounded_with), None)):
        return None
    if score.confounded_with == "age_or_date":
        return f"{dimension.capitalize()} {name(score.group)} and the rest {_AGE_OR_DATE}"
    reason = "differs from the rest, but not like for like, so another dimension may be the cause."
    if score.confounded_with == "cluster":
        reason = _OWN_CLUSTER
    return f"{dimension.capitalize()} {name(score.group)} {reason}"


def _doubt(score: Score) -> str:
    if score.like_for_like is None:
        return " It can't be told apart from the other dimensions."
    if score.like_for_like.low <= 1:
        return " Like for like it is not clearly worse, so another dimension may be the cause."
    return ""


def scorecard_tables(card: Scorecard) -> list[Table]:
    years = f"{card.exposure}-years"
    header = [f"{NOUNS[card.kind][0].upper()}{NOUNS[card.kind][1:]}s", "Failures", years]
    header += [f"Per 100 {years}", "Ratio", "Like for like", "Verdict"]
    return [
        Table(
            f"By {dimension}",
            [dimension, *header],
            [
                [
                    name(score.group),
                    f"{score.units:,}",
                    f"{score.failures:,}",
                    whole(score.exposure_years),
                    ranged(score.rate, scale=100),
                    ranged(score.ratio),
                    ranged(score.like_for_like),
                    verdict(score),
                ]
                for score in scores
            ],
        )
        for dimension, scores in card.dimensions.items()
    ]
