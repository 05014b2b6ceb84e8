-- The fleet's history, and a view of each of one day's files. It takes the variables nodes,
-- scraped_nodes, scrapes, days and day. Times are seconds since 2026-01-05.

create macro name(node) as printf('n%06d', node);
create macro epoch_of(at_s) as at_s::bigint + 1767571200;
create table nodes as from range(getvariable('nodes')) as nodes(node);

-- Of a million GPUs, two lanes have 16,000 nodes. A lane's job lasts `hours`.
create table lanes as
with sizes(start_share, end_share, width, hours) as (values
    (0, 0.128, getvariable('nodes') * 64 // 1000, 720),
    (0.128, 0.628, 256, 24), (0.628, 0.878, 16, 12), (0.878, 0.928, 1, 12)
)
select
    unnest(range(
        floor(start_share * getvariable('nodes'))::int,
        floor(end_share * getvariable('nodes'))::int - width + 1, width
    )) as lane,
    width, hours
from sizes;

-- One in 100,000 GPU-hours.
create table faults as
select
    node, day * 86400 + (hash(node, day, 1) % 86400)::bigint as at_s,
    [79, 48, 74, 119][(hash(node, day, 2) % 4)::int + 1] as xid
from nodes, range(getvariable('days')) as days(day)
where hash(node * 1000 + day) % 100000 < 4 * 24;

create table attempts as
with cuts as (
    select lane, width, unnest(range(0, getvariable('days') * 86400 + hours * 3600, hours * 3600)) as at_s, null as xid
    from lanes
    union all
    select lane, width, at_s + 20, xid
    from faults asof join lanes on faults.node >= lanes.lane
    where faults.node < lane + width
),
spans as (
    select
        lane, width, at_s + 600 as start_s, lead(at_s) over lane_order as end_s,
        lead(xid) over lane_order as xid
    from cuts
    window lane_order as (partition by lane order by at_s, xid)
)
select row_number() over (order by start_s, lane) as job_id, * from spans where end_s > start_s;

create view inventory as
select
    'big' as cluster, name(number) as node, 4 as gpus, 'gb200-nvl72' as platform,
    printf('r%05d', number // 18) as rack, rack as domain, printf('b%02d', number // 18000) as building
from nodes as numbered(number);

-- Every other rack gets a new driver halfway through.
create view firmware as
select name(number) as node, 'driver' as component, version, make_timestamp(epoch_of(day * 86400) * 1000000) as installed_at
from nodes as numbered(number), (values ('570.86', 0), ('580.65', getvariable('days') // 2)) as rollout(version, day)
where day = 0 or number // 18 % 2 = 0;

create view sacct as
select
    'big' as Cluster, job_id as JobID, printf('user%03d', lane % 500) as User,
    printf('team%02d', lane % 20) as Account,
    case when xid = 79 then 'NODE_FAIL' when xid is not null or hash(job_id) % 20 = 0 then 'FAILED'
        else 'COMPLETED' end as State,
    epoch_of(start_s - 500) as Submit, epoch_of(start_s) as Start,
    epoch_of(end_s) as "End", width as NNodes,
    case when width = 1 then name(lane) else printf('n[%06d-%06d]', lane, lane + width - 1) end as NodeList,
    printf('gres/gpu=%d,node=%d', width * 4, width) as AllocTRES,
    case when width > 16 then 'train-' || lane else 'job-' || job_id end as JobName
from attempts where (end_s - 1) // 86400 = getvariable('day') order by job_id;

create view events as
select
    'big' as Cluster, name(node) as NodeName, epoch_of(at_s + 20) as TimeStart,
    epoch_of(at_s + 500) as TimeEnd, 'DOWN' as State, 'Xid ' || xid as Reason
from faults where at_s // 86400 = getvariable('day') order by at_s;

-- Ten lines for each fault, among one a day of no interest from every node.
create view kernel_log as
select strftime(make_timestamp(epoch_of(at_s) * 1000000), '%Y-%m-%dT%H:%M:%S+0000 ')
    || name(node) || ' kernel: ' || message
from (
    select node, at_s + repeat as at_s,
        printf('NVRM: Xid (PCI:0000:5d:00): %d, pid=4242, name=python, an invented error', xid) as message
    from faults, range(10) as repeats(repeat) where at_s // 86400 = getvariable('day')
    union all
    select node, getvariable('day') * 86400 + (hash(node, getvariable('day')) % 86400)::bigint,
        'perf: interrupt took too long (2503 > 2500), lowering perf_event_max_sample_rate to 79000'
    from nodes
)
order by at_s;

-- Two gauges and two counters of each GPU of the scraped nodes, which are the first ones.
create view telemetry as
select
    make_timestamp(epoch_of(at_s) * 1000000) as ts, name(scraped.node) as node, gpu,
    'DCGM_FI_DEV_' || ['GPU_TEMP', 'POWER_USAGE', 'ECC_SBE_VOL_TOTAL', 'PCIE_REPLAY_COUNTER'][kind + 1] as metric,
    case kind
        when 0 then 50 + hash(scraped.node, gpu, at_s) % 20
        when 1 then 600 + hash(scraped.node, gpu, at_s) % 300
        else if(hash(scraped.node, gpu, kind) % 1000 = 0, at_s // 7200, 0)
    end::double as value
from (
    select getvariable('day') * 86400 + scrape * 86400 // getvariable('scrapes') as at_s
    from range(getvariable('scrapes')) as scrapes(scrape)
), (from nodes where node < getvariable('scraped_nodes')) as scraped, range(4) as gpus(gpu), range(4) as kinds(kind);
