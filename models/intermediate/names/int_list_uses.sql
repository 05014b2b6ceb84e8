-- One row per host list, cluster stated beside it and raw table, with one of the files that hold its nodes.
{% for table in ['jobs', 'changes', 'validations', 'collective_results'] %}
select md5(nodes) as host_list_key, cluster, '{{ table }}' as mentioned_in, min(source_id) as source_id
from {{ ref('stg_raw_' ~ table) }}
where nodes is not null
group by nodes, cluster
{{ 'union all' if not loop.last }}
{% endfor %}
