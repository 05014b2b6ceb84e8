{#
    For each row of `jobs`, its job_key and that of the first job of its chain. A job continues the
    previous one in its partition, unless they overlap, the pause is too long, they save to different
    folders, or an earlier job ended later than the previous one, which makes the link ambiguous.
#}
{% macro first_of_chain(jobs, partition) -%}
    {%- set in_order = 'partition by ' ~ partition ~ ' order by started_at, ended_at, job_key' -%}
    select job_key, first_value(job_key) over (partition by {{ partition }}, chain order by started_at, ended_at, job_key) as first_job_key
    from (
        select *, sum(case when carries_on then 0 else 1 end) over ({{ in_order }}) as chain
        from (
            select
                *,
                lag(ended_at) over ({{ in_order }}) = max(ended_at) over earlier
                    and {{ seconds_between('max(ended_at) over earlier', 'started_at') }}
                        between 0 and {{ var('run_gap_hours') }} * 3600
                    and coalesce(
                        checkpoint_dir = max_by(checkpoint_dir, case when checkpoint_dir is not null then started_at end) over earlier,
                        true
                    ) as carries_on
            from {{ jobs }}
            window earlier as ({{ in_order }} rows between unbounded preceding and 1 preceding)
        ) as compared
    ) as chained
{%- endmacro %}
