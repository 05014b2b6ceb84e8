-- One row per node, kind of log, and unbroken stretch in which such logs watched it.
{{ config(meta={'published_as': 'fct_log_coverage'}) }}

{{ log_stretches(ref('int_log_weeks'), 'cluster, node, log') }}
