-- One row per run of nccl-tests or row of validations, with the one value by which it is compared.
{% set latency_below_bytes = 1048576 %}

with sets as (
    select distinct node_set_id, cluster, node_count, nodes, platform, domains, fabric, level
    from {{ ref('int_check_sets') }}
),

collectives as (
    select
        results.*,
        sets.nodes,
        coalesce(sets.node_count, results.hosts) as node_count,
        coalesce(sets.platform, results.device) as platform,
        sets.domains,
        coalesce(sets.fabric, case when results.hosts = 1 then 'node' else 'network' end) as fabric,
        coalesce(sets.level, case when results.hosts = 1 then 'node' else 'multi_node' end) as level,
        {{ stable_id(['results.cluster', 'coalesce(sets.platform, results.device)', 'test', 'ranks', 'rank_groups',
            'hosts',
            'sets.domains', 'size_bytes', 'data_type', 'redop']) }} as peer_key
    from {{ ref('int_collective_results') }} as results
    left join sets on sets.node_set_id = results.node_set_id
),

-- An average over sizes depends on the sweep, so a run is judged at its largest size that has peers.
shared_sizes as (
    select peer_key, count(distinct coalesce(node_set_id, check_id)) > {{ var('peer_min_count') }} as has_peers
    from collectives
    group by peer_key
),

largest as (
    select collectives.*
    from collectives
    inner join shared_sizes on shared_sizes.peer_key = collectives.peer_key
    qualify row_number() over (partition by check_id order by has_peers desc, size_bytes desc nulls last, result_no) = 1
),

listed as (
    select
        sets.*,
        rows_given.gpu,
        min(rows_given.test) over (partition by lower(rows_given.test)) as test,
        rows_given.started_at,
        rows_given.status,
        rows_given.value,
        rows_given.unit,
        rows_given.better,
        rows_given.message,
        rows_given.source_id,
        rows_given.source_line,
        case
            when rows_given.level in ('node', 'pair', 'rack', 'multi_rack') then rows_given.level
            else sets.level
        end as stated_level,
        {{ stable_id(
            ["'validation'", 'sets.node_set_id', 'rows_given.gpu', 'lower(rows_given.test)', 'rows_given.unit'],
            'rows_given.started_at'
        ) }} as check_id
    from {{ ref('stg_raw_validations') }} as rows_given
    inner join {{ ref('int_check_sets') }} as sets
        on sets.host_list_key = rows_given.host_list_key and sets.stated_cluster = coalesce(rows_given.cluster, '')
    qualify row_number() over (
        partition by sets.node_set_id, rows_given.gpu, lower(rows_given.test), rows_given.unit, rows_given.started_at
        order by case rows_given.status when 'fail' then 0 when 'warn' then 1 when 'pass' then 2 else 3 end,
            rows_given.status,
            rows_given.value nulls last, rows_given.level nulls last, rows_given.source_id, rows_given.source_line
    ) = 1
)

select
    check_id, cluster, platform, 'nccl-tests' as tool, test, started_at, level, fabric, node_set_id, nodes, node_count,
    null::string as gpu, ranks, size_bytes, status, failure_kind, message,
    -- Two decimals of GB/s are too coarse for a small message, so its latency is used.
    case when size_bytes < {{ latency_below_bytes }} then time_us else busbw_gb_s end as value,
    case when size_bytes < {{ latency_below_bytes }} then 'us' when size_bytes is not null then 'GB/s' end as unit,
    case when test != 'unnamed collective' then size_bytes >= {{ latency_below_bytes }} end as is_higher_better,
    average_busbw_gb_s, peer_key, source_id, source_line
from largest

union all

select
    check_id, cluster, platform, 'validations', test, started_at, stated_level, fabric, node_set_id, nodes, node_count,
    gpu, null, null, status, case when status = 'fail' then 'hardware' end, message, value, unit,
    case
        when better is not null then better = 'higher'
        when regexp_extract(lower(unit), '^([nuµμm]?s(ec|econds)?|min|minutes|h|hours|cycles)(/[a-z]+)?$', 0) != ''
            then false
        when regexp_extract(lower(unit), '(/s|/sec|bps|ops)(/gpu)?$', 0) != '' then true
        when unit is not null then null
        when regexp_extract(lower(test), 'latency|duration|(^|[^a-z])time', 0) != '' then false
        when regexp_extract(lower(test), 'bandwidth|busbw|(^|[^a-z])bw|flops|throughput', 0) != '' then true
    end,
    null,
    {{ stable_id(
        ['cluster', 'platform', 'test', 'stated_level', 'node_count', 'domains', 'unit', 'better', 'gpu is null']
    ) }},
    source_id, source_line
from listed
