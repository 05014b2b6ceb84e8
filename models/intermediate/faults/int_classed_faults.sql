-- One row per fault or piece of planned work that a source lists, classed.
with classed as (
    select
        {{ stable_id(
            [
                'cluster', 'component', 'component_name', 'gpu', 'is_drain',
                'lower(coalesce(description, faults.source_class))'
            ],
            'started_at'
        ) }} as fault_id,
        cluster,
        component,
        component_name,
        gpu,
        started_at,
        -- With no length, it takes no exposure away, and is not open.
        case when end_is_unknown then started_at else ended_at end as ended_at,
        end_is_unknown,
        coalesce(faults.planned, classes.planned) as planned,
        is_drain,
        -- A source with levels has a taxonomy of its own, in which "GPU" takes in HBM errors.
        case when source_level is null then classes.failure_class else classes.matched_class end
            as failure_class,
        source_level,
        faults.source_class,
        description,
        source_id,
        source_line
    from {{ ref('int_listed_faults') }} as faults
    inner join {{ ref('int_cause_classes') }} as classes
        on classes.source_class = coalesce(faults.source_class, '')
        and classes.cause = coalesce(faults.description, '')
)

-- Two files may name one rack in two ways, which shows only once it is placed.
select *
from classed
qualify row_number() over (partition by fault_id order by ended_at desc nulls last, source_id, source_line) = 1
