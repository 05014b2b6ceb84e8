-- One row per unit of hardware and stretch in which it was at risk of failing.
select
    spells.kind,
    spells.cluster,
    spells.unit,
    spells.node,
    spells.units::bigint as units,
    spells.born_at,
    spells.started_at,
    spells.ended_at,
    spells.fault_id is not null as failed,
    faults.failure_class,
    spells.fault_id,
    null::string as part,
    null::string as supplier,
    null::string as tier,
    null::string as building,
    spells.installed_at,
    spells.repeats_until
from {{ ref('int_unit_spells') }} as spells
left join {{ ref('int_recorded_faults') }} as faults on faults.fault_id = spells.fault_id

union all

select
    'part', cluster, unit, node, 1, born_at, started_at, ended_at, failed, null, null, part, supplier, null, null,
    born_at, null
from {{ ref('int_part_spells') }}

union all

select
    'link', cluster, unit, node, 1, null, started_at, ended_at, failed, null, null, null, null, tier, building, null,
    null
from {{ ref('int_link_spells') }}
