-- One row per time that a node, or all of its GPUs at once, was replaced under the same name.
select cluster, node, swapped_at
from {{ ref('int_swaps') }}
left join {{ ref('dim_nodes') }} using (cluster, node)
group by cluster, node, swapped_at
having bool_or(replaces != 'gpu') or count(distinct slot) >= max(gpus)
