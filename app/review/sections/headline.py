"""How are we doing?"""

from fleetgauge.analytics.review import Figure, Review
from fleetgauge.analytics.review.noise import FEWEST_CHANGES
from fleetgauge.app import wording
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Block, Caveat, Paragraph, Section, Table
from fleetgauge.app.document.cells import Cell, Span, Word
from fleetgauge.app.review.figure_names import FIGURES
from fleetgauge.app.review.sections import NEEDS_RECORDS, on_basis
from fleetgauge.app.topics.goodput import effective as effective_wording
from fleetgauge.app.topics.reliability.figures import HEADLINE
from fleetgauge.app.wording import listed

_WORDS: dict[str | None, Cell] = {
    "better": Word("better", "good"),
    "worse": Word("worse", "bad"),
    "noise": Word("within noise", "quiet"),
    "unknown": Word("not judged", "quiet"),
    "met": Word("met", "good"),
    "missed": Word("missed", "bad"),
    "undecided": Word("too close to tell", "quiet"),
    None: "",
}


def section(review: Review) -> Section:
    if not review.headline:
        return Section("Headline", [NEEDS_RECORDS])
    bases, figures = review.this_week.by_basis, _with_unjudged(review)
    blocks: list[Block] = []
    if len(bases) > 1:
        titles = {
            basis: on_basis(review, basis, listed(own.clusters)) for basis, own in bases.items()
        }
        for basis, title in (titles | {None: "Jobs"}).items():
            blocks.append(Table.of(title, (_row(review, f) for f in figures if f.basis == basis)))
    else:
        blocks.append(Table.of("", (_row(review, figure) for figure in figures)))
    blocks += [*map(Caveat.of, review.cautions + review.doubts)]
    blocks += [Paragraph(text, "note") for text in _notes(review)]
    if len(review.clusters) > 1:
        blocks.append(_by_cluster(review))
    return Section("Headline", blocks)


def _with_unjudged(review: Review) -> list[Figure]:
    """The figures that the review judges, then the rest of those that `status` shows."""
    judged = {figure.name for figure in review.headline}
    return review.headline + [
        Figure(
            name,
            basis,
            getattr(week, name),
            getattr(review.last_week.by_basis.get(basis), name, None),
        )
        for basis, week in review.this_week.by_basis.items()
        for name, figure in HEADLINE.items()
        if name not in judged and figure.fact(getattr(week, name), week)
    ]


def _row(review: Review, figure: Figure) -> dict[str, Cell]:
    naming = FIGURES[figure.name]
    label = naming.full_label
    if figure.name == "gpu_hours":
        label += f" {wording.BASES[figure.basis]}"
    change = cells.difference(figure.value, figure.last_week)
    has_last = any(each.last_week is not None for each in review.headline)
    is_weekly = figure.name not in ("recent_per_8k_per_day", "lasting_per_8k_per_day")
    interval = Span(naming.write(figure.low), naming.write(figure.high))
    return {
        "Figure": label,
        "This week": naming.write(figure.value),
        "95% interval": "" if figure.low is None else interval,
        "Last week": naming.write(figure.last_week) if has_last and is_weekly else "",
        "Change": cells.optional(naming.write_change, change),
        "Verdict": "" if change is None else _WORDS[figure.verdict],
        "Target": cells.optional(naming.write, figure.target),
        "Standing": _WORDS[figure.standing],
    }


def _notes(review: Review) -> list[str]:
    notes = []
    for basis, own in review.this_week.by_basis.items():
        if own.unexplained_failures:
            last = review.last_week.by_basis.get(basis)
            before = f" (last week {wording.whole(last.unexplained_failures)})" if last else ""
            notes.append(f"Also {wording.unexplained(own.unexplained_failures)}{before}.")
    for figure in review.headline:
        if (change := figure.change) and change.dispersion:
            ratio = "" if change.ratio is None else f"{wording.rate(change.ratio)} "
            limits = cells.ratio_span(change.low, change.high).text
            notes.append(
                f"{on_basis(review, figure.basis, 'The rate')} divided by last week's: "
                f"{ratio}(95%: {limits}). That allows for bursts and shared incidents, at "
                f"{change.dispersion:.1f} times the variance of chance. “Better” and “worse” need "
                "far more than that interval, since the rate is judged every week."
            )
    if any(
        f.verdict == "unknown" and f.value is not None and f.last_week is not None
        for f in review.headline
    ):
        notes.append(
            f"A change is not judged until {FEWEST_CHANGES} earlier ones show how that figure "
            "usually moves."
        )
    if goodput := review.this_week.goodput:
        if goodput.is_range:
            notes.append("Goodput's interval is the range that the records allow.")
        throughput = review.this_week.throughput
        mix = " It also moves with the mix of models and platforms." if throughput else ""
        notes.append(f"Effective throughput: {effective_wording.summary(throughput)}.{mix}")
    if any(f.name == "availability" and f.value is None for f in review.headline):
        notes.append(
            "Availability and occupancy need an inventory and fault records: ingest the output of "
            "`scontrol show node -o` and `sacctmgr -P show event`."
        )
    return notes


def _by_cluster(review: Review) -> Table:
    rows: list[dict[str, Cell]] = [
        {
            "Cluster": on_basis(review, each.rates.basis, str(each.rates.name)),
            "GPU-hours": cells.whole(each.rates.gpu_hours),
            "Interruptions": cells.whole(each.rates.interruptions),
            "Per 8K GPUs per day": cells.rate(each.rates.per_8k_per_day),
            "95% interval": cells.span(cells.rate, each.rates.per_8k_low, each.rates.per_8k_high),
            "Last week": cells.rate(each.last_per_8k_per_day),
            "Availability": cells.percent(each.rates.availability),
            "Goodput": cells.percent(each.goodput),
            "Goodput's range": cells.span(cells.percent, each.goodput_low, each.goodput_high),
            "Occupancy": cells.percent(each.occupancy),
        }
        for each in review.clusters
    ]
    return Table.of("By cluster", rows)
