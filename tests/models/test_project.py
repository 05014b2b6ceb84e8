"""The dbt project itself: its unit tests, and the rules that every model keeps."""

import re

import pytest
import yaml

from fleetgauge.ingest import raw_schemas
from fleetgauge.warehouse import Warehouse
from fleetgauge.warehouse.build.building import prepare_draft
from fleetgauge.warehouse.build.compiled_cache import compiled_build_for
from fleetgauge.warehouse.build.dbt_project import dbt_variables
from fleetgauge.warehouse.build.dbt_runner import run_dbt
from fleetgauge.warehouse.build.drafts import open_draft
from fleetgauge.warehouse.dbt_files import project_files
from tests.support import model_files, values

MODELS = [*model_files("staging"), *model_files("intermediate"), *model_files("marts")]
PROPERTIES = [yaml.safe_load(path.read_text()) for path in project_files() if path.suffix == ".yml"]
DESCRIBED = {
    model["name"]: model
    for file in PROPERTIES
    for model in file.get("models", [])
    if isinstance(model, dict)
}
# DuckDB takes these, and Spark refuses them or reads them otherwise.
NOT_PORTABLE = re.compile(
    r"\basof\b|\bby name\b|\b(exclude|replace) \(|\bdistinct on\b|\barg_m(in|ax)\b|\bunnest\(|\bepoch(_us)?\("
    r"|\blist_\w+\(|\bdate_diff\(|\bvarchar\b|\bconcat\(|\blog\(|\bregexp_(matches|full_match)\(|\\[dsw]"
)
# The models are compiled once, on no data, and would keep the first answer.
ASKS_WHILE_COMPILING = re.compile(r"\b(run_query|load_result|env_var|is_incremental)\(")
READS_THE_CLOCK = re.compile(r"\b(now\(|today\(|current_(date|time)|run_started_at)")


@pytest.mark.slow
def test_every_model_builds_on_no_data_and_passes_its_unit_tests(workspace):
    workspace.create()
    with workspace.lock():
        compiled = compiled_build_for(dbt_variables(workspace.settings()), raw_schemas())
        draft = prepare_draft(workspace, raw_schemas())
        with open_draft(workspace) as db:
            assert compiled.run(db).nodes > len(MODELS)
        passed = run_dbt(workspace, draft, ["test", "--select", "test_type:unit"])
    assert len(passed) >= sum(len(file.get("unit_tests", [])) for file in PROPERTIES) > 0


@pytest.mark.parametrize("path", MODELS, ids=lambda path: path.stem)
def test_a_model_states_its_grain_is_portable_and_reads_no_clock(path):
    text = path.read_text()
    assert text.startswith("-- One row per ")
    code = re.sub(r"--.*|\{\{.*?\}\}", "", text)
    assert (NOT_PORTABLE.findall(code), READS_THE_CLOCK.findall(code)) == ([], [])
    assert ASKS_WHILE_COMPILING.findall(text) == []


def test_no_line_of_a_model_is_over_120_columns():
    """sqlfluff's own rule would measure what a Jinja loop expands to."""
    assert [p.stem for p in MODELS if max(map(len, p.read_text().splitlines())) > 120] == []


@pytest.mark.parametrize("path", MODELS, ids=lambda path: path.stem)
def test_only_rollups_read_samples_and_they_read_nothing_else(path):
    """Any other reader would miss the days that retention drops, and any other input go stale."""
    samples = {"telemetry", "int_telemetry_readings"}
    inputs = set(re.findall(r"(?:ref\(|source\('raw', )'(\w+)'", path.read_text()))
    if "readings_of(" in path.read_text():
        inputs.add("telemetry")
    if path.parent.name == "rollups":
        assert inputs <= {*samples, "int_telemetry_series", "int_rolled_spellings"}
        assert 'post_hook="{{ add_dropped_days() }}"' in path.read_text()
    elif path.stem != "int_telemetry_readings":
        assert inputs & samples == set()


@pytest.mark.parametrize("name", [path.stem for path in model_files("marts")])
def test_a_mart_has_a_contract_and_describes_every_column(name):
    model = DESCRIBED[name]
    assert model["config"]["contract"]["enforced"]
    assert all(part.get("description") for part in [model, *model["columns"]])


def test_each_mart_is_published_as_a_table_with_its_contracts_columns(empty):
    """dbt's check of a view's contract lets the columns come in any order."""
    query = (
        "select table_name, list(column_name order by column_index) from duckdb_columns() "
        "semi join duckdb_tables() using (table_oid) group by all"
    )
    with Warehouse.open(empty.root) as warehouse:
        published = dict(values(warehouse, query))
    del published["build_info"], published["poisson_limits"]
    assert published == {
        path.stem: [column["name"] for column in DESCRIBED[path.stem]["columns"]]
        for path in model_files("marts")
    }


def test_no_model_takes_a_slow_fault_for_a_failure():
    """They read int_recorded_faults, which lacks them."""
    assert [path.stem for path in MODELS if "ref('fct_faults')" in path.read_text()] == []
