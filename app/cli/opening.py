"""Opens the warehouse for a command."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fleetgauge.analytics.scope import is_simulated, require_cluster
from fleetgauge.app import wording
from fleetgauge.app.cli import output
from fleetgauge.warehouse import Warehouse
from fleetgauge.warehouse.workspace.own_code import MISSING_MODELS


def open_warehouse(workspace: Path) -> Warehouse:
    """Open the last build, with a warning if it lags behind the workspace."""
    warehouse = Warehouse.open(workspace)
    if not warehouse.is_current():
        output.warn(wording.STALE)
    if warehouse.lacks_own_models():
        output.warn(MISSING_MODELS)
    return warehouse


@contextmanager
def answering(workspace: Path, cluster: str | None) -> Iterator[Warehouse]:
    """For a question about one cluster or all. It says so if the data is simulated."""
    with open_warehouse(workspace) as warehouse:
        require_cluster(warehouse, cluster)
        if is_simulated(warehouse, cluster):
            output.tell(wording.SIMULATED)
        yield warehouse
