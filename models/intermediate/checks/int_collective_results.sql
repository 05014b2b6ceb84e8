-- One row per run of nccl-tests and line of results. A run with none has one row, with no size.
{{ config(meta={'published_as': 'fct_collective_results'}) }}

with placed as (
    select
        results.*,
        coalesce(sets.cluster, results.cluster, 'default') as known_cluster,
        sets.node_set_id,
        {{ stable_id(["'collective'", "coalesce(sets.cluster, results.cluster, 'default')", 'run_key']) }} as check_id
    from {{ ref('stg_raw_collective_results') }} as results
    left join {{ ref('int_check_sets') }} as sets
        on sets.host_list_key = results.host_list_key and sets.stated_cluster = coalesce(results.cluster, '')
),

-- A log that grew holds its earlier runs again. Keep the fullest copy, with the earliest time.
copies as (
    select check_id, source_id, min(min(started_at)) over (partition by check_id) as first_seen_at,
        row_number() over (
            partition by check_id
            order by count(size_bytes) desc, count(average_busbw_gb_s) desc, max(status) desc, min(test), source_id
        ) as preference
    from placed
    group by check_id, source_id
)

select
    placed.check_id,
    (row_number() over (partition by placed.check_id order by source_line))::bigint as result_no,
    known_cluster as cluster,
    node_set_id,
    test,
    first_seen_at as started_at,
    hosts,
    ranks,
    rank_groups,
    device,
    nccl_version,
    status,
    failure_kind,
    message,
    average_busbw_gb_s,
    size_bytes,
    data_type,
    redop,
    time_us,
    algbw_gb_s,
    busbw_gb_s,
    in_place_time_us,
    in_place_busbw_gb_s,
    wrong,
    placed.source_id,
    source_line
from placed
inner join copies on copies.check_id = placed.check_id and copies.source_id = placed.source_id and copies.preference = 1
