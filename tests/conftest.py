import gc
import os
from functools import cache

import pytest
import typer.main
from hypothesis import settings

from fleetgauge.warehouse import Workspace
from fleetgauge.warehouse.build import dbt_project
from fleetgauge.warehouse.query import connection

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")
pytest.register_assert_rewrite("tests.support")
pytest_plugins = ["tests.support.released", "tests.support.scheduling"]


def pytest_configure(config):
    os.environ["FLEETGAUGE_CACHE"] = str(config.rootpath / ".pytest_cache" / "fleetgauge")
    os.environ["XDG_STATE_HOME"] = str(config.rootpath / ".pytest_cache" / "state")
    os.environ.pop("FLEETGAUGE_DASHBOARD_TOKEN", None)
    # Each worker has one core. BLAS threads would spin on the others while they wait for work.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # At the default of 700, the collector keeps scanning the libraries that the tests import.
    gc.set_threshold(50_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("FLEETGAUGE_TESTS_MUST_RUN"):
        report.outcome, report.longrepr = "failed", f"must not be skipped here: {report.longrepr}"
    return report


@pytest.fixture(scope="session", autouse=True)
def _no_repeated_work():
    with pytest.MonkeyPatch.context() as patch:
        # It matters only after a power cut, and an ingest calls it twenty times.
        patch.setattr(os, "fsync", lambda _: None)
        # Each AppTest would search every installed package for components. We use none.
        patch.setattr("streamlit.components.v2.manifest_scanner.scan_component_manifests", list)
        # Each costs 20 ms a call, and neither the commands nor models/ change during a run.
        patch.setattr(typer.main, "get_command", cache(typer.main.get_command))
        models_digest = cache(dbt_project.models_digest)
        for module in (dbt_project, connection):
            patch.setattr(module, "models_digest", models_digest)
        yield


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
