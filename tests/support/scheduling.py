"""A pytest plugin that decides which tests run, on which worker and in what order."""

from contextlib import ExitStack
from pathlib import Path

import pytest

from fleetgauge.ingest import raw_schemas
from fleetgauge.warehouse import Workspace
from fleetgauge.warehouse.build.compiling_ahead import compiling_ahead

# Their groups take minutes. Started late, they would leave the other workers idle.
STARTED_FIRST = {"demo", "needs_spark"}
# Session fixtures that are cheap enough for every worker to make its own.
CHEAP = {"empty", "tmp_path_factory", "pytestconfig", "_no_repeated_work"}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out the slow tests")


def pytest_configure(config):
    config.addinivalue_line("markers", "opt_in: runs only when chosen with -m opt_in")
    config.addinivalue_line("markers", "slow: takes seconds, so --quick leaves it out")
    if config.option.quick and config.option.durations is None:
        # So that a new test which should be marked slow is noticed.
        config.option.durations = 3


@pytest.hookimpl(tryfirst=True)
def pytest_xdist_auto_num_workers(config):
    """One file is one worker's job anyway, and workers would swallow what -s prints."""
    paths = {Path(argument.partition("::")[0]) for argument in config.args}
    is_one_file = len(paths) == 1 and paths.pop().is_file()
    return 0 if is_one_file or config.option.capture == "no" or config.option.collectonly else None


def pytest_sessionstart(session):
    """After a change to models/, dbt compiles while the tests that need no build are running."""
    config = session.config
    if config.option.quick and config.pluginmanager.has_plugin("dsession"):
        stack = ExitStack()
        config.add_cleanup(stack.close)
        stack.enter_context(compiling_ahead(Workspace(config.cache.mkdir("unset")), raw_schemas()))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    if "opt_in" not in config.option.markexpr:
        items[:] = [item for item in items if not item.get_closest_marker("opt_in")]
    mark_slow(items)
    if config.option.quick:
        config.hook.pytest_deselected(items=[item for item in items if is_slow(item)])
        items[:] = [item for item in items if not is_slow(item)]
    groups = sorted(grouped(items), key=builds_last if config.option.quick else longest_first)
    for group in groups:
        for item in group:
            item.add_marker(pytest.mark.xdist_group(group[0].nodeid.partition("::")[0]))
    items[:] = [item for group in groups for item in group]


def mark_slow(items):
    """Tests that need a session's fixture, and all but the first case of a test that ingests."""
    seen = set()
    for item in items:
        function = (item.path, item.originalname)
        is_further_case = function in seen and "workspace" in fixtures(item, "function")
        if is_further_case or fixtures(item, "session"):
            item.add_marker(pytest.mark.slow)
        seen.add(function)


def is_slow(item):
    return item.get_closest_marker("slow") is not None


def fixtures(item, scope):
    """Name → definition, for the fixtures of that scope that the test uses, directly or not."""
    used = {name: found[-1] for name, found in item._fixtureinfo.name2fixturedefs.items()}
    return {name: each for name, each in used.items() if each.scope == scope and name not in CHEAP}


def grouped(items):
    """Tests that share a file or a session's fixture. One worker runs a group, so it builds once."""
    parents = {}

    def root(key):
        return key if parents.setdefault(key, key) == key else root(parents[key])

    for item in items:
        for fixture in fixtures(item, "session").values():
            parents[root(fixture)] = root(item.path)
    groups = {}
    for item in items:
        groups.setdefault(root(item.path), []).append(item)
    return groups.values()


def longest_first(group):
    """A sort key. The short groups come last, so that all the workers finish together."""
    return (
        not any(STARTED_FIRST & set(item.fixturenames) for item in group),
        not any(fixtures(item, "session") for item in group),
        not any(item.get_closest_marker("slow") and fixtures(item, "module") for item in group),
        not any(map(is_slow, group)),
    )


def builds_last(group):
    """A sort key, which leaves dbt the time to compile."""
    return any(fixtures(item, "module") or "empty" in item.fixturenames for item in group)
