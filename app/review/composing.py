"""Puts a review's sections in the order of its meeting."""

from datetime import timedelta

from fleetgauge.analytics.review import Review
from fleetgauge.app import wording
from fleetgauge.app.document.blocks import Caveat, Document, Paragraph
from fleetgauge.app.review import opening
from fleetgauge.app.review.sections import (
    actions,
    classes,
    gaps,
    goodput,
    headline,
    incidents,
    owners,
    restated,
    rollouts,
    spares,
    trend,
)

_AGENDA = (
    *(headline, restated, trend, classes, goodput, incidents),
    *(owners, rollouts, spares, actions, gaps),
)


def compose(review: Review, *, is_draft: bool = False) -> Document:
    week, issue = review.week, review.issue
    edition = f"Edition {issue.number}, issued {issue.edition.issued_at:%Y-%m-%d %H:%M} UTC"
    facts = (
        f"Monday {week.monday} through Sunday {week.end - timedelta(days=1)} UTC",
        f"Cluster {review.cluster}" if review.cluster else "All clusters",
        "Draft, not published" if is_draft else edition,
    )
    return Document(
        title=f"Reliability review, {week}" + " (partial week)" * bool(review.partial),
        subtitle=" · ".join(facts),
        banner=wording.SIMULATED if review.simulated else None,
        opening=[
            *(Caveat(text) for text in opening.warnings(review)),
            *(Paragraph(text, "lead") for text in opening.summary(review)),
        ],
        sections=[module.section(review) for module in _AGENDA],
    )
