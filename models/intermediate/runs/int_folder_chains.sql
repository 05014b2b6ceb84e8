-- One row per job with a checkpoint folder, described as the whole chain of jobs that it shares that with.
with foldered as (
    select * from {{ ref('int_run_jobs') }} where can_link and checkpoint_dir is not null
),

by_folder as (
    {{ first_of_chain('foldered', 'cluster, checkpoint_dir') }}
)

select
    job_key,
    first_job_key,
    cluster,
    max(user_name) over of_chain as user_name,
    max(job_name) over of_chain as job_name,
    checkpoint_dir,
    min(started_at) over of_chain as started_at,
    max(ended_at) over of_chain as ended_at
from foldered
inner join by_folder using (job_key)
window of_chain as (partition by cluster, first_job_key)
