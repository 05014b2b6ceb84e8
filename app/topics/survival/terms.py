"""The words and cells that lifetimes, the scorecard and a supplier's pack share."""

from functools import partial

from fleetgauge.analytics.survival import Estimate, Score
from fleetgauge.app.document import cells
from fleetgauge.warehouse import UsageError

NOUNS = {"lifetimes": "unit", "nodes": "node", "gpus": "GPU", "parts": "part", "links": "link"}
AGE_OR_DATE = (
    "entered service at different dates, so age can't be fully told from the date. The interval "
    "allows for both."
)
OWN_CLUSTER = "shares no cluster with the others, so the difference may be its cluster's."
_DOUBTS = {
    "age_or_date": "age or date?",
    "cluster": "or its cluster?",
    "other_dimension": "or another dimension?",
}


def ranged(found: Estimate | None, spec: str = ",.2f", scale: float = 1) -> cells.Estimate:
    """With its interval, in one of Python's formats."""
    values = (found.value, found.low, found.high) if found else (None, None, None)
    return cells.estimate(partial(cells.number, spec=spec), *(x and scale * x for x in values))


def times_as_often(ratio: Estimate, others: str) -> str:
    interval = ranged(ratio).interval.text
    return f"fails {ratio.value:,.2f} times as often as {others} (95%: {interval})."


def verdict(score: Score) -> str:
    doubt = f" ({_DOUBTS[score.confounded_with]})" if score.confounded_with else ""
    return score.verdict.replace("_", " ") + doubt


def conditions(texts: list[str] | None) -> tuple[tuple[str, str], ...]:
    parts = [text.partition("=") for text in texts or []]
    for name, sign, value in parts:
        if not (name and value):
            raise UsageError(f"--where {name}{sign}{value} must be COLUMN=VALUE, as in batch=old.")
    return tuple((name, value) for name, _, value in parts)
