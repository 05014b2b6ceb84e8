-- One row per platform and precision. A row of the workspace's catalogue replaces the built-in one.
with listed as (
    select platform, precision, dense_tflops, source, 1 as priority from {{ ref('stg_raw_peak_catalogue') }}
    union all
    select platform, precision, dense_tflops, source, 2 from {{ ref('peaks') }}
    union all
    -- These GPUs run both 16-bit formats at one rate.
    select platform, 'fp16', dense_tflops, source || ' (as bf16)', 2 from {{ ref('peaks') }} where precision = 'bf16'
)

select platform, precision, dense_tflops, source
from listed
qualify row_number() over (partition by platform, precision order by priority) = 1
