"""The stragglers and the stutters that were planted, for truth.json."""

from collections.abc import Iterator, Sequence

from fleetgauge.data_samples.simulator.clock import timestamp
from fleetgauge.data_samples.simulator.pace import Slowdown
from fleetgauge.data_samples.simulator.records import Records


def stragglers(fleet: Sequence[Records]) -> Iterator[dict[str, object]]:
    """Of the `attempts` that each slowed, the recurring ones have a step log and like jobs."""
    for records in fleet:
        history = records.history
        for slowdown in (each for each in records.pace.slowdowns if each.cause == "straggler"):
            slowed = [each for each in history.attempts if slowdown in records.pace.met_by(each)]
            yield {
                "cluster": history.cluster.name,
                "node": history.cluster.nodes[slowdown.node_ids[0]].name,
                "factor": slowdown.factor,
                "started_at": timestamp(slowdown.started_at),
                "ended_at": timestamp(history.if_past(slowdown.ended_at)) or None,
                "attempts": len(slowed),
                "recurring_attempts": sum(each in records.routines for each in slowed),
                "twins": _twins(records, slowdown),
            }


def _twins(records: Records, slowdown: Slowdown) -> int:
    """Other nodes that ran just the same recurring jobs meanwhile, which no job speed can clear."""
    meanwhile = [
        set(each.node_ids)
        for each in records.routines
        if slowdown.started_at <= (each.started_at + (each.ended_at or 0)) / 2 < slowdown.ended_at
    ]
    held = [nodes for nodes in meanwhile if slowdown.node_ids[0] in nodes]
    others = [nodes for nodes in meanwhile if slowdown.node_ids[0] not in nodes]
    return len(set.intersection(*held).difference(*others)) - 1 if held else 0


def stutters(fleet: Sequence[Records]) -> Iterator[dict[str, object]]:
    for records in fleet:
        for routine in records.routines.values():
            if routine.stutters:
                job_id = routine.attempt.submission.job_id
                yield {"cluster": records.history.cluster.name, "job_id": str(job_id)}
