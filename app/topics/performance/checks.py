"""What do tests say is slow, which checks are due, and which faults get past them?"""

from collections.abc import Iterator, Sequence

from fleetgauge.analytics import Scope
from fleetgauge.analytics.performance.checks import Checks, checks
from fleetgauge.app.document.blocks import Block, Caveat, Chart, Paragraph, Verdict
from fleetgauge.app.topics.performance import Summary, charts, check_tables
from fleetgauge.app.wording import counted
from fleetgauge.warehouse import Warehouse

_FLAGGED = ("failing", "slow", "slow tail", "suspect")
_JUDGED = (*_FLAGGED, "explained", "normal")
_WHY_NOT = {
    "too few peers": "too few peers ran the like (the setting peer_min_count)",
    "peers disagree": "their peers differ too much to give a baseline",
    "not comparable": "the collective, or which way is better, is not known",
}


def blocks(
    found: Checks, limit: int | None, speeds: Sequence[dict[str, object]] = ()
) -> Iterator[Block]:
    """`found` was loaded with `limit`. `speeds`, from `speed_ratios`, are for the chart."""
    yield Verdict(_answer(found))
    if is_empty(found):
        return
    note = "The period limits the runs and escapes. The rest is as of the newest records."
    yield Paragraph(note, "note")
    yield from map(Caveat, _caveats(found))
    if speeds:
        yield Chart("", lambda: charts.benchmark_speeds(speeds))
    yield from check_tables.tables(found, limit)


def summary(warehouse: Warehouse, scope: Scope) -> Summary:
    found = checks(warehouse, scope, limit=0)
    return _answer(found), {
        "nodes": found.benchmarks.by_verdict,
        "links": found.probes.by_verdict,
        "nodes_due": found.cover.nodes_due,
        "escapes": found.escapes,
    }


def is_empty(found: Checks) -> bool:
    verdicts = found.benchmarks.by_verdict or found.probes.by_verdict
    return not (verdicts or found.benchmarks.tests or found.escapes or found.cover.requirements)


def _answer(found: Checks) -> str:
    if is_empty(found):
        return (
            "No checks found. Ingest nccl-tests output, `dcgmi diag -j`, or a validations or "
            "link_probes table."
        )
    parts = [_nodes(found), _links(found)]
    if found.cover.nodes_due is not None:
        parts.append(f"{counted(found.cover.nodes_due, 'node')} due for a check.")
    return " ".join(filter(None, parts)) or "The checks on record judge no node."


def _nodes(found: Checks) -> str:
    count = found.benchmarks.by_verdict
    judged = sum(count.get(verdict, 0) for verdict in _JUDGED)
    if not judged:
        return "No benchmark has a baseline yet." if found.benchmarks.tests else ""
    parts = [f"{count[v]:,} {v.replace('tail', 'in the tail')}" for v in _FLAGGED if v in count]
    return f"Of {counted(judged, 'node')} judged by tests: {', '.join(parts) or 'none slow'}."


def _links(found: Checks) -> str:
    count = found.probes.by_verdict
    if not (judged := sum(count.get(verdict, 0) for verdict in _JUDGED)):
        return "No probed link has a baseline yet." if count else ""
    text = f"Of {counted(judged, 'probed link')}: {count.get('slow', 0):,} slow"
    if found.probes.tails_not_judged < sum(count.values()):
        text += f", {count.get('slow tail', 0):,} slow in the tail"
    return f"{text}."


def _caveats(found: Checks) -> Iterator[str]:
    """What was not looked at, so that a short list doesn't pass for a healthy fleet."""
    nodes, links = found.benchmarks.by_verdict, found.probes.by_verdict
    for noun, count in (("node", nodes), ("probed link", links)):
        for verdict, why in _WHY_NOT.items():
            if verdict in count:
                yield f"{counted(count[verdict], noun)} not judged: {why}."
    if no_tail := found.probes.tails_not_judged:
        yield (
            f"The P99 of {counted(no_tail, 'probed link')} is not judged: it needs more samples "
            "(the setting tail_min_samples), and peers that have them and agree."
        )
    if not links:
        yield "Without a link_probes table, slow links can't be found."
    if names := ", ".join(found.cover.clusters_unchecked):
        yield (
            f"With no node, rack or multi-rack check on record for {names}, what is overdue there "
            "is not known. Ingest a validations table."
        )
    for each in found.cover.requirements:
        if each.overdue and not each.current:
            yield (
                f"Cluster {each.cluster} has no {each.requirement} pass in the last "
                f"{each.due_days:g} days of its records. If checks did run, export them again."
            )
    watched = {each.cluster for each in found.escapes if each.escapes is not None}
    unwatched = {each.cluster for each in found.escapes if each.passes} - watched
    if names := ", ".join(sorted(unwatched)):
        yield (
            f"Escapes are not known for {names}: that needs an inventory, and faults or node "
            "events from the days after the checks."
        )
