"""The weekly review's figures, and the record of those published. Importing this loads scipy."""

from fleetgauge.analytics.review.gathering import Review, publish, weekly_review
from fleetgauge.analytics.review.headline import Figure
from fleetgauge.analytics.review.weeks import Week

__all__ = ["Figure", "Review", "Week", "publish", "weekly_review"]
