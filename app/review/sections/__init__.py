"""Each module makes one part of the document with `section(review)`, also where it has no data."""

from datetime import timedelta

from fleetgauge.analytics.review import Review
from fleetgauge.app import wording
from fleetgauge.app.document.blocks import Paragraph

NEEDS_RECORDS = Paragraph(
    "Nothing was observed this week. Ingest job records (`fleetgauge pull slurm`, or the output "
    "of `sacct`), or an inventory with a faults table."
)


def as_of_now(review: Review) -> str:
    if review.records_to is None:
        return "As of now, not of the week"
    return f"As of the newest records, {review.records_to - timedelta(days=1)}, not of the week"


def on_basis(review: Review, basis: str | None, title: str) -> str:
    """A title, with its basis where the week has more than one."""
    if len(review.this_week.by_basis) < 2 or basis is None:
        return title
    return f"{title} (GPUs {wording.BASES[basis]})"
