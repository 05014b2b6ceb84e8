-- One row per node, kind of log, and unbroken stretch in which such logs watched it.
{{ log_stretches(ref('int_log_weeks'), 'cluster, node, log') }}
