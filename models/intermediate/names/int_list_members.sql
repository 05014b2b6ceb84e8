-- One row per host list and name in it.
{{ config(meta={
    'partitioned_by': 'host_list_key',
    'partition_inputs': {
        'int_list_uses': 'host_list_key',
        'host_lists': {'through': 'int_list_uses', 'column': 'source_id'},
    },
}) }}

select distinct host_list_key, node
from {{ ref('stg_raw_host_lists') }}
inner join {{ ref('int_list_uses') }} using (host_list_key, source_id)
