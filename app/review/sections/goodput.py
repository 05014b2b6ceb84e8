"""Where did the rest of the jobs' time go?"""

from dataclasses import replace

from fleetgauge.analytics.review import Review
from fleetgauge.app.document.blocks import Paragraph, Section
from fleetgauge.app.topics.goodput import ledger as topic

_NEEDS_JOBS = Paragraph(
    "No job ran on record this week. Ingest job records that hold GPUs to estimate goodput, and "
    "training logs to measure it."
)


def section(review: Review) -> Section:
    if review.this_week.goodput is None:
        return Section("Goodput", [_NEEDS_JOBS])
    # The headline has given the notes.
    ledger = replace(review.ledger, notes=[])
    blocks = topic.blocks(ledger, review.thresholds, review.last_week.goodput)
    return Section("Goodput", [*blocks, *topic.waste_tables(ledger)])
