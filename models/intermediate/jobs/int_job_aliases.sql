-- One row per record of an array task that has only the task's own number, where another shows it as 7_2.
with records as (
    select source_id, placed_cluster, job_id, job_id_raw, job_number, known_at
    from {{ ref('int_placed_jobs') }} as jobs
    where job_number in (select job_id_raw from {{ ref('int_array_task_numbers') }})
),

shown as (
    select *, max(nullif(job_id, job_id_raw)) over (partition by placed_cluster, job_number, known_at) as shown_id
    from records
)

select distinct source_id, placed_cluster, job_id, known_at, shown_id
from shown
where job_id = job_id_raw and shown_id != job_id
