import pytest

from fleetgauge.warehouse import Workspace
from tests.models.attribution.cases import FILES
from tests.support import ROOT, built, take, write


@pytest.fixture(scope="session")
def attributed(tmp_path_factory):
    """One build of all the cases and, where it is at hand, of the real Slurm lab."""
    folder = tmp_path_factory.mktemp("attribution")
    workspace = Workspace(folder / "workspace")
    for name, file in FILES.items():
        text, options = (file, {}) if isinstance(file, str) else file
        take(workspace, write(folder / name, text), **options)
    lab = ROOT.parent / "shared" / "data" / "slurm" / "lab"
    if lab.exists():
        take(workspace, lab / "sacct.psv", lab / "events.psv")
    with built(workspace) as warehouse:
        yield warehouse
