from typing import Annotated

from fleetgauge.analytics.survival import Score, questions
from fleetgauge.app.cli.commands._lifetimes import Units, flat
from fleetgauge.app.cli.options import option
from fleetgauge.app.cli.request import Request
from fleetgauge.app.topics.survival.scorecard import blocks


def scorecard(
    chosen: Units,
    request: Request,
    by: Annotated[
        list[str] | None, option("COLUMN", "By default manufacturer, platform and site.")
    ] = None,
) -> None:
    """Score manufacturers, platforms and sites, on the same dates and at the same ages.

    Example: fleetgauge scorecard --class hbm --from 2026-01-01
    """
    selection = chosen.selection(request.scope)
    with request.open() as warehouse:
        card = questions.scorecard(warehouse, selection, by or ())
    scores = {name: [*map(_document, group)] for name, group in card.dimensions.items()}
    document = vars(card) | {"dimensions": scores}
    request.answer(blocks(card), document, simulated=card.simulated)


def _document(score: Score) -> dict[str, object]:
    estimates = {"rate": score.rate, "ratio": score.ratio, "like_for_like": score.like_for_like}
    return vars(score) | {k: v for key, e in estimates.items() for k, v in flat(key, e).items()}
