-- One row per period in which a measured attempt had a steady number of data-parallel replicas.
with events as (
    select
        attempt_no,
        began_us as from_us,
        event,
        replicas,
        case event when 'replica_lost' then -1 when 'replica_joined' then 1 else 0 end as change
    from {{ ref('int_ledger_events') }}
    where event like 'replica%' or (event = 'step' and replicas is not null)
),

sizes as (
    select
        attempt_no,
        max(case when change < 0 then replicas + 1 else replicas end) as all_replicas,
        bool_or(change != 0) as has_changes
    from events
    group by attempt_no
),

-- The counts on steps serve only where no event tells of the changes.
numbered as (
    select *, row_number() over in_time as position, count(replicas) over in_time as stated
    from events
    inner join sizes using (attempt_no)
    where all_replicas > 0 and (change != 0 or not has_changes)
    window in_time as (partition by attempt_no order by from_us, change, replicas nulls last rows unbounded preceding)
),

-- An event with no count moves the last stated one by one replica.
counted as (
    select
        attempt_no,
        position,
        from_us,
        all_replicas,
        least(greatest(
            coalesce(max(replicas) over since_stated, all_replicas)
                + sum(case when replicas is null then change else 0 end) over since_stated,
            0
        ), all_replicas) as replicas
    from numbered
    window since_stated as (partition by attempt_no, stated order by position)
)

select attempt_no, run_id, attempt_id, position as period, compared.from_us, all_replicas, replicas, replicas_before
from (
    select
        *,
        coalesce(lag(replicas) over (partition by attempt_no order by position), all_replicas) as replicas_before
    from counted
) as compared
inner join {{ ref('int_numbered_attempts') }} using (attempt_no)
where replicas != replicas_before
