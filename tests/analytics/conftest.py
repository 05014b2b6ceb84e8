"""Invented fleets with the habits of real ones, whose generators print the truth."""

import subprocess
import sys
from dataclasses import dataclass

import pytest

from fleetgauge.warehouse import Workspace
from tests.support import SEEDS, built, cli, shared_case, take

GENERATORS = (
    "firmware_rollouts",
    "survival_calendar",
    "spares_histories",
    "spares_hall_outages",
    "parts_recall",
    "forecast_shared_faults",
    "goodput_paired",
    "goodput_slow_run",
    "goodput_nothing_kept",
    "mtbi_admin_drains",
    "mtbi_growth",
    "mtbi_jobs",
    "mtbi_partial_logs",
)


@dataclass
class Cases:
    seed: int
    workspace: Workspace
    truths: dict
    """What each generator printed."""

    def run(self, *arguments):
        return cli(*arguments, workspace=self.workspace)

    def json(self, *arguments):
        run = self.run(*arguments, "--json")
        assert run.exit_code == 0, run.stderr
        return run.json


@pytest.fixture(scope="session", params=[1, 2, 3][: len(SEEDS)], ids="seed {}".format)
def cases(request, tmp_path_factory):
    """All the generators' clusters in one workspace."""
    folder = tmp_path_factory.mktemp("habits")
    workspace, truths = Workspace(folder / "workspace"), {}
    for name in GENERATORS:
        command = [sys.executable, "-B", shared_case(f"habits/{name}.py"), folder / name]
        truths[name] = subprocess.check_output([*command, str(request.param)], text=True)
        take(workspace, folder / name, timezone="UTC")
    built(workspace).close()
    return Cases(request.param, workspace, truths)
