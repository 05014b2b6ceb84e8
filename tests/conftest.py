import os
from pathlib import Path

import pytest
from hypothesis import settings

from fleetgauge.warehouse import Workspace

LONGEST_FIRST = ("app", "spark", "test_packaging.py", "adhoc", "models/test_any_order.py")
SPLIT_BY_FILE = ("analytics", "ingest", "models", "warehouse")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")
pytest.register_assert_rewrite("tests.support")


def pytest_configure(config):
    config.addinivalue_line("markers", "opt_in: runs only when chosen with -m opt_in")
    os.environ["FLEETGAUGE_CACHE"] = str(config.rootpath / ".pytest_cache" / "fleetgauge")
    os.environ["XDG_STATE_HOME"] = str(config.rootpath / ".pytest_cache" / "state")
    os.environ.pop("FLEETGAUGE_DASHBOARD_TOKEN", None)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    if "opt_in" not in config.option.markexpr:
        items[:] = [item for item in items if not item.get_closest_marker("opt_in")]
    for item in items:
        item.add_marker(pytest.mark.xdist_group(group_of(item)))
    items.sort(key=lambda item: [*LONGEST_FIRST, group_of(item)].index(group_of(item)))


def group_of(item):
    """One worker runs a whole group, so that the warehouses which it shares are built once."""
    path = item.path.relative_to(Path(__file__).parent)
    return path.as_posix() if path.parts[0] in SPLIT_BY_FILE else path.parts[0]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("FLEETGAUGE_TESTS_MUST_RUN"):
        report.outcome, report.longrepr = "failed", f"must not be skipped here: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def _no_workspace_from_the_shell(monkeypatch):
    monkeypatch.delenv("FLEETGAUGE_WORKSPACE", raising=False)


@pytest.fixture
def workspace(tmp_path):
    """One that doesn't exist yet."""
    return Workspace(tmp_path / "workspace")


@pytest.fixture(scope="session")
def empty(tmp_path_factory):
    """One that is built on no data. It is shared, so only read it."""
    from tests.support import built

    workspace = Workspace(tmp_path_factory.mktemp("empty") / "workspace")
    workspace.create()
    built(workspace).close()
    return workspace
