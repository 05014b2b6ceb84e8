"""Has dbt record a plan in another process, while this one is busy with the data."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from fleetgauge.warehouse.build.compiled_cache import plan_for
from fleetgauge.warehouse.build.dbt_project import dbt_variables
from fleetgauge.warehouse.build.inputs import RawSchemas
from fleetgauge.warehouse.workspace.folder import Workspace


@contextmanager
def compiling_ahead(workspace: Workspace, schemas: RawSchemas) -> Iterator[None]:
    """A build inside it waits for that plan. Should recording fail, the build finds out why."""
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as process:
        try:
            assert process.stdin
            with process.stdin:
                json.dump([dbt_variables(workspace.settings()), schemas], process.stdin)
            yield
        finally:
            process.kill()


if __name__ == "__main__":
    plan_for(*json.load(sys.stdin))
