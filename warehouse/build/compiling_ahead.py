"""Compiles the models in another process, while this one ingests the data."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from fleetgauge.warehouse.build.compiled_cache import compiled_build_for
from fleetgauge.warehouse.build.dbt_project import dbt_variables
from fleetgauge.warehouse.build.inputs import RawSchemas
from fleetgauge.warehouse.workspace.folder import Workspace


@contextmanager
def compiling_ahead(workspace: Workspace, schemas: RawSchemas) -> Iterator[None]:
    """A build inside this block waits for the result. If compiling failed, the build retries."""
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
    compiled_build_for(*json.load(sys.stdin))
