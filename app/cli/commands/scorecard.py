from typing import Annotated

import typer

from fleetgauge.analytics import Scope
from fleetgauge.analytics.survival import Score, Selection, questions
from fleetgauge.app.cli import options, output
from fleetgauge.app.cli.commands._lifetimes import (
    ClassOption,
    EntryOption,
    UnitsOption,
    WhereOption,
    flat,
)
from fleetgauge.app.cli.opening import open_warehouse
from fleetgauge.app.topics.survival.scorecard import blocks
from fleetgauge.app.topics.survival.terms import conditions


def scorecard(
    by: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="By default manufacturer, platform and site."),
    ] = None,
    where: WhereOption = None,
    units: UnitsOption = None,
    classes: ClassOption = None,
    entry: EntryOption = None,
    from_day: options.From = None,
    to_day: options.To = None,
    cluster: options.Cluster = None,
    workspace: options.Workspace = options.DEFAULT_WORKSPACE,
    as_json: options.Json = False,
) -> None:
    """Score manufacturers, platforms and sites, on the same dates and at the same ages.

    Example: fleetgauge scorecard --class hbm --from 2026-01-01
    """
    scope = Scope(from_day, to_day, cluster)
    selection = Selection(units, scope, conditions(where), tuple(classes or ()), entry)
    with open_warehouse(workspace) as warehouse:
        card = questions.scorecard(warehouse, selection, by or ())
    scores = {name: [*map(_document, group)] for name, group in card.dimensions.items()}
    document = vars(card) | {"dimensions": scores}
    output.answer(blocks(card), document, as_json=as_json, simulated=card.simulated)


def _document(score: Score) -> dict[str, object]:
    estimates = {"rate": score.rate, "ratio": score.ratio, "like_for_like": score.like_for_like}
    return vars(score) | {k: v for key, e in estimates.items() for k, v in flat(key, e).items()}
