-- One row per run of a test on one GPU, or on the node as a whole.
with results as (
    select
        {{ named_cluster('diagnostics') }} as cluster,
        names.node,
        diagnostics.gpu,
        diagnostics.test,
        diagnostics.started_at,
        case
            when diagnostics.status in ('pass', 'warn') then true
            when diagnostics.status = 'fail' then false
        end as passed,
        'node' as level,
        null::double as value,
        diagnostics.status,
        diagnostics.failure_kind,
        diagnostics.category,
        diagnostics.error_codes,
        diagnostics.message,
        diagnostics.source_id,
        diagnostics.source_line,
        {{ stable_id(
            ["'diagnostic'", named_cluster('diagnostics'), 'names.node', 'diagnostics.test'], 'diagnostics.started_at'
        ) }} as check_id,
        1::bigint as node_count,
        null::string as unit
    from {{ ref('stg_raw_diagnostics') }} as diagnostics
    {{ join_node_names('diagnostics') }}
    union all
    select
        members.cluster, members.node, runs.gpu, runs.test, runs.started_at, runs.passed, runs.level, runs.value,
        runs.status, runs.failure_kind, null, null, runs.message, runs.source_id, runs.source_line,
        runs.check_id, runs.node_count, runs.unit
    from {{ ref('fct_check_runs') }} as runs
    inner join (select distinct node_set_id, cluster, node from {{ ref('int_check_members') }}) as members
        on members.node_set_id = runs.node_set_id
)

select *
from results
-- The iterations of one run share its time, so keep the worst of them.
qualify row_number() over (
    partition by cluster, node, gpu, test, started_at
    order by passed nulls last, failure_kind nulls last, status desc, message nulls last, error_codes nulls last,
        category nulls last, check_id, source_id, source_line
) = 1
