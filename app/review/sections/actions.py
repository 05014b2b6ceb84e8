"""What do we do?"""

from fleetgauge.analytics.review import Review
from fleetgauge.app.document.blocks import Section
from fleetgauge.app.review.sections import NEEDS_RECORDS, as_of_now
from fleetgauge.app.topics.hardware import actions


def section(review: Review) -> Section:
    if review.records_to is None and not review.actions:
        return Section("Actions", [NEEDS_RECORDS], as_of_now(review))
    blocks = actions.blocks(review.actions, review.blind_spots, review.settings.most_rows)
    return Section("Actions", blocks, as_of_now(review))
