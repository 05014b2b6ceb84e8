"""Benchmarks, link probes and validations in words."""

from fleetgauge.analytics.performance.checks import Checks
from fleetgauge.app.wording import counted

NOTHING = (
    "No checks found. Ingest nccl-tests output, `dcgmi diag -j`, or a validations or "
    "link_probes table."
)
_JUDGED = ("failing", "slow", "slow tail", "suspect", "explained", "normal")
_WHY_NOT = {
    "too few peers": "too few peers ran the like (the setting peer_min_count)",
    "peers disagree": "their peers differ too much to give a baseline",
    "not comparable": "the collective, or which way is better, is not known",
}


def is_empty(found: Checks) -> bool:
    runs = found.benchmarks
    return not any(
        (
            runs.tests,
            runs.by_verdict,
            found.probes.by_verdict,
            found.escapes,
            found.cover.requirements,
        )
    )


def answer(found: Checks) -> str:
    """The sentences to read first."""
    if is_empty(found):
        return NOTHING
    return " ".join(filter(None, (_nodes(found), _links(found), _due(found)))) or (
        "The checks on record judge no node."
    )


def _nodes(found: Checks) -> str:
    count = found.benchmarks.by_verdict
    judged = sum(count.get(verdict, 0) for verdict in _JUDGED)
    if not judged:
        return "No benchmark has a baseline yet." if found.benchmarks.tests else ""
    named = {"failing": "failing", "slow": "slow", "slow tail": "slow in the tail"}
    parts = [f"{count[v]:,} {words}" for v, words in named.items() if v in count]
    parts += [f"{count['suspect']:,} suspect"] if "suspect" in count else []
    return f"Of {counted(judged, 'node')} judged by tests: {', '.join(parts) or 'none slow'}."


def _links(found: Checks) -> str:
    count = found.probes.by_verdict
    if not (judged := sum(count.get(verdict, 0) for verdict in _JUDGED)):
        return "No probed link has a baseline yet." if count else ""
    text = f"Of {counted(judged, 'probed link')}: {count.get('slow', 0):,} slow"
    if found.probes.tails_not_judged < sum(count.values()):
        text += f", {count.get('slow tail', 0):,} slow in the tail"
    return f"{text}."


def _due(found: Checks) -> str:
    due = found.cover.nodes_due
    return "" if due is None else f"{counted(due, 'node')} due for a check."


def caveats(found: Checks) -> list[str]:
    """What was not looked at, so that a short list doesn't pass for a healthy fleet."""
    if is_empty(found):
        return []
    sentences = [
        f"{counted(count[verdict], noun)} not judged: {why}."
        for noun, count in (
            ("node", found.benchmarks.by_verdict),
            ("probed link", found.probes.by_verdict),
        )
        for verdict, why in _WHY_NOT.items()
        if verdict in count
    ]
    if no_tail := found.probes.tails_not_judged:
        sentences.append(
            f"The P99 of {counted(no_tail, 'probed link')} is not judged: it needs more samples "
            "(the setting tail_min_samples), and peers that have them and agree."
        )
    if not found.probes.by_verdict:
        sentences.append("Without a link_probes table, slow links can't be found.")
    if names := ", ".join(found.cover.clusters_unchecked):
        sentences.append(
            f"With no node, rack or multi-rack check on record for {names}, what is overdue there "
            "is not known. Ingest a validations table."
        )
    sentences += [
        f"Cluster {each.cluster} has no {each.requirement} pass in the last {each.due_days:g} days "
        "of its records. If checks did run, export them again."
        for each in found.cover.requirements
        if each.overdue and not each.current
    ]
    unwatched = {e.cluster for e in found.escapes if e.passes} - {
        e.cluster for e in found.escapes if e.escapes is not None
    }
    if names := ", ".join(sorted(unwatched)):
        sentences.append(
            f"Escapes are not known for {names}: that needs an inventory, and faults or node "
            "events from the days after the checks."
        )
    return sentences
