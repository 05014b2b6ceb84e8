-- One row per repair of one part on one node.
{{ config(meta={'published_as': 'fct_repairs'}) }}

with repairs as (
    select
        *,
        ' ' || {{ words_of("coalesce(reason, '')") }} || ' ' as words,
        {{ stable_id(["'repair'", 'cluster', 'node', 'part', 'serial_out'], 'repaired_at') }} as repair_id,
        -- A sheet that gives only the day may put a repair before that day's fault.
        case when repaired_at = date_trunc('day', repaired_at) then {{ add_seconds('repaired_at', 86399) }}
            else repaired_at end as latest_at
    from {{ ref('int_deduped_repairs') }}
),

failures as (
    select *, lead(failed_at) over (partition by cluster, node order by failed_at) as next_failed_at
    from {{ ref('int_node_failures') }}
    where component = 'node'
)

select
    repair_id, repairs.cluster, repairs.node, part, repaired_at, serial_out, serial_in, reason, validated_at,
    released_at, supplier, rma, outcome, source_id, source_line, failures.fault_id,
    -- Words that mean planned work are checked first, as a recall's reason often names the defect that it is for.
    case
        when {{ has_any_word('words', ['planned', 'scheduled', 'prevent', 'pre empt', 'preempt', 'proactive',
            'pro active', 'upgrade', 'recall',
            'campaign', 'retrofit', 'rework', 'refresh', 'field change', 'field notice', 'fco ', 'eco ', 'ecn ',
            'end of life', 'eol ']) }}
            and not {{ has_any_word(
                'words', ['not planned', 'not scheduled', 'after ', 'during ', 'failed upgrade', 'upgrade failed']
            ) }}
            then true
        when failures.fault_id is not null
            or {{ has_any_word(
                'words',
                ['fail', 'fault', 'error', 'dead', 'broken', 'defect', 'unplanned', 'unscheduled', 'xid', 'ecc ']
            ) }}
            then false
    end as planned
from repairs
left join failures on failures.cluster = repairs.cluster and failures.node = repairs.node
    and failures.failed_at <= repairs.latest_at
    and coalesce(repairs.latest_at < failures.next_failed_at, true)
    -- Logs don't show when a node came back, so a repair may come long after such a fault's end.
    and coalesce(
        {{ seconds_between('failures.ended_at', 'repairs.repaired_at') }}
            <= case
                when failures.is_listed and not failures.end_is_unknown then 86400
                else {{ var('repair_match_days') }} * 86400
            end,
        true
    )
