-- One row per job number that some record also shows as an array task, such as 7_2.
-- As a CTE of int_job_aliases, it would make DuckDB hold a copy of every job record.
select distinct job_id_raw
from {{ ref('stg_raw_jobs') }}
where job_id != job_id_raw
