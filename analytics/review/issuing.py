"""Which edition of its week a review is, and what it must restate."""

from dataclasses import dataclass
from datetime import datetime

from fleetgauge.analytics.review import restatements as restating
from fleetgauge.analytics.review.archive import Edition
from fleetgauge.analytics.review.restatements import Restatement
from fleetgauge.analytics.review.weekly import Weekly
from fleetgauge.analytics.review.weeks import Week
from fleetgauge.warehouse import Warehouse


@dataclass(frozen=True)
class Issue:
    number: int
    """From 1. A week gets another edition only when its figures, or those it restates, move."""
    edition: Edition
    is_new: bool
    weeks_checked: int
    """How many earlier weeks have a published review."""
    restatements: list[Restatement]
    """The newest week first: this one, where an earlier edition gave other figures."""

    @property
    def has_figures(self) -> bool:
        return bool(self.edition.statement.figures or self.restatements)


def issue(
    warehouse: Warehouse,
    week: Week,
    cluster: str | None,
    weekly: Weekly,
    published: dict[Week, list[Edition]],
    *,
    had_ended: bool,
    now: datetime,
) -> Issue:
    told = restating.last_told(published, before=week)
    found, restated = [], {}
    for earlier, (by, said) in sorted(told.items(), key=lambda item: item[0], reverse=True):
        if restating.differences(said.figures, restating.figures_of(weekly[earlier])):
            new = restated[str(earlier)] = restating.state(
                warehouse, earlier, cluster, weekly[earlier]
            )
            found.append(restating.restatement(warehouse, earlier, by, said, new))
    statement = restating.state(warehouse, week, cluster, weekly[week])
    edition = Edition(issued_at=now, had_ended=had_ended, statement=statement, restated=restated)
    editions = published.get(week, [])
    is_new = not editions or not restating.says_the_same(editions[-1], edition)
    if not is_new:
        *editions, edition = editions
    if editions:
        first = restating.of_record(editions)
        own = restating.restatement(warehouse, week, first, first.statement, statement)
        found = [own, *found] if own.figures else found
    return Issue(len(editions) + 1, edition, is_new, len(told), found)
