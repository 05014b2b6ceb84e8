-- One row per cluster with estimated attempts, and per run that calibrates its own: all its assumptions as columns.
-- It holds no counts, so the estimates are rebuilt only when an assumption's value changes.
with assumptions as (
    select * from {{ ref('int_goodput_assumptions') }}
),

-- A run takes its cluster's values where it has none of its own.
offered as (
    select users.cluster, users.run_id as user_run_id, assumption, {{ share_bounds().values() | join(', ') }}, likely
    from (select distinct cluster, run_id from assumptions) as users
    inner join assumptions on assumptions.cluster = users.cluster
    where assumptions.run_id is null or assumptions.run_id = users.run_id
    qualify row_number() over (
        partition by users.cluster, users.run_id, assumption order by assumptions.run_id nulls last
    ) = 1
)

select
    cluster,
    user_run_id as run_id
    {%- for assumption in default_assumptions() %}{% for value in ['likely'] + share_bounds().values() | list %},
    max(case when assumption = '{{ assumption }}' then {{ value }} end) as {{ value }}_{{ assumption }}
    {%- endfor %}{% endfor %}
from offered
group by cluster, user_run_id
