-- One row per fault, or piece of planned work, in Slurm's records of a node: its touching spans as one.
{% set longest_reboot_s, longest_silence_s = 4 * 3600, 3600 %}

with spans as (
    select *, case origin when 'event' then 1 when 'log' then 2 else 3 end as trust
    from {{ ref('int_slurm_spans') }}
),

events as (
    select * from spans where origin = 'event'
),

recorded as (
    select cluster, node, min(started_at) as recorded_from, {{ island_end() }} as recorded_to
    from ({{ with_islands('events', 'cluster, node') }}) as islands
    group by cluster, node, island
),

-- If sacctmgr has the outage, its times are used, and other records add only their reasons.
fitted as (
    select
        spans.cluster, spans.node, origin, trust, condition, is_dead, in_maintenance, reason, reason_is_cut,
        since, seen_at, known_out_until, is_certain, source_id, source_line,
        greatest(started_at, recorded_from) as started_at,
        case when recorded_from is null then ended_at else recorded_to end as ended_at,
        start_is_estimated and recorded_from is null as start_is_estimated,
        end_is_estimated and recorded_from is null as end_is_estimated
    from spans
    left join recorded on origin != 'event'
        and recorded.cluster = spans.cluster and recorded.node = spans.node
        and (coalesce(ended_at > recorded_from, true) or started_at >= recorded_from)
        and (coalesce(started_at < recorded_to, true) or ended_at = recorded_to)
    qualify row_number() over (
        partition by spans.cluster, spans.node, source_id, source_line order by recorded_from
    ) = 1
),

classed as (
    select
        islands.*,
        classes.failure_class != 'unattributed' as is_informative,
        classes.planned as reads_as_planned,
        -- Silence, reboots and software changes are all part of maintenance. Broken hardware is not.
        classes.failure_class not in ('unattributed', 'software')
            and lower(reason) not like 'node unexpectedly rebooted%' as blames_hardware,
        {{ advised_action('reason') }} as advice,
        row_number() over (
            partition by cluster, node, island, started_at
            order by reason is null, reason_is_cut, trust, since, source_id, source_line
        ) = 1 as is_best_at_its_time
    from ({{ with_islands('fitted', 'cluster, node') }}) as islands
    inner join {{ ref('int_cause_classes') }} as classes
        on classes.source_class = '' and classes.cause = coalesce(islands.reason, '')
),

-- Whatever is done to a node that was pulled on our advice is that repair. One that stays down
-- after our reset has failed.
advised as (
    select
        *,
        coalesce(
            bool_or(advice = 'reset') over so_far and (is_dead or lower(reason) like '%reboot issued%') and (
                {{ seconds_between('started_at', 'known_out_until') }}
                    > case when advice is null then {{ longest_silence_s }} else {{ longest_reboot_s }} end
                or (advice is null and ended_at is null and not reads_as_planned)
            ),
            false
        ) as stays_down,
        coalesce(bool_or(advice != 'reset') over so_far, false) as is_pulled
    from classed
    window so_far as (partition by cluster, node, island order by started_at)
),

judged as (
    select
        *,
        (blames_hardware or stays_down) and not is_pulled as names_hardware,
        is_pulled or (
            not stays_down
                and (reads_as_planned or ((in_maintenance or condition = 'maintenance') and not blames_hardware))
        ) as is_planned,
        min(started_at) over (partition by cluster, node, island) as outage_from
    from advised
),

-- Work on a node that has failed is its repair. Planned work turns into a fault only where a later
-- reason names hardware.
outages as (
    select
        cluster, node, island,
        {{ island_end() }} as outage_to,
        min(case
            when is_best_at_its_time and not is_planned and (started_at = outage_from or names_hardware)
            then started_at
        end) as fault_from
    from judged
    group by cluster, node, island
    having bool_or(is_certain)
),

parts as (
    select *, not coalesce(started_at >= fault_from, false) as planned
    from judged
    inner join outages using (cluster, node, island)
),

ranked as (
    select
        *,
        row_number() over (
            partition by cluster, node, island, planned
            order by started_at, trust, is_dead desc, start_is_estimated, source_id, source_line
        ) = 1 as opens,
        row_number() over (
            partition by cluster, node, island, planned
            order by (is_informative and names_hardware and not planned) desc, (is_informative and not planned) desc,
                reason is null, started_at, reason_is_cut, trust,
                since, reason, source_id, source_line
        ) = 1 as describes
    from parts
)

select
    cluster,
    node,
    min(started_at) as started_at,
    max(case when planned then coalesce(fault_from, outage_to) else outage_to end) as ended_at,
    planned,
    not bool_or(opens and is_dead) as is_drain,
    max(case when describes then reason end) as description,
    max(seen_at) as last_seen_at,
    min(trust) = 3 as is_from_snapshots,
    bool_or(opens and start_is_estimated) as start_is_estimated,
    coalesce(bool_or(end_is_estimated and ended_at = outage_to), false) as end_is_estimated,
    max(case when describes then source_id end) as source_id,
    max(case when describes then source_line end) as source_line
from ranked
group by cluster, node, island, planned
