-- One row per statement of Slurm's that a node was out, from when its last job left until it was
-- first seen back. Several may describe one outage.
with states as (
    select * from {{ ref('int_deduped_node_states') }}
),

held as (
    select nodes.cluster, nodes.node, attempts.started_at, attempts.ended_at
    from {{ ref('int_attempt_nodes') }} as nodes
    inner join {{ ref('int_job_attempts') }} as attempts using (attempt_id)
),

-- Snapshots repeat a reason and its time for as long as it is set; the last one counts.
claims as (
    select
        {{ stable_id(['source_id', 'source_line', 'cluster', 'node']) }} as claim_id,
        cluster, node, origin, condition, is_dead, in_maintenance, reason, reason_is_cut,
        coalesce(started_at, seen_at) as since,
        ended_at, seen_at, log_ends_at, source_id, source_line,
        max(case when condition = 'draining' and origin = 'snapshot' then seen_at end)
            over (partition by cluster, node, coalesce(started_at, seen_at)) as seen_draining_at
    from states
    where condition in ('down', 'drained', 'draining', 'unavailable', 'maintenance')
    qualify row_number() over (
        partition by cluster, node, origin, coalesce(started_at, seen_at), condition, reason
        order by seen_at desc, source_id, source_line
    ) = 1
    -- `sinfo -R` has no state, so a snapshot that has one is preferred.
    and (condition != 'unavailable' or not bool_or(condition != 'unavailable' and origin = 'snapshot')
        over (partition by cluster, node, coalesce(started_at, seen_at)))
),

-- A node runs thousands of jobs, so they are sorted in among its claims and not joined to each.
timeline as (
    select cluster, node, null as claim_id, started_at as since, started_at as seen_at, ended_at
    from held
    where exists (select 1 from claims where claims.cluster = held.cluster and claims.node = held.node)
    union all
    select cluster, node, claim_id, since, seen_at, null from claims where ended_at is null
),

jobs_around as (
    select
        claim_id,
        max(ended_at) over (partition by cluster, node order by since) as last_end_at,
        bool_or(claim_id is null and ended_at is null) over (partition by cluster, node order by since) as is_running,
        min(case when claim_id is null then seen_at end)
            over (partition by cluster, node order by seen_at desc, claim_id is null) as next_job_at
    from timeline
    qualify claim_id is not null
),

-- Only an event begins when the node is empty. The others give the time of the drain's order.
last_jobs as (
    select claim_id, case when last_end_at > since then last_end_at end as left_at, is_running
    from claims
    inner join jobs_around using (claim_id)
    where origin != 'event' and not is_dead
),

signs_of_return as (
    select cluster, node, origin as sign, condition, seen_at as back_at, null as reason, source_id, source_line
    from states
    where origin != 'event' and condition in ('idle', 'in_use', 'returned', 'powered_down', 'future')
    union all
    select cluster, node, 'event_end', null, ended_at, null, null, null
    from states where origin = 'event' and ended_at is not null
    union all
    -- A new event shows that the last had ended. The second between keeps the two apart.
    select cluster, node, 'next_event', null, {{ add_seconds('started_at', -1) }}, reason, null, null
    from states where origin = 'event'
    union all
    select distinct cluster, node, 'job', null, next_job_at, null, null, null
    from claims inner join jobs_around using (claim_id) where next_job_at is not null
),

returns as (
    select claims.claim_id, signs.back_at, signs.sign, signs.condition as back_as
    from claims
    inner join signs_of_return as signs using (cluster, node)
    where claims.ended_at is null and case signs.sign
        when 'log' then
            -- `returned to service` lifts a DOWN, but no drain except those that end with a reboot or a reservation.
            (
                signs.condition != 'returned' or claims.condition = 'down'
                or {{ advised_action('claims.reason') }} in ('reset', 'reserve')
            ) and case
                when claims.origin != 'log' then back_at >= {{ add_seconds('since', 1) }}
                when back_at = since then signs.source_id != claims.source_id or signs.source_line > claims.source_line
                else back_at > since
            end
        when 'event_end' then back_at > since
        when 'next_event' then case
            when claims.origin = 'event' then back_at >= since
            -- Unless it is this very outage: one seen at the time, or a drain with this reason.
            else {{ seconds_between('greatest(seen_at, log_ends_at)', 'back_at') }}
                > {{ var('fault_after_end_minutes') * 60 }}
                and (is_dead or coalesce(instr(signs.reason, claims.reason), 0) != 1)
        end
        else back_at > seen_at
    end
    qualify row_number() over (
        partition by claims.claim_id
        order by date_trunc('second', back_at), sign not in ('log', 'event_end'), back_at, sign, signs.condition
    ) = 1
),

spans as (
    select
        cluster, node, origin, condition, is_dead, in_maintenance, reason, reason_is_cut,
        date_trunc('second', greatest(since, left_at, case when origin = 'snapshot' then seen_draining_at end))
            as started_at,
        date_trunc('second', coalesce(ended_at, back_at)) as ended_at,
        since,
        seen_at,
        case
            when ended_at is not null or sign in ('log', 'event_end') then coalesce(ended_at, back_at)
            when back_at is null then greatest(seen_at, log_ends_at)
            else seen_at
        end as known_out_until,
        -- A drain that is lifted while its job runs took nothing out of service.
        condition != 'draining' or coalesce(left_at >= seen_at, false)
            or coalesce(sign = 'log' and back_as = 'idle', false) as is_certain,
        condition in ('draining', 'unavailable') and left_at is null as start_is_estimated,
        coalesce(sign not in ('log', 'event_end'), false) as end_is_estimated,
        source_id,
        source_line
    from claims
    left join last_jobs using (claim_id)
    left join returns using (claim_id)
    where not (condition in ('draining', 'unavailable') and coalesce(is_running, false) and back_at is null)
)

select * from spans where coalesce(ended_at >= started_at, true)
