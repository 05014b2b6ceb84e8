"""The files of dbt's documentation site, for our models and the workspace's."""

import json
import tempfile
from importlib.resources import files
from typing import Any

from fleetgauge.warehouse.build.dbt_project import dbt_variables
from fleetgauge.warehouse.build.dbt_runner import run_dbt
from fleetgauge.warehouse.build.own_models import with_own_models
from fleetgauge.warehouse.dbt_files import PROJECT_FOLDER
from fleetgauge.warehouse.errors import BuildError
from fleetgauge.warehouse.progress import Progress, silent
from fleetgauge.warehouse.query.connection import Warehouse
from fleetgauge.warehouse.query.table_list import published_tables
from fleetgauge.warehouse.workspace.folder import Workspace

_OVERVIEW = """
### The fleetgauge warehouse

Every figure is defined in one of these models. Search above, or browse the project on the left.

- **marts** are the tables that you can query, with `fleetgauge sql` or the dashboard's SQL page.
- **models** are this workspace's own, if it has any. They can be queried too.
- **staging** and **intermediate** lead from the ingested files to the marts. They are in the schema
  `drafting`, which is dropped after a build.

The button at the bottom right draws the lineage: of the model that is open, or else of them all.
"""


def catalogue_site(
    warehouse: Warehouse, progress: Progress = silent, *, with_own: bool = False
) -> dict[str, bytes]:
    """File name → content. It writes nothing to the workspace, and waits for no build.

    `with_own` adds the workspace's models, whose Jinja dbt then runs.
    """
    workspace = warehouse.workspace
    with tempfile.TemporaryDirectory(prefix="fleetgauge-docs-") as folder:
        scratch = Workspace(folder)
        try:
            run_dbt(
                scratch,
                scratch.database_file,
                ["parse"],
                progress,
                variables=dbt_variables(workspace.settings()),
                project=with_own_models(workspace, scratch) if with_own else PROJECT_FOLDER,
            )
        except BuildError as error:
            cause = BuildError.cause_in(str(error)).partition(" (the log is")[0]
            raise BuildError(f"dbt can't read the models: {cause}") from None
        manifest = json.loads((scratch.private_folder / "dbt" / "manifest.json").read_bytes())
    # dbt's page loads its tracker unless this is false.
    manifest["metadata"]["send_anonymous_usage_stats"] = False
    manifest["docs"]["doc.dbt.__overview__"]["block_contents"] = _OVERVIEW
    return {
        "index.html": (files("dbt.task.docs") / "index.html").read_bytes(),
        "manifest.json": json.dumps(manifest).encode(),
        "catalog.json": json.dumps(_catalog(warehouse, manifest)).encode(),
    }


def _catalog(warehouse: Warehouse, manifest: dict[str, Any]) -> dict[str, Any]:
    """What `dbt docs generate` would ask the database: each published table's columns and size."""
    tables = {table.name: table for table in published_tables(warehouse)}
    nodes = {}
    for key, node in manifest["nodes"].items():
        if node["resource_type"] == "model" and (table := tables.get(node["alias"])):
            size = {"id": "rows", "label": "Rows", "value": table.rows, "include": True}
            nodes[key] = {
                "unique_id": key,
                "metadata": {"type": "table", "schema": "main", "name": table.name},
                "columns": {
                    name: {"name": name, "type": kind, "index": index}
                    for index, (name, kind, _) in enumerate(table.columns)
                },
                "stats": {"rows": size},
            }
    return {"metadata": manifest["metadata"], "nodes": nodes, "sources": {}, "errors": None}
