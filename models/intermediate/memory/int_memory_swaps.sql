-- One row per swap of a GPU or of a host's memory. With no slot, it may have been any on the node.
{{ config(materialized='ephemeral') }}

with swaps as (
    select * from {{ ref('int_swaps') }}
)

select cluster, node, 'gpu' as memory, nullif(slot, 'unnamed') as slot, swapped_at from swaps
union
select cluster, node, 'host', null, swapped_at from swaps where replaces = 'node'
union
select cluster, node, 'host', null, repaired_at
from {{ ref('int_repairs') }}
where serial_out is distinct from serial_in
    and regexp_extract(part, 'dimm|ddr|camm|superchip|^(host |system )?(memory|ram)', 0) != ''
