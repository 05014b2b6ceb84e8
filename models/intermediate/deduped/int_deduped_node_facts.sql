-- One row per node and attribute, with the value last seen.
-- What a scheduler or a topology states wins over what a GPU tool saw. Of the counts of GPUs that
-- tools saw the highest is kept, since a lost GPU is still installed.
with facts as (
    select
        {{ named_cluster('node_facts') }} as cluster,
        names.node,
        node_facts.attribute,
        node_facts.value,
        node_facts.is_observed,
        coalesce(node_facts.observed_at, sources.exported_at) as exported_at,
        node_facts.source_id,
        node_facts.source_line
    from {{ ref('stg_raw_node_facts') }} as node_facts
    inner join {{ ref('stg_raw_sources') }} as sources using (source_id)
    {{ join_node_names('node_facts') }}
)

select *
from facts
qualify row_number() over (
    partition by cluster, node, attribute
    order by
        is_observed,
        case when is_observed and attribute = 'gpus' then try_cast(value as bigint) end desc nulls last,
        {{ newest_first('facts') }},
        value
) = 1
