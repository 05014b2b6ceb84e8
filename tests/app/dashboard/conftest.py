import pytest

from fleetgauge.warehouse import Workspace
from tests.app.dashboard.site import FILES
from tests.support import built, take, write


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    workspace = Workspace(folder / "workspace")
    take(workspace, *(write(folder / name, text) for name, text in FILES.items()))
    with built(workspace) as warehouse:
        yield warehouse
