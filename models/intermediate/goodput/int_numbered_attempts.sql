-- One row per attempt of a run that has a measured one. A run's attempts have consecutive numbers,
-- which stand in for their ids while steps are sorted.
select row_number() over (order by run_id, place_in_run) as attempt_no, *
from {{ ref('int_ledger_attempts') }}
where run_id in (select run_id from {{ ref('int_ledger_attempts') }} where method = 'measured')
