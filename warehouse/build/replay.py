"""Replays a compiled build, reusing the stored roll-ups and the last draft where it can."""

from collections.abc import Callable
from functools import partial

from fleetgauge.warehouse.build.compiled_build import CompiledBuild
from fleetgauge.warehouse.build.dbt_runner import RunSummary
from fleetgauge.warehouse.build.drafts import open_draft
from fleetgauge.warehouse.build.inputs import RawSchemas, register_inputs
from fleetgauge.warehouse.build.partial import last_draft
from fleetgauge.warehouse.build.partial.input_changes import InputChanges
from fleetgauge.warehouse.build.partial.partitioning import partitioned_nodes
from fleetgauge.warehouse.build.partial.rebuild import PartialRebuild
from fleetgauge.warehouse.build.rollup_store import RollupStore
from fleetgauge.warehouse.progress import Progress, silent
from fleetgauge.warehouse.workspace.folder import Workspace


def replay(
    workspace: Workspace, schemas: RawSchemas, compiled: CompiledBuild, progress: Progress = silent
) -> RunSummary:
    """Fill the prepared draft. The caller holds the workspace's lock."""
    partitioned, is_resumed = partitioned_nodes(compiled), last_draft.resume(workspace, compiled)
    with open_draft(workspace) as db:
        inputs = InputChanges(db, partitioned)
        if is_resumed:
            inputs.clear_draft(schemas)
            register_inputs(db, workspace, schemas)
            # Checkpoint rarely, since each one compresses the last rows of every table again.
            db.execute("checkpoint; set checkpoint_threshold = '4GiB'")
        inputs.record_sources(compiled, workspace.sources())
        rollups, rebuild = RollupStore(db, workspace, schemas), PartialRebuild(db, inputs)

        def run_node(name: str, run: Callable[[], None]) -> None:
            run_whole = partial(rollups.run_node, name, run)
            if name not in partitioned:
                run_whole()
            elif is_resumed:
                rebuild.run(partitioned[name], run_whole)
            else:
                rebuild.run_whole(partitioned[name], run_whole)
            inputs.record_days(name, rollups)

        summary = compiled.run(db, progress, run_node)
        inputs.drop_earlier()
        db.execute("checkpoint")
    last_draft.save(workspace)
    return summary
