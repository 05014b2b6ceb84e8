"""What can't the data tell us?"""

from fleetgauge.analytics import Finding
from fleetgauge.analytics.review import Review
from fleetgauge.app import wording
from fleetgauge.app.document.blocks import Block, Paragraph, Section, Table
from fleetgauge.app.document.cells import Cell, Word
from fleetgauge.app.review.sections import as_of_now
from fleetgauge.app.topics.data_quality.checkup import remedies
from fleetgauge.app.topics.interruptions.listing import unattributed
from fleetgauge.app.wording import listed


def section(review: Review) -> Section:
    gaps = review.gaps
    blocks: list[Block] = []
    if sentences := [*_unattributed(review), *_logs(review)]:
        blocks.append(Paragraph(" ".join(sentences)))
    if gaps.attribution.remedies:
        blocks.append(remedies("What would explain more of this week's stops", gaps.attribution))
    if gaps.findings:
        blocks.append(_findings(review))
    if gaps.unanswered:
        questions = [[each.question, _without_backticks(each.needs)] for each in gaps.unanswered]
        title = f"Questions with no answer. {as_of_now(review)}"
        blocks.append(Table(title, ("Question", "Ingest"), questions))
    return Section("Gaps in the data", blocks or [Paragraph("No gap was found.")])


def _unattributed(review: Review) -> list[str]:
    if not review.gaps.attribution.interruptions:
        return []
    return [f"Unattributed this week: {unattributed(review.gaps.attribution)}."]


def _logs(review: Review) -> list[str]:
    clusters: dict[str, list[str]] = {}
    for each in review.clusters:
        share = "none" if not each.log_coverage else wording.percent(each.log_coverage, 0)
        clusters.setdefault(share, []).append(str(each.rates.name))
    shares = "; ".join(f"{share} in {listed(names)}" for share, names in clusters.items())
    return [f"Node-days that kernel logs cover this week: {shares}."] if shares else []


def _findings(review: Review) -> Table:
    """A kind of finding is told once, however many clusters have it."""
    kinds: dict[tuple[str, bool], list[Finding]] = {}
    for each in review.gaps.findings:
        kinds.setdefault((each.note, each.affects_figures), []).append(each)
    rows: list[list[Cell]] = []
    for first, *others in kinds.values():
        text = _without_backticks(first.message)
        if others:
            text += f" Likewise in {listed([each.cluster or 'all' for each in others])}."
        rows.append(
            [first.cluster or "all", text, Word("yes", "bad") if first.affects_figures else "no"]
        )
    return Table("Findings that concern this week", ("Cluster", "Finding", "Skews figures"), rows)


def _without_backticks(advice: str) -> str:
    return advice.replace("`", "")
