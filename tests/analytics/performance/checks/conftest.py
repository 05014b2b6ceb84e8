from datetime import UTC, date, datetime

import pytest

from fleetgauge.warehouse import Warehouse, Workspace
from tests.analytics.performance.checks.cases import FAULTS, FILES
from tests.support import ROOT, built, take, write
from tests.support.site_settings import SITE_SETTINGS

REAL = ROOT.parent / "shared/data/training/nccl_tests"


@pytest.fixture(scope="session")
def checked(tmp_path_factory):
    """One build of every case, and of the real logs where they are at hand."""
    folder = tmp_path_factory.mktemp("checks")
    workspace = Workspace(folder / "workspace")
    write(workspace.settings_file, SITE_SETTINGS)
    take(workspace, *(write(folder / name, text) for name, text in FILES.items()))
    span = {"start_date": date(2026, 3, 1), "as_of": datetime(2026, 3, 31, tzinfo=UTC)}
    take(workspace, write(folder / "faults.csv", FAULTS), **span)
    if REAL.exists():
        take(workspace, REAL, cluster="real")
    built(workspace).close()
    return workspace


@pytest.fixture
def warehouse(checked):
    with Warehouse.open(checked.root) as opened:
        yield opened
