"""With memory_limit_gib, a query that needs more spills to disk."""

import shutil

import pytest

from fleetgauge.warehouse import BuildError, Warehouse, Workspace
from fleetgauge.warehouse.build.compiled_build import CompiledBuild, Node
from fleetgauge.warehouse.build.drafts import open_draft
from tests.support import values, write

# About 400 MB.
LARGE = "select range as n, repeat('x', 2000) || range as text from range(200000)"


@pytest.fixture
def workspace(empty, tmp_path):
    workspace = Workspace(shutil.copytree(empty.root, tmp_path / "workspace"))
    write(workspace.settings_file, "[engine]\nmemory_limit_gib = 0.25")
    return workspace


def test_a_reader_spills(workspace):
    query = (
        f"with large as materialized ({LARGE}) select current_setting('memory_limit'), "
        "(select count(text) from large), (select max(length(text)) from large)"
    )
    with Warehouse.open(workspace.root) as warehouse:
        assert values(warehouse, query) == [("256.0 MiB", 200_000, 2006)]


def test_a_build_spills_and_names_the_setting_where_it_cannot(workspace):
    def run(sql):
        with workspace.lock(), open_draft(workspace) as db:
            CompiledBuild(key="", node_count=1, nodes=[Node(name="large", statements=[sql])]).run(
                db
            )

    run(f"create temp table large as {LARGE}")
    with pytest.raises(BuildError, match=r"large: Out of Memory.*raise memory_limit_gib"):
        run("select len(list(range)) from range(100000000)")
