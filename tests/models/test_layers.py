"""The rules of the layers in docs/dbt.md, checked on the files without running dbt."""

import re

import pytest
import yaml

from fleetgauge.warehouse.dbt_files import PROJECT_FOLDER, project_files
from tests.support import model_files

PREFIXES = {"staging": "stg_", "intermediate": "int_", "marts": ("dim_", "fct_", "mart_")}
STAGING, INTERMEDIATE, MARTS = (
    {path.stem: path.read_text() for path in model_files(layer)} for layer in PREFIXES
)
MODELS = STAGING | INTERMEDIATE | MARTS
DATA_TESTS = {path.stem: path.read_text() for path in model_files("tests")}
MACROS = {
    name: body
    for path in model_files("macros")
    for name, body in re.findall(r"\{%-? macro (\w+)(.*?)endmacro", path.read_text(), re.DOTALL)
}
PROPERTIES = [
    yaml.load(path.read_bytes(), yaml.CSafeLoader)
    for path in project_files()
    if path.suffix == ".yml" and path.parent != PROJECT_FOLDER
]
VIEWS = {name for name, sql in MARTS.items() if "materialized='view'" in sql}


def entries(kind):
    return [entry for file in PROPERTIES for entry in file.get(kind, [])]


def with_macros(sql):
    """The text of a model, and of every macro that it calls directly or not."""
    texts, unused = [sql], dict(MACROS)
    for text in texts:
        jinja = " ".join(re.findall(r"\{[{%].*?[%}]\}", text, re.DOTALL))
        texts += [unused.pop(name) for name in {*re.findall(r"(\w+)\(", jinja)} & unused.keys()]
    return "\n".join(texts)


def refs(sql):
    return set(re.findall(r"""\bref\(\s*['"](\w+)""", with_macros(sql)))


def sources(sql):
    return set(re.findall(r"\bsource\([^,]+, *['\"]?(\w+)", with_macros(sql)))


def is_stored_or_inlined(staging_sql):
    return re.search("materialized='(table|ephemeral)'", staging_sql)


def views_read_by(sql):
    """Also those that it reads through ephemeral models."""
    found = set()
    for name in refs(sql) & MODELS.keys():
        if "materialized='ephemeral'" in MODELS[name]:
            found |= views_read_by(MODELS[name])
        elif name in VIEWS or (name in STAGING and not is_stored_or_inlined(STAGING[name])):
            found.add(name)
    return found


@pytest.mark.parametrize("layer", PREFIXES)
def test_a_name_tells_the_layer_and_a_folder_the_subject(layer):
    files = model_files(layer)
    assert [path.name for path in files if not path.name.startswith(PREFIXES[layer])] == []
    assert [path.name for path in files if path.parent.name == layer] == []


def test_staging_reads_one_source_and_joins_nothing():
    for name, sql in STAGING.items():
        assert (sources(sql), refs(sql)) == ({name.removeprefix("stg_raw_")}, set()), name
        assert not re.search(r"\b(join|union|group by)\b", re.sub("--.*", "", sql)), name


def test_only_staging_reads_sources_but_for_telemetry():
    """test_project.py confines telemetry to the roll-ups."""
    readers = INTERMEDIATE | MARTS
    assert {name for name, sql in readers.items() if sources(sql) - {"telemetry"}} == set()
    assert sources(INTERMEDIATE["int_telemetry_readings"]) == {"telemetry"}  # Through a macro.


def test_marts_come_last():
    read = {name: refs(sql) & MARTS.keys() for name, sql in INTERMEDIATE.items()}
    assert {name: marts for name, marts in read.items() if marts} == {}


def test_a_mart_that_is_a_view_shows_one_whole_table_that_names_it():
    """Publishing gives that table the view's name, so the view may change nothing."""
    tables = {
        found[1]: name
        for name, sql in INTERMEDIATE.items()
        if (found := re.search(r"'published_as': '(\w+)'", sql))
    }
    assert tables.keys() == VIEWS != set()
    for mart, table in tables.items():
        assert MARTS[mart].endswith(f"}}}}\n\nselect * from {{{{ ref('{table}') }}}}\n"), mart
        assert "materialized" not in INTERMEDIATE[table], table


def test_a_partial_rebuild_meets_no_view():
    """It compares each input with its last version, which a view doesn't have."""
    partitioned = {n: sql for n, sql in (MODELS | DATA_TESTS).items() if "'partitioned_by'" in sql}
    assert partitioned
    assert {name: views for name, sql in partitioned.items() if (views := views_read_by(sql))} == {}
    tested = {model["name"] for model in entries("models") if "data_tests" in model}
    assert tested & VIEWS == set()


def test_every_model_seed_and_source_has_a_description():
    seeds = {path.stem for path in project_files() if path.suffix == ".csv"}
    described = {e["name"] for e in entries("models") + entries("seeds") if e.get("description")}
    assert {*MODELS, *seeds} == described
    tables = [table for source in entries("sources") for table in source["tables"]]
    assert {table["name"] for table in tables if table.get("description")} == {
        name for sql in MODELS.values() for name in sources(sql)
    }
