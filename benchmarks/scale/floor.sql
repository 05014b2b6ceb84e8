-- The least that ingest and build must do, for files known to be clean and not to overlap: read and
-- store each file, give every attempt its nodes, match faults to attempts, and roll up by day.
-- It runs in the folder that holds history/, and then floor_day.sql does for each file of telemetry.
set preserve_insertion_order = false;

copy (from read_csv('history/sacct-*.psv', delim = '|', quote = '')) to 'floor/jobs.parquet';
copy (from read_csv('history/events-*.psv', delim = '|', quote = '')) to 'floor/events.parquet';
copy (
    select
        epoch(line[:19]::timestamp)::bigint as at_s,
        split_part(line, ' ', 2) as node,
        regexp_extract(line, '\): ([0-9]+),', 1)::int as xid
    from read_csv('history/kernel-*.log', columns = {line: varchar}, delim = '|', quote = '', header = false)
    where contains(line, 'NVRM: Xid')
) to 'floor/xids.parquet';

attach 'floor/floor.duckdb' as floor;
use floor;

create table nodes as from 'history/inventory.csv';
create table firmware as from 'history/firmware.csv';
create table attempts as from 'floor/jobs.parquet';
create table outages as from 'floor/events.parquet';

create table attempt_nodes as
select JobID, Start, "End", printf('n%06d', unnest(range(first_node, first_node + NNodes))) as node
from (select *, regexp_extract(NodeList, '[0-9]+')::int as first_node from attempts);

create table faults as
select node, at_s, xid
from 'floor/xids.parquet'
qualify coalesce(at_s - lag(at_s) over (partition by node order by at_s) > 600, true);

create table interruptions as
select JobID, "End", min(node) as node, min(xid) as xid
from attempt_nodes
inner join faults using (node)
where at_s between "End" - 600 and "End" + 300
    and JobID in (select JobID from attempts where State != 'COMPLETED')
group by all;

create table reliability_daily as
with days as (select *, unnest(range(Start // 86400, "End" // 86400 + 1)) as day from attempts)
select
    day,
    sum(4 * NNodes * (least("End", (day + 1) * 86400) - greatest(Start, day * 86400)) / 3600) as gpu_hours,
    count(*) filter (JobID in (select JobID from interruptions) and "End" // 86400 = day) as interruptions
from days
group by day;

create table telemetry_daily (
    day date, node varchar, gpu bigint, metric varchar, samples bigint, min_value double, max_value double,
    mean_value double, increase double
);
