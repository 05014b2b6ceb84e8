"""A replay judges a test as dbt does, and keeps each node's `meta`."""

import duckdb
import pytest

from fleetgauge.warehouse import BuildError
from fleetgauge.warehouse.build.compiled_build import Recorder
from fleetgauge.warehouse.build.dbt_runner import BUILD, RunSummary, run_dbt
from tests.support import write

TESTS = {
    "lenient": "severity='warn'",
    "below_its_limit": "error_if='> 2', warn_if='> 1'",
    "quiet": "severity='warn', warn_if='> 5'",
}


@pytest.mark.slow
def test_a_replay_warns_and_fails_where_dbt_would(workspace, tmp_path):
    project, database = tmp_path / "project", tmp_path / "draft.duckdb"
    write(project / "dbt_project.yml", "name: tiny\nprofile: fleetgauge")
    write(project / "models/copied.sql", "{{ config(meta={'partitioned_by': 'id'}) }} from given")
    for name, config in TESTS.items():
        write(
            project / f"tests/{name}.sql",
            f"{{{{ config({config}) }}}} from {{{{ ref('copied') }}}}",
        )

    def given(rows):
        database.unlink(missing_ok=True)
        return duckdb.connect(database).execute(f"create table given as from range({rows}) t(id)")

    given(2).close()
    recorder = Recorder()
    results = run_dbt(workspace, database, BUILD, listeners=[recorder], project=project)
    compiled = recorder.compiled_build("", results)

    assert [node.meta for node in compiled.nodes if node.meta] == [{"partitioned_by": "id"}]
    expected = [
        "below_its_limit: Got 2 results, configured to warn if > 1",
        "lenient: Got 2 results, configured to warn if != 0",
    ]
    with given(2) as db:
        for summary in (RunSummary.of(results), compiled.run(db)):
            assert (summary.nodes, sorted(summary.warnings)) == (4, expected)
    with given(3) as db, pytest.raises(BuildError, match=r"limit: Got 3 results.* fail if > 2"):
        compiled.run(db)
