-- One row per measured attempt, with what makes its pace comparable with another's.
{{ config(materialized='ephemeral') }}

with mixed_clusters as (
    select cluster from {{ ref('int_nodes') }} group by cluster having min(platform) != max(platform)
),

-- An older platform is not a slow one, so where a cluster has several, each has its own pace.
platforms as (
    select attempt_id, first_platform || ' to ' || last_platform as platform_key
    from {{ ref('int_attempt_places') }}
    inner join mixed_clusters using (cluster)
)

select
    attempts.attempt_no,
    attempts.run_id,
    attempts.job_name,
    coalesce(platforms.platform_key, '') as platform_key,
    attempts.job_name is not null and attempts.gpus is not null as may_have_likes,
    {{ stable_id([
        'attempts.cluster', 'platforms.platform_key', 'attempts.job_name', 'attempts.gpus', 'setups.model',
        'setups.software', 'setups.precision', 'setups.global_batch', 'setups.sequence_length',
    ]) }} as setup_id
from {{ ref('int_numbered_attempts') }} as attempts
left join platforms on platforms.attempt_id = attempts.attempt_id
left join {{ ref('int_attempt_setups') }} as setups on setups.attempt_id = attempts.attempt_id
where attempts.method = 'measured'
