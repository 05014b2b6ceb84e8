"""From one row per GPU and snapshot, whichever tool and form it came in, to the raw tables."""

from collections.abc import Collection, Iterator

from fleetgauge.ingest.cells.gpu_ids import TIDY_GPU_UUID, TIDY_PCI_ADDRESS
from fleetgauge.ingest.reader import Reading, Rows
from fleetgauge.ingest.readers.gpu_tools import clock, inventory
from fleetgauge.ingest.readers.gpu_tools.fields import fields
from fleetgauge.ingest.readers.gpu_tools.markers import sql_is_no_value
from fleetgauge.ingest.readers.gpu_tools.readings import readings_query
from fleetgauge.ingest.tables.firmware import TABLE as FIRMWARE
from fleetgauge.ingest.tables.gpu_sightings import TABLE as SIGHTINGS
from fleetgauge.ingest.tables.node_facts import TABLE as NODE_FACTS
from fleetgauge.ingest.tables.telemetry import TABLE as TELEMETRY
from fleetgauge.warehouse.sql_text import literal

NOTES = (
    *("source_line", "source_text", "source_problem"),
    *("row_order", "signals", "is_unreachable", "is_first"),
)
"""What a row has beside its fields. `is_first` begins a snapshot, where the reader can tell."""

# A longer gap starts a new snapshot. One run takes far less, even on a node with many GPUs.
_SNAPSHOT_GAP = "interval 30 seconds"


def gpu_rows(reading: Reading, relation: str, present: Collection[str]) -> Iterator[Rows]:
    """`relation` has the columns `NOTES`, and the cells of the `present` fields as text."""
    timed = clock.with_stated_time(reading, _identified(reading, relation, present))
    reading.db.execute(f"create table numbered as {_numbered(timed)}")
    if _has_rows(reading, "numbered where node is null and source_problem is null"):
        clock.require_node(reading)
    judged = (
        f"(select * replace (coalesce(source_problem, {clock.TIME_PROBLEM}) as source_problem) "
        f"from {clock.with_time(reading, 'numbered')})"
    )
    gpus = f"(from {judged} where source_problem is null)"
    rejects = (
        "union all by name select source_line, source_problem, coalesce(source_text, ts) "
        f"as source_text from {judged} where source_problem is not null"
    )
    # Rejects go with the largest table, since the share rejected is judged against its rows.
    has_metrics = any(fields()[name].section == "metrics" for name in present)
    yield Rows(TELEMETRY, f"{readings_query(gpus, present)} {rejects if has_metrics else ''}")
    changes = inventory.changes(reading, gpus, present)
    sightings = f"{inventory.sightings_query(changes)} {'' if has_metrics else rejects}"
    yield Rows(SIGHTINGS, sightings, is_by_product=has_metrics)
    if _has_rows(reading, f"({inventory.facts_query(changes)})"):
        yield Rows(NODE_FACTS, inventory.facts_query(changes), is_by_product=True)
    if components := [name for name in present if fields()[name].section == "firmware"]:
        versions = inventory.firmware_query(changes, components)
        yield Rows(FIRMWARE, versions, is_by_product=has_metrics)


def _has_rows(reading: Reading, relation: str) -> bool:
    return bool(reading.db.execute(f"select 1 from {relation} limit 1").fetchall())


def _identified(reading: Reading, relation: str, present: Collection[str]) -> str:
    """SQL with a column for every identity field, and null for markers such as `[N/A]`."""
    columns = []
    for name, field in fields().items():
        if name not in present:
            columns += [f"null::varchar as {name}"] if field.section == "identity" else []
        elif field.section == "metrics":
            columns.append(name)
        else:
            # A version may be followed by a notice in brackets.
            value = f"split_part({name}, ' [', 1)"
            columns.append(f"case when not {sql_is_no_value(name)} then {value} end as {name}")
    node = literal(reading.options.node) if reading.options.node else "null"
    return (
        f"(select * replace (coalesce(node, {node}) as node, address as pci_address, "
        f"{TIDY_GPU_UUID.format('gpu_uuid')} as gpu_uuid, source_line::bigint as source_line, "
        "is_unreachable::boolean as is_unreachable, is_first::boolean as is_first, "
        "coalesce(source_problem, case when not regexp_full_match(gpu, '[0-9]{1,4}') "
        "then concat('''', left(gpu, 60), ''' is no index of a GPU') "
        "when address is null and pci_address is not null "
        "then concat('''', left(pci_address, 60), ''' is no PCI address') end) as source_problem) "
        f"from (select *, {TIDY_PCI_ADDRESS.format('pci_address')} as address "
        f"from (select {', '.join([*NOTES, *columns])} from {relation})))"
    )


def _numbered(timed: str) -> str:
    """Number each node's snapshots. Within one, GPUs come in rising order and each only once."""
    is_listed = "source_problem is null and is_unreachable is null"
    marked = (
        f"select *, {is_listed} as is_listed, "
        f"if({is_listed}, coalesce(lpad(gpu, 4, '0'), pci_address), null) as place from {timed}"
    )
    begins = (
        "coalesce(is_first, is_listed and (place <= lag(place ignore nulls) over in_order "
        "or (place is null and gpu_uuid = first(gpu_uuid ignore nulls) over in_order) "
        f"or stated_at - lag(stated_at ignore nulls) over in_order > {_SNAPSHOT_GAP}), false)"
    )
    # The line about a GPU that can't be reached has no time, so it takes its neighbour's.
    nearby = (
        "if(is_unreachable, coalesce(stated_at, lead(stated_at ignore nulls) over in_order, "
        "lag(stated_at ignore nulls) over in_order), stated_at)"
    )
    in_order = "window in_order as (partition by node order by row_order::bigint)"
    begun = (
        f"select * replace ({nearby} as stated_at), "
        f"{begins} and count_if(is_listed) over in_order > 1 as begins from ({marked}) {in_order}"
    )
    return (
        "select *, 1 + coalesce(count_if(begins) over in_order, 0)::bigint as snapshot "
        f"from ({begun}) {in_order}"
    )
