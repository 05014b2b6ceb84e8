"""slurmctld.log: nodes that go down, drain and come back, and the jobs that they stop."""

import re
from collections.abc import Iterator

from fleetgauge.ingest import limits
from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.reader import Reader, Reading, Rows
from fleetgauge.ingest.readers.slurm_nodes import hosts
from fleetgauge.ingest.readers.slurm_nodes.states import node_state
from fleetgauge.ingest.tables.slurm_job_kills import TABLE as JOB_KILLS
from fleetgauge.ingest.tables.slurm_node_states import TABLE as NODE_STATES
from fleetgauge.ingest.text.content import Head
from fleetgauge.warehouse.sql_text import literal

_STAMP = r"^\[(\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[^\]]*)\]"
# slurmd.log has the same stamps, and none of these.
_OWN_WORDS = re.compile(
    r"slurmctld version|_slurm_rpc_|sched(?:/backfill)?: |_job_complete|update_node: |drain_nodes: "
    r"|setting DOWN|returned to service|on failed node|due to failure of node"
)
_OF_INTEREST = (
    "state set to|reason set to|setting DOWN|returned to service|unexpectedly rebooted"
    "|with reason:|failed node|failure of node|started on cluster|: Kill task failed"
    "|poor_performer_"
)
_RETURNED = "returned to service"
# A line's pattern, with the nodes as its first group; then SQL for its state and its reason.
_CHANGES = (
    (r"node (\S+) reason set to: ?(.*)", "null", "second"),
    (r"node (\S+) state set to (\S+)", "second", "null"),
    (r"Setting node (\S+) state to \S+ with reason: ?(.*)", "'DRAIN'", "second"),
    (r"Nodes? (\S+) not responding, (setting DOWN)", "'DOWN*'", "'Not responding'"),
    (r"Node (\S+) (unexpectedly rebooted)", "'DOWN'", "'Node unexpectedly rebooted'"),
    (r"on node\(s\)=(\S+): (Kill task failed)", "null", "second"),
    (rf"[Nn]ode (\S+) ({_RETURNED})", "second", "null"),
    # The reservation that `actions` advises keeps jobs off the node that it is named after.
    (r"Created reservation=poor_performer_(\S+)()", "'MAINT'", "'fleetgauge: reserve'"),
    (r"delete_reservation complete for poor_performer_(\S+)()", literal(_RETURNED), "null"),
)
_KILL = (
    r"(Killing|[Rr]equeue job|Removing) (?:failed node (\S+) from )?(?:JobId=|job_id )?"
    r"([0-9][0-9_+]*)(?:\(([0-9]+)\))?(?: (?:on failed node|due to failure of node) (\S+))?"
)
# Slurm logs a reason, and then at once the state that goes with it.
_REASON_LEAD = "interval 2 seconds"


def _detect(head: Head, options: ReadOptions) -> bool:
    is_stamped = any(re.match(_STAMP, line) for line in head.lines[:5])
    return is_stamped and _OWN_WORDS.search(head.text) is not None


def _read(reading: Reading) -> Iterator[Rows]:
    span = _span(reading)
    reading.db.execute(
        "create table noted as select source_line, line as source_text, "
        r"regexp_extract(line, '^\[([^\]]*)\]', 1) as stamp "
        f"from ({reading.lines_query()}) where regexp_matches(line, '{_OF_INTEREST}')"
    )
    if reading.copy.ends_mid_line:
        # Half a line can name another node: gpu1 for gpu12.
        cut = f"delete from noted where source_line = {reading.copy.line_count} returning 1"
        if reading.db.execute(cut).fetchall():
            reading.warn("its last line has no end and may be cut short, so it is left out")
    cluster = _cluster(reading)
    yield Rows(NODE_STATES, f"select {cluster}, {span}, * from ({_node_states(reading)})")
    yield Rows(JOB_KILLS, f"select {cluster}, * from ({_job_kills()})")


def _span(reading: Reading) -> str:
    """The log's first and last times. Between them, it would have shown any node going down."""
    stamp = re.compile(_STAMP, re.MULTILINE)
    first = stamp.search(reading.head.text)
    if not first:
        raise reading.refuse(
            "its lines don't start with a time such as [2026-03-01T14:30:00]; give the file that "
            "SlurmctldLogFile names, written with the default LogTimeFormat"
        )
    reading.has_local_times = not re.search(r"Z|[+-]\d\d:?\d\d$", first[1])
    with reading.copy.path.open("rb") as file:
        file.seek(max(reading.copy.path.stat().st_size - 2 * limits.LINE_BYTES, 0))
        tail = file.read().decode(errors="replace")
    # Rotated logs are often joined newest first.
    times = stamp.findall(reading.head.text) + stamp.findall(tail)
    return f"{literal(min(times))} as observed_from, {literal(max(times))} as observed_at"


