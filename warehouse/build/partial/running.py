"""Runs a plan on a new draft, or on the last one."""

from collections.abc import Callable
from functools import partial

from fleetgauge.warehouse.build.compiled_build import Plan
from fleetgauge.warehouse.build.drafts import open_draft
from fleetgauge.warehouse.build.incremental import KeptDays
from fleetgauge.warehouse.build.inputs import RawSchemas, register_inputs
from fleetgauge.warehouse.build.partial import last_draft
from fleetgauge.warehouse.build.partial.inputs import Inputs
from fleetgauge.warehouse.build.partial.redoing import Redoing
from fleetgauge.warehouse.build.partial.rules import kept_nodes
from fleetgauge.warehouse.progress import Progress
from fleetgauge.warehouse.workspace.folder import Workspace


def run_keeping_rows(
    workspace: Workspace, schemas: RawSchemas, plan: Plan, progress: Progress
) -> int:
    """Fill the prepared draft, and return how many nodes ran. The caller holds the lock."""
    nodes, is_resumed = kept_nodes(plan), last_draft.resume(workspace, plan)
    with open_draft(workspace) as db:
        inputs = Inputs(db, nodes)
        if is_resumed:
            inputs.clear_draft(schemas)
            register_inputs(db, workspace, schemas)
            # Each checkpoint would compress the last rows of every table again.
            db.execute("checkpoint; set checkpoint_threshold = '4GiB'")
        inputs.note(plan, workspace.sources())
        days, redoing = KeptDays(db, workspace, schemas), Redoing(db, inputs)

        def run_node(name: str, run: Callable[[], None]) -> None:
            run_whole = partial(days.run_node, name, run)
            if name not in nodes:
                run_whole()
            elif is_resumed:
                redoing.run(nodes[name], run_whole)
            else:
                redoing.run_whole(nodes[name], run_whole)
            inputs.note_days(name, days)

        ran = plan.run(db, progress, run_node)
        inputs.drop_earlier()
        db.execute("checkpoint")
    last_draft.keep(workspace)
    return ran
