-- One row per cluster and reason to doubt some of its faults, errors or interruptions.
with flaws as (
    select
        cluster,
        note,
        case when note = 'unknown_nodes' then count(distinct subject) else count(*) end as occurrences,
        min(subject) as subject
    from {{ ref('int_flawed_faults') }}
    group by cluster, note
)

select
    cluster,
    note,
    occurrences,
    occurrences || case note
        when 'uncounted_interruptions'
            then ' interruption(s) are left out: they fall outside the observed window, or on a node or job '
            || 'with no GPU in service. See fct_interruptions where not is_counted.'
        when 'unknown_nodes' then ' node(s) with faults, such as ' || subject
            || ', are not in its inventory, so their GPU-hours and downtime are missing. Add them, '
            || 'or correct the names.'
        when 'unplaced_faults' then ' fault(s), such as one on ' || subject
            || ', reach no node of the inventory, so they cause no outage or interruption here.'
        when 'unknown_error_codes' then ' error(s) have a code that is not in the catalogue, such as ' || subject
            || ', and stop no job unless they say Fatal. Add the codes to catalogues/xids.csv.'
        when 'estimated_outages'
            then ' outage(s), such as one on ' || subject || ', have no recorded start or end, and count '
            || 'for as long as they can have lasted. Ingest sacctmgr show event for those days.'
        when 'node_records_in_two_zones'
            then ' change(s) of state, such as one on ' || subject || ', are whole hours away from the same '
            || 'event in sacctmgr, so outages may count twice. Ingest each file again with its own --timezone.'
    end as message
from flaws
