-- One row per cluster and day on which it had GPUs up or held, with what its NVLink domains left unused.
{{ config(meta={
    'partitioned_by': 'day',
    'partition_inputs': {
        'int_exposure': {'start': 'started_at', 'end': 'ended_at'},
        'int_node_slices': {'through': 'int_exposure', 'column': 'node'},
    },
}) }}
{% set hours = hours_within('spans', 'day::timestamp', add_days('day', 1) ~ '::timestamp') %}
{% set levels = ['healthy', 'idle', 'unplaced', 'out_of_service'] %}

-- Sorting is the costly part. Nodes of a domain that ran the same jobs are sorted as one, with a weight.
with alike as (
    select slices.cluster, domain, slice_gpus, min(slices.node) as node, count(*) as stands_for
    from {{ ref('int_node_slices') }} as slices
    inner join (
        select cluster, node, {{ sum_of_hashes('kind, started_at, ended_at, gpus') }} as spanned
        from {{ ref('int_exposure') }}
        group by cluster, node
    ) as hashed on hashed.cluster = slices.cluster and hashed.node is not distinct from slices.node
    group by slices.cluster, domain, slice_gpus, spanned, slices.node is null
),

-- Small numbers stand in for names while the spans are sorted.
nodes as (
    select
        *,
        row_number() over (order by cluster, node)::int as node_no,
        dense_rank() over (order by cluster, domain, slice_gpus)::int as domain_no
    from alike
),

node_changes as (
    select
        node_no,
        domain_no,
        nodes.node is null as is_unplaced,
        case when sign = 1 then started_at else ended_at end as changed_at,
        sign * stands_for * case kind when 'installed' then gpus when 'down' then -gpus else 0 end as healthy,
        sign * stands_for * case when kind in ('allocated', 'standby') then gpus else 0 end as held
    from {{ ref('int_exposure') }} as spans
    inner join nodes on nodes.cluster = spans.cluster and nodes.node is not distinct from spans.node
    cross join (select 1 as sign union all select -1) as ends
),

-- Node by node, as a job on a drained node must not cancel out an idle neighbour. The changes of one
-- moment add up to the same in any order.
node_levels as (
    select *, sum(healthy - held) over (partition by node_no order by changed_at rows unbounded preceding) as free
    from node_changes
),

node_steps as (
    select *, greatest(free, 0) - greatest(free - healthy + held, 0) as idle from node_levels
),

domain_changes as (
    select
        domain_no,
        changed_at,
        sum(healthy) as healthy,
        sum(idle) as idle,
        sum(case when is_unplaced then held else 0 end) as unplaced,
        sum(case when is_unplaced then 0 else idle - healthy + held end) as out_of_service
    from node_steps
    group by domain_no, changed_at
),

-- Equal shares of a job's GPUs can be fractions, whose running sum drifts.
stretches as (
    select
        domain_no,
        changed_at as started_at,
        lead(changed_at) over by_time as ended_at
        {%- for level in levels %},
        round(sum({{ level }}) over by_time, 4) as {{ level }}_gpus
        {%- endfor %}
    from domain_changes
    window by_time as (partition by domain_no order by changed_at)
),

spans as (
    select *, {{ each_day('started_at::date', add_days(day_ceiling('ended_at'), -1)) }} as day
    from stretches
    where ended_at is not null and greatest({{ levels | join('_gpus, ') }}_gpus) > 0
)

select
    cluster,
    day,
    sum(out_of_service_gpus * {{ hours }}) as out_of_service_gpu_hours,
    sum(idle_gpus % slice_gpus * {{ hours }}) as stranded_gpu_hours,
    sum(case when slice_gpus is not null then healthy_gpus * {{ hours }} end) as sliced_gpu_hours,
    -- Beside a job that lists no nodes, nothing says which GPUs were the idle ones.
    max(unplaced_gpus) = 0 as is_placed
from spans
inner join (select distinct domain_no, cluster, slice_gpus from nodes) as domains using (domain_no)
group by cluster, day