def _cluster(reading: Reading) -> str:
    named = reading.db.execute(
        r"select distinct regexp_extract(source_text, 'slurmctld version \S+ started on cluster "
        r"([^\s(]+)', 1) as name from noted where name != ''"
    ).fetchall()
    if len(named) > 1:
        raise reading.refuse("it holds the logs of several clusters; give each its own file")
    own, stated = named[0][0] if named else None, reading.options.cluster
    if own and stated and own.lower() != stated.lower():
        reading.warn(
            f"it calls its cluster {own}, and goes to {stated} as --cluster says; exports with a "
            "Cluster column keep their own name, and won't join it"
        )
    return f"{literal(own) if own and not stated else 'null::varchar'} as cluster"


def _node_states(reading: Reading) -> str:
    each_change = " union all ".join(
        f"select source_line, source_text, stamp, hosts, {state}::varchar as state, "
        f"{reason}::varchar as reason, {rank} as rank from (select *, unnest(regexp_extract("
        f"source_text, {literal(pattern)}, ['hosts', 'second'])) from noted) where hosts != ''"
        for rank, (pattern, state, reason) in enumerate(_CHANGES)
    )
    # A reason may quote any other line.
    reading.db.execute(
        f"create table changes as from ({each_change}) "
        "qualify rank = min(rank) over (partition by source_line)"
    )
    expanded = hosts.expand_in_engine(reading, "changes", limits.HOSTS_PER_CONTROLLER_LOG)
    reading.db.execute(f"""
        create table node_changes as
        with by_node as (
            select *, try_cast(stamp as timestamp) as logged_at
            from changes inner join ({expanded}) using (hosts)
        )
        select source_line, source_text, stamp as started_at, node, problem,
            state is null as is_reason_alone,
            -- A new reason leaves the node in the state that it had.
            last_value(state ignore nulls) over in_order as state,
            coalesce(reason, case
                when lag(state) over in_order is null
                    and logged_at - lag(logged_at) over in_order <= {_REASON_LEAD}
                then lag(reason) over in_order
            end) as reason
        from by_node
        window in_order as (partition by node order by source_line)
        qualify not coalesce(
            by_node.state is null and lead(by_node.state) over in_order is not null
                and lead(logged_at) over in_order - logged_at <= {_REASON_LEAD},
            false
        )
    """)
    return f"""
        select source_line, source_text, started_at, node, 'log' as origin, state, reason,
            condition, is_dead, in_maintenance,
            coalesce(problem, case when condition is null
                then '''' || left(state, 40) || ''' is no node state of Slurm''s' end)
                as source_problem
        from node_changes left join {_conditions(reading)} using (state)
        where not is_reason_alone or condition in ('down', 'drained', 'draining')
    """


def _conditions(reading: Reading) -> str:
    states = reading.db.execute("select distinct state from changes where state is not null")
    rows = [(state, *_condition(state)) for (state,) in states.fetchall()]
    return reading.load(["state", "condition", "is_dead", "in_maintenance"], rows)


def _condition(state: str) -> tuple[object, ...]:
    if state == _RETURNED:
        return "returned", False, False
    # A node that was just resumed has yet to answer, but is no longer out.
    return node_state(state.rstrip("*") if node_state(state)[0] == "not_responding" else state)


def _job_kills() -> str:
    return f"""
        select source_line, source_text, stamp as occurred_at, job_id,
            coalesce(nullif(raw_id, ''), nullif(regexp_extract(job_id, '^[0-9]+$'), ''))
                as raw_job_id,
            removed || failed as node,
            case verb when 'Killing' then 'killed' when 'Removing' then 'shrunk' else 'requeued' end
                as action
        from (
            select *, unnest(regexp_extract(
                source_text, {literal(_KILL)}, ['verb', 'removed', 'job_id', 'raw_id', 'failed']
            ))
            from noted where not contains(source_text, 'reason set to')
        )
        where removed || failed != ''
    """


READER = Reader("slurmctld-log", _detect, _read)
