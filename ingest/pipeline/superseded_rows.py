"""Lists the stored rows that a later version of their file has corrected or removed."""

from dataclasses import dataclass

import duckdb

from fleetgauge.ingest.registry import plain_tables
from fleetgauge.warehouse.build.inputs import raw_query
from fleetgauge.warehouse.query.connection import OFFLINE
from fleetgauge.warehouse.store import superseding
from fleetgauge.warehouse.store.integrity import require_sound
from fleetgauge.warehouse.workspace.folder import Workspace


@dataclass(frozen=True)
class SupersededRow:
    file: str
    source_id: str
    line: int
    table: str
    cells: dict[str, object]
    """The cells that have a value, as they were read. Times are in UTC."""


def superseded_rows(workspace: Workspace) -> list[SupersededRow]:
    """A row that several versions had is listed once, from the last of them."""
    require_sound(workspace)
    sources = [source for source, _ in superseding.in_order(workspace.sources())]
    spans, found = superseding.superseded(sources), []
    paths = {source.source_id: source.path for source in sources}
    for name in sorted({table for table, _ in spans} & plain_tables().keys()):
        table = plain_tables()[name]
        files = [part.file for source in sources for part in source.parts if part.table == name]
        cells = ", ".join(f'"{column.name}"' for column in table.cells)
        with duckdb.connect(config=OFFLINE) as db:
            rows = db.execute(
                f"select source_id, source_line, {cells} from (select *, "
                f"{superseding.is_superseded(name, spans)} as is_out, hash({cells}) as content, "
                "list_position(?, source_id) as place "
                f"from ({raw_query(workspace, table.stored_types, files)}) as stored) "
                "qualify bool_and(is_out) over (partition by content) "
                "and place = max(place) over (partition by content) order by place, source_line",
                [list(paths)],
            ).fetchall()
        for source_id, line, *values in rows:
            pairs = zip(table.cells, values, strict=True)
            given = {column.field: value for column, value in pairs if value not in (None, [])}
            found.append(SupersededRow(paths[source_id], source_id, line, name, given))
    return found
