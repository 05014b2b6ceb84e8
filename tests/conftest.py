import os

import pytest
from hypothesis import settings

from fleetgauge.warehouse import Workspace

LONGEST_FIRST = ("demo", "needs_spark", "small")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")
pytest.register_assert_rewrite("tests.support")
pytest_plugins = ["tests.support.released"]


def pytest_configure(config):
    config.addinivalue_line("markers", "opt_in: runs only when chosen with -m opt_in")
    os.environ["FLEETGAUGE_CACHE"] = str(config.rootpath / ".pytest_cache" / "fleetgauge")
    os.environ["XDG_STATE_HOME"] = str(config.rootpath / ".pytest_cache" / "state")
    os.environ.pop("FLEETGAUGE_DASHBOARD_TOKEN", None)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    if "opt_in" not in config.option.markexpr:
        items[:] = [item for item in items if not item.get_closest_marker("opt_in")]
    groups = sorted(
        grouped(items),
        key=lambda group: not any(set(LONGEST_FIRST) & set(item.fixturenames) for item in group),
    )
    for group in groups:
        for item in group:
            item.add_marker(pytest.mark.xdist_group(group[0].nodeid.partition("::")[0]))
    items[:] = [item for group in groups for item in group]


def grouped(items):
    """Tests that share a file or a session's fixture. One worker runs a group, so each is built once."""
    leaders = {}

    def leader(key):
        return key if leaders.setdefault(key, key) == key else leader(leaders[key])

    for item in items:
        for name, (*_, fixture) in item._fixtureinfo.name2fixturedefs.items():
            if fixture.scope == "session" and name not in (
                "empty",
                "tmp_path_factory",
                "pytestconfig",
            ):
                leaders[leader(fixture)] = leader(item.path)
    groups = {}
    for item in items:
        groups.setdefault(leader(item.path), []).append(item)
    return groups.values()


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
