-- One row per assumption and cluster with estimated attempts, and per assumption and run that calibrates its own.
{{ config(meta={'published_as': 'mart_goodput_assumptions'}) }}
{% set least_attempts = 10 %}
{% set statistics %}
        count(*) as attempts,
        count(distinct run_id) as runs,
        sum(value * weight) / sum(weight) as mean,
        percentile_cont(0.025) within group (order by value) as lowest,
        percentile_cont(0.975) within group (order by value) as highest
{%- endset %}

with samples as (
    select * from {{ ref('int_measured_losses') }}
),

estimated as (
    select cluster, run_id from {{ ref('int_ledger_attempts') }} where method = 'estimated'
),

defaults as (
    {%- for assumption, (best, likely, worst) in default_assumptions().items() %}
    select
        '{{ assumption }}' as assumption, {{ best }}::double as default_best, {{ likely }}::double as default_likely,
        {{ worst }}::double as default_worst, {{ 10 if assumption.endswith('_s') else 0.001 }}::double as rounded_to
    {{ 'union all' if not loop.last }}
    {%- endfor %}
),

clusters as (
    select distinct cluster from estimated
),

-- A run's start-ups and saves stay much the same, but a slowdown may begin at any time.
of_runs as (
    select cluster, run_id, assumption, max(estimated_attempts) as estimated_attempts, {{ statistics }}
    from samples
    inner join (
        select cluster, run_id, count(*) as estimated_attempts
        from estimated
        where run_id in (select run_id from samples)
        group by cluster, run_id
    ) as partly_measured using (cluster, run_id)
    where assumption != 'slowdown_share'
    group by cluster, run_id, assumption
    having count(*) >= {{ least_attempts }}
),

of_clusters as (
    select cluster, assumption, {{ statistics }} from samples group by cluster, assumption
),

of_site as (
    select assumption, {{ statistics }} from samples group by assumption
),

candidates as (
    select
        cluster, null::string as run_id, assumption, 'cluster' as basis, 1 as choice, attempts, runs as draws, mean,
        lowest, highest
    from of_clusters
    inner join clusters using (cluster)
    where attempts >= {{ least_attempts }}
    union all
    select cluster, null, assumption, 'site', 2, attempts, runs, mean, lowest, highest
    from of_site
    cross join clusters
    where attempts >= {{ least_attempts }}
    union all
    select cluster, null, assumption, 'settings', 3, 0, 1, default_likely, default_best, default_worst
    from defaults
    cross join clusters
    union all
    select cluster, run_id, assumption, 'run', 1, attempts, least(attempts, estimated_attempts), mean, lowest, highest
    from of_runs
),

-- The share of one run's uncertainty that remains in the mean of many. It is at least a fifth,
-- since runs with logs may differ from the rest.
chosen as (
    select *, least(greatest(ceil(20 / sqrt(draws)) / 10, 0.2), 1) as doubt
    from candidates
    inner join defaults using (assumption)
    qualify row_number() over (partition by cluster, run_id, assumption order by choice) = 1
),

bounded as (
    select
        *,
        -- The range is short on the low side, so that side is narrowed less.
        mean - sqrt(doubt) * (mean - least(lowest, default_best, mean)) as mean_best,
        mean + doubt * greatest(highest - mean, default_worst - default_likely) as mean_worst
    from chosen
)

select
    cluster,
    run_id,
    assumption,
    basis,
    attempts::bigint as attempts,
    -- Rounded, so that one more log seldom changes the past.
    {%- for name, value in (
        ('best', "least(case when basis != 'run' then lowest end, mean_best)"), ('mean_best', 'mean_best'),
        ('likely', 'mean'),
        ('mean_worst', 'mean_worst'), ('worst', "greatest(case when basis != 'run' then highest end, mean_worst)"),
    ) %}
    case when basis = 'settings' then {{ value }} else round({{ value }} / rounded_to + 1e-6) * rounded_to end::double
        as {{ name }}{{ ',' if not loop.last }}
    {%- endfor %}
from bounded
