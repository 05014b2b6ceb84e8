-- One row per raw sample, in the vocabulary's unit. The value is null where it is no reading.
-- A view, for the models in rollups/ alone: any other would scan every sample in every build.
-- A filter on `metric` reaches the scan, where a join to the series does not: for that, use the macro.
{{ config(materialized='view') }}

{{ readings_of(ref('int_telemetry_series')) }}
