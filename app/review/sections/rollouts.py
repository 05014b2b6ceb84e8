"""Should each rollout go on?"""

from collections import Counter
from dataclasses import replace

from fleetgauge.analytics.review import Review
from fleetgauge.analytics.review.rollouts import Decision
from fleetgauge.app import wording
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Block, Paragraph, Section, Table
from fleetgauge.app.document.cells import Cell, Word
from fleetgauge.app.topics.firmware import compare
from fleetgauge.app.topics.firmware.rollouts import coverage_row

_ACTIONS = {
    "proceed": Word("proceed", "good"),
    "hold": Word("hold", "quiet"),
    "roll_back": Word("roll back", "bad"),
    "finished": Word("finished", "quiet"),
    None: Word("none", "quiet"),
}


def section(review: Review) -> Section:
    blocks: list[Block] = []
    if review.decisions:
        rows = [_row(decision) for decision in review.decisions]
        blocks.append(
            Table.of("Decisions, on all records up to the week's end", rows, details=["Why"])
        )
        blocks += [Paragraph(note, "note") for note in _notes(review)]
    elif review.versions or review.changes:
        weeks = wording.counted(review.settings.rollout_weeks, "week")
        blocks.append(Paragraph(f"No upgrade or change reached a node in the last {weeks}."))
    else:
        needs = (
            "No version or recent change is on record. Ingest `nvidia-smi -q -x` from each node, "
            "or a `firmware` or `changes` table."
        )
        blocks.append(Paragraph(needs))
    in_use = Counter(version.component for version in review.versions if version.nodes)
    versions = [
        coverage_row(each)
        for each in review.versions
        if each.upgrades or (each.nodes and in_use[each.component] > 1)
    ]
    if versions:
        blocks.append(Table.of("Versions at the week's end, and the week's upgrades", versions))
    return Section("Rollouts", blocks)


def _row(decision: Decision) -> dict[str, Cell]:
    ratio = decision.ratio if decision.ratio and decision.ratio.candidate_gpu_hours else None
    return {
        "Rollout": compare.subject_name(decision.change.subject),
        "Decision": _outcome(decision),
        "Incidents on the new": cells.whole(ratio.candidate_events) if ratio else "",
        "On the old": cells.whole(ratio.baseline_events) if ratio else "",
        "Rate ratio": cells.rate(ratio.rate_ratio if ratio else None),
        "95% interval": cells.ratio_span(ratio.low, ratio.high) if ratio else "",
        "Why": decision.reason,
    }


def _outcome(decision: Decision) -> Word:
    word = _ACTIONS[decision.action]
    if decision.comparison is None:
        return word
    return replace(word, text=compare.outcome(decision.comparison).lower())


def _remarks(decision: Decision) -> list[str]:
    found = decision.comparison
    if found is None:
        return []
    facts = compare.facts(found)
    counts = {"Failed boots": found.boots.failed, "Roll-backs": found.reach.rolled_back}
    apart = [f"{name}: {facts[name]}." for name, count in counts.items() if count]
    return compare.remarks(found) + apart


def _notes(review: Review) -> list[str]:
    said = {note.message for note in review.doubts}
    notes = [
        f"{compare.subject_name(decision.change.subject)}: {' '.join(own)}"
        for decision in review.decisions
        if (own := _remarks(decision) + [each for each in decision.cautions if each not in said])
    ]
    if review.undecided_rollouts:
        notes.append(f"Left out: {wording.counted(review.undecided_rollouts, 'older rollout')}.")
    return [
        *notes,
        "The ratio is the new version's incident rate over the old one's, side by side; under 1 "
        "is better. `fleetgauge firmware compare` gives the detail.",
    ]
