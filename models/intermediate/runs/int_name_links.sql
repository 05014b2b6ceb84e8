-- One row per job that carries on an earlier one of the same user and name, with the first of them.
{{ config(meta={
    'partitioned_by': 'job_name',
    'partition_inputs': {'int_run_jobs': 'job_name', 'int_folder_chains': 'job_name'},
}) }}
{% set described = 'cluster, user_name, job_name, checkpoint_dir, started_at, ended_at' %}

-- The first job of a folder's chain stands for the rest.
with members as (
    select job_key as member_key, job_key, {{ described }}
    from {{ ref('int_run_jobs') }}
    where can_link and checkpoint_dir is null
    union all
    select job_key, first_job_key, {{ described }} from {{ ref('int_folder_chains') }}
),

chains as (
    select *
    from members
    where member_key = job_key and job_name in (select job_name from members group by job_name having count(*) > 1)
),

by_name as (
    {{ first_of_chain('chains', 'cluster, user_name, job_name') }}
)

select member_key as job_key, job_name, first_job_key
from members
inner join by_name using (job_key)
where first_job_key != job_key
