-- Stores and rolls up one day's samples, named by the variable `file`. All days at once would spill.
copy (from read_parquet('history/' || getvariable('file'))) to ('floor/' || getvariable('file'));

-- A gauge needs no order. A counter does, since it may have been reset.
insert into telemetry_daily
select ts::date, node, gpu, metric, count(*), min(value), max(value), avg(value), null
from read_parquet('floor/' || getvariable('file'))
where metric in ('DCGM_FI_DEV_GPU_TEMP', 'DCGM_FI_DEV_POWER_USAGE')
group by all;

insert into telemetry_daily
select
    ts::date, node, gpu, metric, count(*), min(value), max(value), null,
    sum(case when value < earlier then value else value - earlier end)
from (
    select ts, node, gpu, metric, value, lag(value) over (partition by node, gpu, metric order by ts) as earlier
    from read_parquet('floor/' || getvariable('file'))
    where metric not in ('DCGM_FI_DEV_GPU_TEMP', 'DCGM_FI_DEV_POWER_USAGE')
)
group by all;
