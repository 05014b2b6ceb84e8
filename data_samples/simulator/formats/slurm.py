"""What `sacct` and `sacctmgr show event` would print at the simulation's end, and topology.conf."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from fleetgauge.data_samples.simulator.clock import MINUTE, slurm_time
from fleetgauge.data_samples.simulator.formats.hostlist import host_list
from fleetgauge.data_samples.simulator.history import Attempt, History, Outage, Reason
from fleetgauge.data_samples.simulator.records import Records
from fleetgauge.data_samples.simulator.workload import LONGEST_JOB_S

_SACCT_HEADER = (
    "Cluster|JobID|JobIDRaw|User|Account|Partition|State|ExitCode|Submit|Start|End|ElapsedRaw|"
    "TimelimitRaw|NNodes|NodeList|AllocTRES|FailedNode|Restarts|JobName"
)
_EXIT_CODES = {"FAILED": "1:0", "OUT_OF_MEMORY": "0:125", "CANCELLED": "0:15"}
_RAW_STATES = {"DOWN*": 2049, "DRAIN": 514, "DRAIN*": 2561}


def sacct_lines(records: Records) -> Iterator[str]:
    yield _SACCT_HEADER
    for attempt in records.history.attempts:
        routine = records.routines.get(attempt)
        name = routine.name if routine else attempt.submission.run.name
        yield from _attempt_lines(records.history, attempt, name)


def _attempt_lines(history: History, attempt: Attempt, name: str) -> Iterator[str]:
    """Steps are left out, but for those that failed."""
    submission, run, state = attempt.submission, attempt.submission.run, attempt.recorded_state
    cluster, job_id = history.cluster, submission.job_id
    elapsed_s = (attempt.ended_at or history.ends_at) - attempt.started_at
    limit_minutes = (elapsed_s if state == "TIMEOUT" else 2 * LONGEST_JOB_S) // MINUTE
    start = slurm_time(attempt.started_at)
    times = f"{start}|{slurm_time(attempt.ended_at)}|{elapsed_s}"
    held = (
        f"{run.node_count}|{host_list(cluster, attempt.node_ids)}|"
        f"cpu={run.node_count * 144},gres/gpu={attempt.gpus},node={run.node_count}"
    )
    shown_state = f"CANCELLED by {1000 + int(run.user[-3:])}" if state == "CANCELLED" else state
    yield (
        f"{cluster.name}|{job_id}|{job_id}|{run.user}|{run.account}|train|{shown_state}|"
        f"{_EXIT_CODES.get(state, '0:0')}|{slurm_time(submission.submitted_at)}|{times}|"
        f"{limit_minutes}|{held}|{attempt.failed_node}|{submission.attempt - 1}|{name}"
    )
    if attempt.state == "FAILED":
        yield (
            f"{cluster.name}|{job_id}.0|{job_id}.0||{run.account}||FAILED|1:0|{start}|{times}||"
            f"{held}|||torchrun"
        )


def event_lines(records: Records) -> Iterator[str]:
    history = records.history
    yield "Cluster|NodeName|TimeStart|TimeEnd|State|StateRaw|User|Reason"
    listed = sorted((each for each in history.outages if each.reasons), key=_node_id)
    for node_id, outages in groupby(listed, _node_id):
        node = history.cluster.nodes[node_id]
        leaves_at = node.in_service_to or history.ends_at
        for start, end, reason in _states(list(outages)):
            if start < leaves_at:
                yield (
                    f"{history.cluster.name}|{node.name}|{slurm_time(start)}|"
                    f"{slurm_time(history.if_past(min(end, leaves_at)))}|{reason.state}|"
                    f"{_RAW_STATES[reason.state]}|{reason.user}|{reason.text}"
                )


def _node_id(outage: Outage) -> int:
    return outage.node_id


def _states(outages: Sequence[Outage]) -> Iterator[tuple[int, int, Reason]]:
    """A node has one reason at a time: the newest of those whose outages are still open."""
    given = [(reason, outage.ended_at) for outage in outages for reason in outage.reasons]
    edges = sorted({at for reason, until in given for at in (reason.at, until)})

    def current(span: tuple[int, int]) -> Reason | None:
        open_ = (reason for reason, until in given if reason.at <= span[0] < until)
        return max(open_, key=lambda reason: reason.at, default=None)

    for reason, grouped in groupby(pairwise(edges), current):
        if reason:
            spans = list(grouped)
            yield spans[0][0], spans[-1][1], reason


def topology_lines(records: Records) -> Iterator[str]:
    cluster = records.history.cluster
    yield f"# The simulated cluster {cluster.name}."
    if cluster.platform.rack_is_domain:
        for rack in cluster.racks:
            yield f"BlockName={rack.name} Nodes={host_list(cluster, rack.node_ids)}"
        yield f"BlockSizes={cluster.platform.nodes_per_rack}"
        return
    leaves = cluster.node_ids_by_switch()
    for leaf, node_ids in leaves.items():
        yield f"SwitchName={leaf} Nodes={host_list(cluster, node_ids)}"
    yield f"SwitchName={cluster.spine} Switches={','.join(leaves)}"
