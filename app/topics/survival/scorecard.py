"""Which manufacturer, platform or site fails most?"""

from fleetgauge.analytics.survival import Score, Scorecard
from fleetgauge.app import wording
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Block, Caveat, Chart, Paragraph, Table, Verdict
from fleetgauge.app.topics.survival import charts
from fleetgauge.app.topics.survival.terms import (
    AGE_OR_DATE,
    NOUNS,
    OWN_CLUSTER,
    ranged,
    times_as_often,
    verdict,
)

_MOST_RATIOS_DRAWN = 25
_KEY = (
    "Each ratio is against all the other rows, on the same dates (where the records have dates) "
    "and at the same ages. Like for like also holds the other dimensions equal, and is unknown "
    "where they can't be told apart. Intervals are 95%; verdicts also allow for the number of rows."
)


def blocks(card: Scorecard) -> list[Block]:
    return [
        *map(Verdict, _answers(card)),
        *map(Caveat, card.notes),
        *(block for dimension in card.dimensions for block in _scores(card, dimension)),
        Paragraph(_KEY if card.dimensions else "", "note"),
    ]


def _answers(card: Scorecard) -> list[str]:
    """For each dimension, the worst group that is clearly worse than the rest."""
    answers = []
    for dimension, scores in card.dimensions.items():
        worst = next((score for score in scores if score.verdict == "worse"), None)
        if worst and worst.ratio:
            subject = f"{dimension.capitalize()} {wording.group(worst.group)}"
            answers.append(f"{subject} {times_as_often(worst.ratio, 'the rest')}{_doubt(worst)}")
    compared = [d for d, scores in card.dimensions.items() if any(s.ratio for s in scores)]
    if card.dimensions and not compared:
        return ["Nothing can be compared: that needs two groups, side by side for 10 failures."]
    if compared and not answers:
        answers = [f"No {' or '.join(compared)} is clearly worse than the rest."]
    return answers + [text for each in card.dimensions.items() if (text := _unsettled(*each))]


def _unsettled(dimension: str, scores: list[Score]) -> str | None:
    """Of the groups that can't be compared fairly, names the worst and says why."""
    if not (score := next((s for s in scores if s.confounded_with), None)):
        return None
    reason = {"age_or_date": f"and the rest {AGE_OR_DATE}", "cluster": OWN_CLUSTER}.get(
        str(score.confounded_with),
        "differs from the rest, but not like for like, so another dimension may be the cause.",
    )
    return f"{dimension.capitalize()} {wording.group(score.group)} {reason}"


def _doubt(score: Score) -> str:
    if score.like_for_like is None:
        return " It can't be told apart from the other dimensions."
    if score.like_for_like.low <= 1:
        return " Like for like it is not clearly worse, so another dimension may be the cause."
    return ""


def _scores(card: Scorecard, dimension: str) -> list[Block]:
    scores, noun, years = card.dimensions[dimension], NOUNS[card.kind], f"{card.exposure}-years"
    rows: list[dict[str, cells.Cell]] = [
        {
            dimension: wording.group(score.group),
            f"{noun[0].upper()}{noun[1:]}s": cells.whole(score.units),
            "Failures": cells.whole(score.failures),
            years: cells.whole(score.exposure_years),
            f"Per 100 {years}": ranged(score.rate, scale=100),
            "Ratio": ranged(score.ratio),
            "Like for like": ranged(score.like_for_like),
            "Verdict": verdict(score),
        }
        for score in scores
    ]
    table = Table.of(f"By {dimension}", rows)
    drawn = scores[:_MOST_RATIOS_DRAWN]
    if any(score.ratio and score.ratio.value for score in drawn):
        return [table, Chart("", lambda: charts.ratios_chart(drawn))]
    return [table]
