-- One row per fault or piece of planned work that a file lists.
select
    cluster,
    node,
    switch,
    domain,
    rack,
    building,
    filesystem,
    started_at,
    ended_at,
    failure_class as source_class,
    description,
    gpu,
    planned,
    source_level,
    coalesce(end_is_unknown, false) as end_is_unknown,
    source_id,
    source_line
from {{ source('raw', 'faults') }}
