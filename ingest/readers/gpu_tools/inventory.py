"""What snapshots say of the hardware: its GPUs, its place and its firmware."""

from collections.abc import Collection

from fleetgauge.ingest.reader import Reading
from fleetgauge.ingest.readers.gpu_tools.fields import fields

_NO_FABRIC = "00000000-0000-0000-0000-000000000000"
_WHEN = "node, min(taken_at) as observed_at, min(source_line) as source_line"


def changes(reading: Reading, gpus: str, present: Collection[str]) -> str:
    """A table of only the snapshots just before and after each change. The rest are repeats."""
    stable = [name for name in present if fields()[name].section != "metrics" and name != "ts"]
    reading.db.execute(
        "create table changes as with snapshots as (select node, snapshot, "
        "min(observed_at) as taken_at, count_if(is_listed) as listed, "
        f"sum(hash({', '.join(['gpu', *stable])})) as content from {gpus} group by all), "
        "kept as (select *, max(listed) over (partition by node) as most_listed from snapshots "
        "window in_order as (partition by node order by taken_at, snapshot) "
        "qualify content is distinct from lag(content) over in_order "
        "or content is distinct from lead(content) over in_order) "
        f"from {gpus} join kept using (node, snapshot)"
    )
    return "changes"


def sightings_query(table: str) -> str:
    return (
        "select source_line, node, taken_at as observed_at, pci_address, gpu, gpu_uuid, serial, "
        f"model, part_number, driver_version from {table} "
        "where coalesce(gpu_uuid, serial, model, driver_version) is not null"
    )


def facts_query(table: str) -> str:
    # Without a tray, the tools print slot 0 and tray 0.
    in_chassis = "case when trim(chassis_serial, '0') != '' or {0} != '0' then {0} end"
    agreed = {
        "gpu_model": "model",
        "domain": f"lower(nullif(cluster_uuid, '{_NO_FABRIC}')) || '.' || clique_id",
        "chassis_serial": "case when trim(chassis_serial, '0') != '' then chassis_serial end",
        "slot": in_chassis.format("slot"),
        "tray": in_chassis.format("tray"),
    }
    facts = [
        f"if(min({cell}) = max({cell}), min({cell}), null) as {a}" for a, cell in agreed.items()
    ]
    # The driver's count may or may not include a GPU that it can't reach.
    count = "greatest(max(try_cast(gpu_count as int)), count(distinct pci_address))"
    facts.append(f"if(count(gpu_count) > 0, {count}, null)::varchar as gpus")
    return (
        f"select *, true as is_observed from (select {_WHEN}, {', '.join(facts)} from {table} "
        f"group by node, snapshot) unpivot (value for attribute in ({', '.join(agreed)}, gpus))"
    )


def firmware_query(table: str, components: Collection[str]) -> str:
    """One version per node and component. If the node's GPUs differ, their versions are joined."""
    return (
        "select node, min(taken_at) as installed_at, min(source_line) as source_line, component, "
        "string_agg(distinct version, ' + ' order by version) as version, true as is_observed, "
        "count(*) < greatest(max(try_cast(gpu_count as int)), max(most_listed)) as is_partial "
        f"from (from {table} unpivot (version for component in ({', '.join(components)}))) "
        "group by node, snapshot, component"
    )
