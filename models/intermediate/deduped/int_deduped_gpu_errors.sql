-- One row per error line of a kernel or a fabric manager, however many files hold a copy of it.
-- Copies differ in their stamps and real repeats may not, so no key tells them apart. In each
-- burst of one message the file with the most lines is used, and the others add only lines outside its span.
{% set skew_s = var('log_skew_seconds') %}
{% set carried = 'log, kind, code, pci_address, gpu_instance, compute_instance, pid, process, unit, severity,
    link, sub_code, is_injected, caused_by_code, repeats, message, uptime_s, is_clock_impossible' %}

with lines as (
    select
        {{ named_cluster('errors') }} as cluster,
        names.node,
        errors.occurred_at as stated_at,
        errors.clock,
        {{ carried }},
        errors.source_id,
        errors.source_line,
        {{ stable_id(
            [named_cluster('errors'), 'names.node', 'log', 'kind', 'code', 'pci_address', 'gpu_instance', 'message']
        ) }}
            as wording
    from {{ ref('stg_raw_gpu_errors') }} as errors
    {{ join_node_names('errors') }}
),

-- A file to which dumps were appended has copies of its own: the same microsecond, further down.
-- The fabric manager prints each error twice.
once_per_file as (
    select *
    from lines
    window same_stamp as (partition by wording, source_id, stated_at, uptime_s, repeats order by source_line)
    qualify case
        when log = 'fabric_manager' then row_number() over same_stamp = 1
        when uptime_s is null and coalesce(clock, '') != 'dmesg_iso' then true
        else source_line - row_number() over same_stamp < min(source_line) over same_stamp
    end
),

-- Copies with one uptime take one time, by choice a logged one: times made from a boot time drift.
witnessed as (
    select
        *,
        case when uptime_s is not null and repeats = 1 then first_value(stated_at) over (
            partition by wording, round(uptime_s * 1e6), repeats
            order by stated_at is null, clock in ('dmesg', 'kmsg', 'monotonic'), clock like 'classic%', stated_at
        ) end as witnessed_at
    from once_per_file
),

aligned as (
    select
        *,
        case
            when abs({{ seconds_between('stated_at', 'witnessed_at') }}) <= 3600 then witnessed_at
            else coalesce(stated_at, witnessed_at)
        end as occurred_at
    from witnessed
),

clocked as (
    select
        *,
        wording || case when occurred_at is null then ' untimed' else '' end as series,
        coalesce({{ epoch_microseconds('occurred_at') }} / 1e6, uptime_s, 0) as to_s
    from aligned
),

-- "message repeated" covers the time since the line before it.
spanned as (
    select
        *,
        least(to_s, case when repeats > 1 then lag(to_s) over (partition by series, source_id order by source_line) end)
            as from_s
    from clocked
),

reached as (
    select
        *,
        max(to_s) over (
            partition by series order by from_s, source_id, source_line rows between unbounded preceding and 1 preceding
        ) as reach_s
    from spanned
),

bursts as (
    select
        *,
        sum(case when from_s <= reach_s + {{ skew_s }} then 0 else 1 end) over (partition by series order by from_s)
            as burst
    from reached
),

versions as (
    select
        series,
        burst,
        source_id,
        min(from_s) as from_s,
        max(to_s) as to_s,
        min(min(from_s)) over (partition by series, burst) as burst_from_s,
        sum(repeats) as repeats,
        count(*) as lines,
        coalesce(min(clock), '') as clock,
        min(spans.first_line_at) as file_from,
        max(spans.last_line_at) as file_to
    from bursts
    left join {{ ref('int_error_files') }} as spans using (source_id, cluster, node)
    group by series, burst, source_id
),

covered as (
    select
        series,
        burst,
        source_id,
        min(from_s) over better as covered_from_s,
        max(to_s) over better as covered_to_s,
        -- A log and its rotated part share a clock, so a line just after the cut is a new one.
        case
            when min(clock) over better = clock and max(clock) over better = clock and clock not like 'dmesg%'
                and (max(file_to) over better <= file_from or min(file_from) over better >= file_to) then 0
            else {{ skew_s }}
        end as slack_s
    from versions
    window better as (
        partition by series, burst
        order by greatest(from_s, burst_from_s + {{ skew_s }}), repeats desc, lines desc, clock desc, source_id
        rows between unbounded preceding and 1 preceding
    )
)

select cluster, node, occurred_at, {{ carried }}, source_id, source_line
from bursts
inner join covered using (series, burst, source_id)
where covered_from_s is null or from_s > covered_to_s + slack_s or to_s < covered_from_s - slack_s
