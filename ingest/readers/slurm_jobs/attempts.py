"""From sacct's fields, however they were found, to rows of the raw table `jobs`."""

from dataclasses import dataclass

from fleetgauge.ingest.cells.names import trimmed
from fleetgauge.ingest.reader import Reading, Rows
from fleetgauge.ingest.readers.slurm_jobs import fields, values
from fleetgauge.ingest.readers.slurm_jobs.clock import Clock
from fleetgauge.ingest.tables.jobs import NEVER_STARTED_STATES, OPEN_STATES
from fleetgauge.ingest.tables.jobs import TABLE as JOBS

_SHOWN_IN_REJECTS = ("jobid", "state", "submit", "start", "end", "nodelist", "alloctres")


@dataclass(frozen=True)
class Records:
    """Jobs and steps as text."""

    relation: str
    """It has `source_line`, `text`, `problem`, `remark`, and `c_NAME` for each of `names`."""
    names: frozenset[str]


def as_jobs(reading: Reading, records: Records, recorded_by: str) -> Rows:
    cells = _all_cells(records)
    clock = Clock(reading, cells)
    is_step = f"(problem is null and {fields.is_step('c_jobid')})"
    job = "split_part(c_jobid, '.', 1)"
    failed = f"{is_step} and {fields.step_failed('c_jobid', 'c_state', 'c_exitcode')}"
    cluster = f"coalesce(lower({trimmed('c_cluster')}), '')"
    # A step belongs to the last attempt of its job that began no later than it did.
    reading.db.execute(f"""
        create table failed_steps as
        with involved as materialized ({
        _typed(
            f'''select *, {job} as job, {failed} as is_failed, {is_step} as is_step from {cells}
                where {job} in (select {job} from {cells} where {failed})''',
            clock,
            f"source_line, job, is_failed, is_step, {cluster} as cluster, "
            "c_jobid, exit_signal, began_at, finished_at",
        )
    })
        select jobs.source_line, count(distinct steps.c_jobid) as failed_steps,
            arg_max(steps.exit_signal, (steps.finished_at, steps.exit_signal))
                filter (steps.exit_signal > 0) as step_signal,
            max(steps.finished_at) as step_failed_at
        from (from involved where is_failed) as steps
        asof join (from involved where not is_step and began_at is not null) as jobs
            on jobs.cluster = steps.cluster and jobs.job = steps.job
            and steps.began_at >= jobs.began_at
        where coalesce(steps.began_at <= jobs.finished_at, true)
        group by jobs.source_line
    """)
    attempts = _typed(f"from {cells} where not coalesce({is_step}, false)", clock, _job_columns())
    return Rows(
        JOBS,
        f"select attempts.*, '{recorded_by}' as recorded_by, failed_steps, step_signal, "
        f"{_exact('step_failed_at')} as step_failed_at "
        f"from ({attempts}) as attempts left join failed_steps using (source_line)",
    )


def _all_cells(records: Records) -> str:
    """Every field that is used, and null where it is absent or unset."""
    cell = {n: f"c_{n}" if n in records.names else "null::varchar" for n in fields.USED}
    for name, stand_in in (("jobid", "jobidraw"), ("nnodes", "allocnodes")):
        if name not in records.names:
            cell[name] = cell[stand_in]
    for name in fields.TIMES:
        cell[name] = f"if({cell[name]} in ('', 'Unknown', 'None', '0'), null, {cell[name]})"
    listed = ", ".join(f"{sql} as c_{name}" for name, sql in cell.items())
    return f"(select source_line, text, problem, remark, {listed} from {records.relation})"


def _typed(cells: str, clock: Clock, columns: str) -> str:
    steps = [
        f"""
        split_part(c_state, ' ', 1) as state_word,
        coalesce(try_cast(c_elapsedraw as int), {values.seconds("c_elapsed")}) as elapsed_s,
        {values.seconds("c_suspended")} as suspended_s,
        try_cast(split_part(c_exitcode, ':', 2) as int) as exit_signal,
        {values.untyped_gpus("c_alloctres")} as untyped_gpus
        """,
        "elapsed_s + coalesce(suspended_s, 0) as wall_s",
        *clock.steps(),
        # Before 23.02, a job cancelled while it waited is given a start, equal to its end.
        f"""
        state_word in {NEVER_STARTED_STATES} and coalesce(
            state_word = 'PENDING' or c_nodelist in ('None assigned', '(null)')
            or (nullif(c_nodelist, '') is null and nullif(c_alloctres, '') is null
                and coalesce(start_at = end_at, start_at is null and coalesce(wall_s, 0) = 0)),
            false) as never_ran
        """,
        f"""
        if(never_ran, null, coalesce(start_at, end_at - to_seconds(nullif(wall_s, 0)))) as began_at,
        case when state_word not in {OPEN_STATES}
            then coalesce(end_at, start_at + to_seconds(wall_s)) end as finished_at
        """,
    ]
    for step in steps:
        cells = f"select *, {step} from ({cells})"
    return f"select {columns} from ({cells})"


def _job_columns() -> str:
    shown = ", ".join(f"c_{name}" for name in _SHOWN_IN_REJECTS)
    return f"""
        source_line,
        coalesce(text, concat_ws('|', {shown})) as source_text,
        case
            when problem is not null then problem
            when try_cast(c_jobid as uinteger) is null
                and not regexp_full_match(c_jobid, '{fields.JOB_ID}')
                then concat('JobID ''', left(c_jobid, 60), ''' is not a job id')
            when time_problem is not null then time_problem
            when elapsed_s < 0 or (elapsed_s is null and coalesce(c_elapsedraw, c_elapsed) != '')
                then concat('Elapsed ''', left(coalesce(c_elapsedraw, c_elapsed), 60),
                    ''' is not a duration')
        end as source_problem,
        coalesce(remark, time_remark, if(contains(untyped_gpus, '.'),
            'sacct rounded the number of GPUs; export with --noconvert', null)) as source_remark,
        c_cluster as cluster,
        c_jobid as job_id,
        {_exact("submit_at")} as submitted_at,
        {_exact("began_at")} as started_at,
        {_exact("finished_at")} as ended_at,
        state_word as state,
        if(began_at is null, 0, {values.gpus("c_alloctres", "untyped_gpus")}) as gpus,
        c_nodelist as nodes,
        c_jobname as job_name,
        c_user as user_name,
        c_account as account,
        c_jobidraw as job_id_raw,
        c_partition as partition_name,
        c_qos as qos,
        {values.gpu_type("c_alloctres")} as gpu_type,
        try_cast(split_part(c_exitcode, ':', 1) as bigint) as exit_code,
        exit_signal,
        split_part(c_state, ' by ', 2) as cancelled_by,
        c_failednode as failed_node,
        try_cast(c_restarts as int) as restarts,
        elapsed_s,
        suspended_s,
        coalesce(try_cast(c_timelimitraw as int)::bigint * 60, {values.seconds("c_timelimit")})
            as time_limit_s,
        {values.count("c_nnodes")} as node_count,
        {values.array_tasks("c_jobid")} as array_tasks
    """


def _exact(utc: str) -> str:
    return f"make_timestamptz(epoch_us({utc}))"
