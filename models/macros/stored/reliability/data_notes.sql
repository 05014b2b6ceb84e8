{# The rows of mart_data_notes for a period, with each one's days and the figures it puts in doubt. #}
{% macro stored_data_notes() %}
    with spans as (
        -- Renamed by position, since the parameters have the same names.
        from fct_doubts as doubts (cluster, note, first_day, after_last_day)
    ),

    concerned as (
        select
            cluster,
            note,
            min(first_day) as first_day,
            max(after_last_day) as after_last_day,
            bool_or(clouds_mtbi) as clouds_mtbi,
            bool_or(clouds_availability) as clouds_availability
        from spans
        where coalesce(after_last_day > from_day::date, true) and coalesce(first_day < to_day::date, true)
        group by all
    )

    select
        notes.*,
        first_day,
        after_last_day - 1 as last_day,
        coalesce(clouds_mtbi, false) as clouds_mtbi,
        coalesce(clouds_availability, false) as clouds_availability
    from mart_data_notes as notes
    left join concerned using (cluster, note)
    where coalesce(cluster = only_cluster::varchar, true)
        and (first_day is not null or not exists (from spans where spans.cluster = notes.cluster and spans.note = notes.note))
    order by cluster, note
{% endmacro %}
